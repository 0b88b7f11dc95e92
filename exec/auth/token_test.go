package auth

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/exec/wire"
)

func TestRenewalComesALittleEarly(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for lifetime, want := range map[time.Duration]time.Duration{time.Hour: time.Hour - 10*time.Second, time.Second: 900 * time.Millisecond} {
			if got := time.Until(renewalTime(time.Now().Add(lifetime))); got != want {
				t.Errorf("a lifetime of %v is renewed after %v, want %v", lifetime, got, want)
			}
		}
	})
}

func TestKeyringIsBounded(t *testing.T) {
	keyring := NewKeyring(nil)
	for i := range maxSources + 10 {
		keyring.Source(&wire.Auth{Type: cards.AuthClientCredentials, Digest: strconv.Itoa(i)}, "")
	}
	if got := keyring.sources.Len(); got != maxSources {
		t.Errorf("it holds %d sources", got)
	}
}

func TestSecretListKeepsTheLatest(t *testing.T) {
	var list secretList
	for i := range 100 {
		list.add("steady", wire.Secret(strconv.Itoa(i)))
	}
	all := list.all()
	if len(all) != maxSecrets || !slices.Contains(all, "steady") || !slices.Contains(all, "85") || !slices.Contains(all, "99") {
		t.Errorf("it holds %d secrets, or not the latest", len(all))
	}
}

// loginServer answers each login with the next status, and notes when it came.
type loginServer struct {
	Client
	statuses []int
	times    []time.Time
}

func (s *loginServer) SendLogin(_ context.Context, req *wire.Request, session Credential) (wire.Reply, error) {
	reply := wire.Reply{Status: s.statuses[min(len(s.times), len(s.statuses)-1)], Header: http.Header{"Set-Cookie": {"session=1"}}}
	s.times = append(s.times, time.Now())
	if renewable, ok := session.(Renewable); ok {
		renewable.Observe(&req.URL, reply.Header, true)
	}
	return reply, nil
}

func TestPauseDoublesWithEachRefusalAndEndsWithASuccess(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server := &loginServer{statuses: []int{401, 401, 403, 200, 401}}
		values := &wire.Auth{Login: func() (*wire.Request, *wire.Failure) { return new(wire.Request), nil }}
		source := routeLogin{}.NewSource(values, nil)
		for len(server.times) < 6 {
			credential, _ := source.Credential(t.Context(), server)
			if session, ok := credential.(*token); ok {
				session.accepted.Store(true)
				session.Reject()
			}
			time.Sleep(time.Second)
		}
		var pauses []time.Duration
		for i, at := range server.times[1:] {
			pauses = append(pauses, at.Sub(server.times[i]))
		}
		if got, want := fmt.Sprint(pauses), "[30s 1m0s 2m0s 1s 30s]"; got != want {
			t.Errorf("paused for %s, want %s", got, want)
		}
	})
}
