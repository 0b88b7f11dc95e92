//go:build linux

package e2e

import (
	"debug/elf"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// instruction returns the rest of the Dockerfile's line that starts so.
func instruction(t *testing.T, opening string) string {
	t.Helper()
	for line := range strings.Lines(readFile(t, "../Dockerfile")) {
		if rest, ok := strings.CutPrefix(line, opening); ok {
			return strings.TrimSpace(rest)
		}
	}
	t.Fatalf("no line of the Dockerfile starts with %q", opening)
	return ""
}

// TestDockerfile follows the Dockerfile without a container engine, with a folder for the image's root.
func TestDockerfile(t *testing.T) {
	t.Parallel()
	root, s, address := t.TempDir(), newShop(t), freeAddress(t)
	binary(t) // fills the build cache, and ties this test's cached result to the sources
	build := exec.Command("sh", "-c", "CGO_ENABLED"+strings.ReplaceAll(instruction(t, "RUN CGO_ENABLED"), "/out/", `"$ROOT"/`))
	build.Dir, build.Env = "..", append(os.Environ(), "ROOT="+root, "VERSION=1.2.3")
	run(t, build)

	var entrypoint, defaultArgs []string
	decode(t, instruction(t, "ENTRYPOINT"), &entrypoint)
	decode(t, instruction(t, "CMD"), &defaultArgs)
	program := filepath.Join(root, entrypoint[0])
	inImage := strings.NewReplacer("=/cards", "="+s.cards, "=/", "="+root+"/", "0.0.0.0:8080", address)
	container := func(args ...string) *exec.Cmd {
		cmd := exec.Command(program, entrypoint[1:]...)
		for _, arg := range args {
			cmd.Args = append(cmd.Args, inImage.Replace(arg))
		}
		for variable := range strings.FieldsSeq(instruction(t, "ENV")) {
			cmd.Env = append(cmd.Env, inImage.Replace(variable))
		}
		cmd.Env, cmd.Stderr = append(cmd.Env, "HOOKCARD_ENV_FILE="+s.envFile), t.Output()
		return cmd
	}

	if needsLoader(t, program) {
		t.Error("the binary is not static")
	}
	if version := run(t, container("version")); !strings.Contains(version, "1.2.3") {
		t.Errorf("the version is %q", version)
	}
	session := connect(t, &mcp.CommandTransport{Command: container("serve")}, sessionlessRevision, nil)
	callTool(t, session, "check_order", `{"order_id":"A1"}`)
	s.expectRequests(t, "GET /orders/A1")

	server := container(defaultArgs...)
	server.Env = append(server.Env, "HOOKCARD_TOKEN=a-token-for-this-test-only")
	stop := start(t, server)
	awaitOK(t, "http://"+address+"/readyz")
	if err := stop(); err != nil {
		t.Errorf("after SIGTERM: %v", err)
	}
}

func needsLoader(t *testing.T, program string) bool {
	t.Helper()
	file, err := elf.Open(program)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	return slices.ContainsFunc(file.Progs, func(p *elf.Prog) bool { return p.Type == elf.PT_INTERP })
}
