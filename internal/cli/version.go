package cli

import (
	"cmp"
	"fmt"
	"runtime/debug"
	"strings"
)

type versionCommand struct{}

func (*versionCommand) Help() string {
	return `Example:

  hookcard version`
}

func (*versionCommand) Run(a *app) error {
	_, err := fmt.Fprintln(a.stdout, "hookcard", a.version)
	return err
}

// resolveVersion prefers the stamped version, then the one that go install records.
func resolveVersion(stamped string) string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "(devel)" {
		stamped = cmp.Or(stamped, info.Main.Version)
	}
	return strings.TrimPrefix(cmp.Or(stamped, "dev"), "v")
}
