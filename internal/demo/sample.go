// Package demo is a small shop API on loopback with its card, and a tour of them by a real MCP client.
package demo

import (
	"crypto/rand"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/hookcard/hookcard/examples"
)

// Sample is the running API, and a temporary folder that holds its card.
type Sample struct {
	Dir     string
	Address string // host and port

	token  string
	server *http.Server
}

// Start starts the API and writes the card.
func Start() (*Sample, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	s := &Sample{Address: listener.Addr().String(), token: rand.Text()}
	s.server = &http.Server{Handler: newShop(s.token), ReadHeaderTimeout: 10 * time.Second}
	go func() { _ = s.server.Serve(listener) }() // until Stop
	s.Dir, err = os.MkdirTemp("", "hookcard-demo-")
	if err == nil {
		err = s.writeCard(examples.Shop)
	}
	if err != nil {
		s.Stop()
		return nil, err
	}
	return s, nil
}

func (s *Sample) writeCard(card []byte) error {
	return os.WriteFile(filepath.Join(s.Dir, "shop.yaml"), card, 0o600)
}

// Variables returns the values that the card refers to.
func (s *Sample) Variables() map[string]string {
	return map[string]string{"DEMO_SHOP_URL": "http://" + s.Address + "/v1", "DEMO_SHOP_TOKEN": s.token}
}

// Stop ends the API and removes the folder.
func (s *Sample) Stop() {
	_ = s.server.Close()
	_ = os.RemoveAll(s.Dir)
}
