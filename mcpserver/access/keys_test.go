package access

import (
	"context"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
)

// awaited says when something first waits on it.
type awaited struct {
	context.Context
	notice func()
}

func (a awaited) Done() <-chan struct{} {
	a.notice()
	return a.Context.Done()
}

func TestANewKeyIsNotJudgedByAnOlderFetch(t *testing.T) {
	t.Parallel()
	p := newProvider(t)
	fetching, joined := make(chan struct{}), make(chan struct{})
	announce := sync.OnceFunc(func() { close(fetching) })
	slow := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		then := p.current.Load()
		announce()
		<-joined
		then.ServeHTTP(w, r)
	}))
	defer slow.Close()
	keys, old := newKeySet(t.Context(), slow.URL+"/keys"), p.token(nil)
	go func() { _, _ = keys.VerifySignature(t.Context(), old) }()
	<-fetching
	p.rotate()
	if _, err := keys.VerifySignature(awaited{t.Context(), sync.OnceFunc(func() { close(joined) })}, p.token(nil)); err != nil {
		t.Error(err)
	}
}
