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
	for _, c := range []struct{ got, want []string }{
		{loginFlags("", "", config.State{}), nil},
		{loginFlags(".env", "", folder), []string{"--env-file", filepath.Join(dir, ".env"), "--state-dir", filepath.Join(dir, "state")}},
		{loginFlags("", "sales", shared), []string{"--agent", "sales", "--redis", "redis://app:xxxxx@cache:6379/1"}},
	} {
		if !slices.Equal(c.got, c.want) {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}
