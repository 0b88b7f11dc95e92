package e2e

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
)

// A shop is testdata/shop.yaml in a folder of its own, and the API that it describes.
type shop struct {
	cards   string // the folder
	envFile string

	mu       sync.Mutex
	requests []string
}

func newShop(t *testing.T) *shop {
	t.Helper()
	s := &shop{cards: t.TempDir(), envFile: filepath.Join(t.TempDir(), "shop.env")}
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		s.mu.Lock()
		defer s.mu.Unlock()
		s.requests = append(s.requests, strings.TrimSpace(fmt.Sprintf("%s %s %s", r.Method, r.RequestURI, body)))
		fmt.Fprint(w, "done: ", r.Method)
	}))
	t.Cleanup(api.Close)
	writeFile(t, s.envFile, "SHOP_URL="+api.URL+"\nAGENT_EGRESS_ALLOW=127.0.0.1\n")
	s.addCard(t, "shop.yaml")
	return s
}

// args are what `hookcard serve` needs to serve the shop.
func (s *shop) args() []string { return []string{s.cards, "--env-file", s.envFile} }

func (s *shop) addCard(t *testing.T, name string) {
	t.Helper()
	writeFile(t, filepath.Join(s.cards, name), readFile(t, filepath.Join("testdata", name)))
}

func (s *shop) expectRequests(t *testing.T, want ...string) {
	t.Helper()
	s.mu.Lock()
	defer s.mu.Unlock()
	if !slices.Equal(s.requests, want) {
		t.Errorf("the API got %q, want %q", s.requests, want)
	}
}
