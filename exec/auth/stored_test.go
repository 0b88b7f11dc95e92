package auth_test

import (
	"context"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	goredis "github.com/redis/go-redis/v9"

	"github.com/hookcard/hookcard/exec"
	"github.com/hookcard/hookcard/exec/auth"
	"github.com/hookcard/hookcard/exec/redis"
	"github.com/hookcard/hookcard/exec/send"
	"github.com/hookcard/hookcard/exec/wire"
	"github.com/hookcard/hookcard/internal/redistest"
)

// provider stands for the token server, whose address is part of a token's key and so cannot be a free port.
type provider struct {
	auth.Client
	forms []string
}

func (p *provider) SendToProvider(_ context.Context, req *wire.Request) (wire.Reply, error) {
	p.forms = append(p.forms, string(req.Body))
	return wire.Reply{Status: http.StatusOK, Header: http.Header{}, Body: []byte(`{"access_token":"next-access-token"}`)}, nil
}

// testdata/stored holds what commit 0c6d7e7 saved for the card there. In Redis it saved the same bytes, under the same name.
const storedKey = "406ce8866e3d49c84828688632d2c9382f3046ee5a668af9b60eff9644c1459f"

func TestStoredTokensOpenFromTheStateFolder(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/stored/tokens")); err != nil {
		t.Fatal(err)
	}
	useStoredTokens(t, send.NewFileVault(dir))
}

func TestStoredTokensOpenFromRedis(t *testing.T) {
	server := redistest.Start(t)
	stored, err := os.ReadFile(filepath.Join("testdata/stored/tokens", storedKey+".token"))
	if err != nil {
		t.Fatal(err)
	}
	db := goredis.NewClient(&goredis.Options{Addr: server.Addr})
	defer db.Close()
	if err := db.Set(t.Context(), "hookcard:token:"+storedKey, stored, 0).Err(); err != nil {
		t.Fatal(err)
	}
	vault, err := redis.Open(server.URL, slog.New(slog.DiscardHandler))
	if err != nil {
		t.Fatal(err)
	}
	defer vault.Close()
	useStoredTokens(t, vault)
}

// useStoredTokens expects the stored access token to serve, and once that is turned down, the stored refresh token.
func useStoredTokens(t *testing.T, vault auth.Vault) {
	runner, err := exec.New(exec.Options{Sources: exec.Sources{Paths: []string{"testdata/stored/card.yaml"}}})
	if err != nil {
		t.Fatal(err)
	}
	defer runner.Close()
	call, err := runner.Prepare(nil, "t", nil)
	if err != nil {
		t.Fatal(err)
	}
	req := call.Request()
	source := auth.NewKeyring(vault).Source(req.Auth, "")
	tokens := new(provider)
	for _, want := range []string{"Bearer stored-access-token", "Bearer next-access-token"} {
		credential, err := source.Credential(t.Context(), tokens)
		if err != nil {
			t.Fatal(err)
		}
		if err := credential.Apply(req); err != nil || req.Header.Get("Authorization") != want {
			t.Errorf("got %q and %v, want %q", req.Header.Get("Authorization"), err, want)
		}
		if renewable, ok := credential.(auth.Renewable); ok {
			renewable.Reject()
		}
	}
	if len(tokens.forms) != 1 || !strings.Contains(tokens.forms[0], "refresh_token=stored-refresh-token") {
		t.Errorf("the provider got %q", tokens.forms)
	}
}
