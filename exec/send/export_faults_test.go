package send

import (
	"crypto/tls"
	"io"
	"log"
	"maps"
	"math/rand/v2"
	"net"
	"net/http"
	"testing"
	"time"
)

// FaultWrites and FaultTimeout are those of TestFaultRun, for the tests that import package exec.
var FaultWrites = faultWrites

const FaultTimeout = faultTimeout

// FaultyAPI is a server behind a faultProxy.
type FaultyAPI struct {
	URL, CAFile string

	api   *api
	proxy *faultProxy
}

// NewFaultyAPI starts a server whose connections get one of these faults, one time in so many.
func NewFaultyAPI(t *testing.T, handler http.HandlerFunc, isHTTP2 bool, oneIn int, faults []string) *FaultyAPI {
	a := unstartedAPI(t, handler)
	a.Config.ErrorLog = log.New(io.Discard, "", 0)
	a.Config.Protocols = new(http.Protocols)
	a.Config.Protocols.SetHTTP1(true)
	a.Config.Protocols.SetUnencryptedHTTP2(true)
	a.Start()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	proxy := &faultProxy{
		Listener: listener, target: a.Listener.Addr().String(), kinds: faults, oneIn: oneIn,
		random: rand.New(rand.NewPCG(1, 2)), faults: map[string]int{},
	}
	id := newIdentity(t)
	scheme := "http://"
	if isHTTP2 {
		scheme = "https://"
		proxy.tls = &tls.Config{Certificates: []tls.Certificate{id.Certificate}, NextProtos: []string{"h2"}}
	}
	go proxy.serve()
	return &FaultyAPI{URL: scheme + listener.Addr().String(), CAFile: id.certFile, api: a, proxy: proxy}
}

// Stop returns how often each path arrived and each fault was made, once nothing more can reach the server.
func (f *FaultyAPI) Stop() (deliveries, faults map[string]int) {
	_ = f.proxy.Close()
	time.Sleep(2 * faultTimeout) // a late second delivery must be counted too
	// The server may still wait for the body of a stream that the proxy denied.
	f.api.CloseClientConnections()
	f.api.Close()
	deliveries = map[string]int{}
	for _, r := range f.api.requests() {
		deliveries[r.URL.Path]++
	}
	f.proxy.mu.Lock()
	defer f.proxy.mu.Unlock()
	return deliveries, maps.Clone(f.proxy.faults)
}
