// Package e2e tests the built binary from outside, with clients that others wrote.
package e2e

import (
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
)

var buildDir string

func TestMain(m *testing.M) {
	var err error
	if buildDir, err = os.MkdirTemp("", "hookcard-e2e-"); err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(buildDir)
	m.Run()
}

// binary returns the path of hookcard, which the first test to ask for it builds.
func binary(t testing.TB) string {
	t.Helper()
	path, err := build()
	if err != nil {
		t.Fatal(err)
	}
	return path
}

var build = sync.OnceValues(func() (string, error) {
	// go test reuses a result until a folder that the tests have read changes, so read those that the binary is built from.
	err := filepath.WalkDir("..", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && path != ".." && entry.IsDir() && (entry.Name() == "e2e" || strings.HasPrefix(entry.Name(), ".")) {
			return fs.SkipDir
		}
		return err
	})
	if err != nil {
		return "", err
	}
	path := filepath.Join(buildDir, "hookcard")
	if runtime.GOOS == "windows" {
		path += ".exe"
	}
	if output, err := goAsReleased("build", "-o", path, "..").CombinedOutput(); err != nil {
		return "", fmt.Errorf("building hookcard: %w\n%s", err, output)
	}
	return path, nil
})

// goAsReleased compiles with a release's settings.
func goAsReleased(verb string, args ...string) *exec.Cmd {
	cmd := exec.Command("go", append([]string{verb, "-trimpath"}, args...)...)
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0")
	return cmd
}
