//go:build unix

package e2e

import (
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func TestTheBundleStartsAsItsManifestSays(t *testing.T) {
	t.Parallel()
	const mcpb = "node_modules/.bin/mcpb"
	s, installed, bundle := newShop(t), t.TempDir(), filepath.Join(t.TempDir(), "hookcard.mcpb")
	unpack := node(t, mcpb, "unpack", bundle, installed)
	run(t, exec.Command("bash", "../.ci/bundle", binary(t), runtime.GOOS, "1.2.3", bundle))
	run(t, unpack)
	run(t, node(t, mcpb, "validate", filepath.Join(installed, "manifest.json")))

	var manifest struct {
		Server struct {
			Config struct {
				Command string
				Args    []string
				Env     map[string]string
			} `json:"mcp_config"`
		}
	}
	answers := strings.NewReplacer("${__dirname}", installed, "${user_config.cards}", s.cards,
		"${user_config.env_file}", s.envFile, "${user_config.egress_allow}", "")
	decode(t, answers.Replace(readFile(t, filepath.Join(installed, "manifest.json"))), &manifest)
	config := manifest.Server.Config
	server := exec.Command(config.Command, config.Args...)
	server.Env, server.Stderr = []string{"HOME=" + t.TempDir()}, t.Output()
	for name, value := range config.Env {
		server.Env = append(server.Env, name+"="+value)
	}
	callTool(t, connect(t, &mcp.CommandTransport{Command: server}, handshakeRevision, nil), "check_order", `{"order_id":"A1"}`)
	s.expectRequests(t, "GET /orders/A1")
}
