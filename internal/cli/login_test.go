package cli

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/hookcard/hookcard/config"
)

func TestLoginFlagsWorkFromAnyFolderAndHoldNoPassword(t *testing.T) {
	dir := t.TempDir()
	t.Chdir(dir)
	var folder config.State
	folder.StateDir = "state"
	shared := folder
	shared.Redis = "redis://app:hunter2@cache:6379/1"
	variables := config.Loading{Var: map[string]string{"pin": "1234", "app": "my-app"}}
	callers := config.Loading{Clients: "clients.yaml", VarClaim: map[string]string{"user": "sub"}, VarHeader: map[string]string{"shop": "X-Shop"}}
	for _, c := range []struct{ got, want []string }{
		{loginFlags("", config.Loading{}, config.State{}), nil},
		{loginFlags(".env", config.Loading{}, folder), []string{"--env-file", filepath.Join(dir, ".env"), "--state-dir", filepath.Join(dir, "state")}},
		{loginFlags("", config.Loading{Agent: "sales"}, shared), []string{"--agent", "sales", "--redis", "redis://app:xxxxx@cache:6379/1"}},
		{loginFlags("", variables, config.State{}), []string{"--var", "app=VALUE", "--var", "pin=VALUE"}},
		{loginFlags("", callers, config.State{}), []string{"--clients", filepath.Join(dir, "clients.yaml"), "--var-claim", "user=sub", "--var-header", "shop=X-Shop"}},
	} {
		if !slices.Equal(c.got, c.want) {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}
