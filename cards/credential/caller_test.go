package credential_test

import (
	"testing"

	"github.com/hookcard/hookcard/cards/credential"
)

func TestIsCallersKey(t *testing.T) {
	for name, want := range map[string]bool{"X-API-Key": true, "access_token": true, "token": false, "invite_token": false, "password": false} {
		if got := credential.IsCallersKey(name, false); got != want {
			t.Errorf("%s: got %v", name, got)
		}
	}
	if !credential.IsCallersKey("Token", true) {
		t.Error("a Token header is the caller's")
	}
}
