package mcpserver

import (
	"context"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mark3labs/mcp-go/server"

	"github.com/hookcard/hookcard/exec/rawconn"
	"github.com/hookcard/hookcard/mcpserver/access"
)

// HTTPOptions configures Serve. Its zero value serves anyone on loopback, without TLS.
type HTTPOptions struct {
	// Gate decides who is let in. The default one keeps only web pages out, and refuses to serve beyond loopback.
	Gate *access.Gate
	// Stateless keeps no sessions, so any replica can serve any request.
	Stateless bool
	// TLSCert and TLSKey name PEM files, which are read again when they change.
	TLSCert, TLSKey string
}

const (
	headerTimeout  = 10 * time.Second
	requestTimeout = time.Minute
	// idleTimeout is longer than balancers keep a connection, so that they close first.
	idleTimeout = 11 * time.Minute
)

// Serve serves /mcp, /healthz and /readyz until ctx ends. It then drains, and returns once
// every call has been answered. It closes the listener.
func (s *Server) Serve(ctx context.Context, listener net.Listener, o HTTPOptions) (err error) {
	defer listener.Close()
	if o.Gate == nil {
		o.Gate, err = access.New(ctx, access.Options{Listening: listener.Addr(), Log: s.options.Log})
		if err != nil {
			return err
		}
	}
	httpServer := &http.Server{
		ReadHeaderTimeout: headerTimeout,
		ReadTimeout:       requestTimeout,
		MaxHeaderBytes:    64 << 10,
		IdleTimeout:       idleTimeout,
		ErrorLog:          slog.NewLogLogger(s.options.Log.Handler(), slog.LevelWarn),
	}
	serve := httpServer.Serve
	scheme := "http"
	if o.TLSCert != "" || o.TLSKey != "" {
		httpServer.TLSConfig, err = tlsConfig(o.TLSCert, o.TLSKey, s.options.Log)
		if err != nil {
			return err
		}
		serve = func(l net.Listener) error { return httpServer.ServeTLS(l, "", "") }
		scheme = "https"
	}
	h := &host{endpoint: newEndpoint(s, o, httpServer)}
	httpServer.Handler = h

	// A client that is removed while the server drains is still shut out.
	running, stop := context.WithCancel(context.WithoutCancel(ctx))
	var chores sync.WaitGroup
	defer chores.Wait()
	defer stop()
	chores.Go(func() { o.Gate.Watch(running, s.runner.SetCallerVariables, s.announce) })
	chores.Go(func() { h.sessions.expire(running) })
	failed := make(chan error, 1)
	chores.Go(func() { failed <- serve(rawconn.Listener(listener)) })
	s.options.Log.Info("serving MCP", "url", scheme+"://"+listener.Addr().String()+"/mcp")
	select {
	case err = <-failed:
	case <-ctx.Done():
	}
	h.drain(listener)
	_ = httpServer.Close()
	return err
}

// host is everything that one listener serves.
type host struct {
	*endpoint
	draining atomic.Bool
	probed   atomic.Bool // something goes by /readyz
}

func (h *host) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	defer startWriting(w) // what is left in the buffer. A WriteTimeout would count the time of the call too
	draining := h.draining.Load()
	if draining {
		w.Header().Set("Connection", "close")
	}
	switch path := r.URL.Path; {
	case path == "/mcp" || path == "/mcp/":
		h.serve(w, r)
	case path == "/readyz" && draining:
		http.Error(w, "draining", http.StatusServiceUnavailable)
	case path == "/readyz":
		h.probed.Store(true)
		fallthrough
	case path == "/healthz":
		_, _ = w.Write([]byte("ok\n"))
	case strings.HasPrefix(path, server.WellKnownProtectedResourcePath):
		h.gate.ServeMetadata(w, r)
	default:
		http.Error(w, "not found; MCP is served at /mcp", http.StatusNotFound)
	}
}
