package e2e

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func TestTheInstalledEntryStartsTheServerFromAnyFolder(t *testing.T) {
	s, home := newShop(t), t.TempDir()
	install := hookcard(t, "install", "cursor", ".", "--env-file", s.envFile, "--read-only")
	install.Dir, install.Env = s.cards, []string{"HOME=" + home, "USERPROFILE=" + home}
	run(t, install)

	var settings struct {
		MCPServers map[string]struct {
			Command string
			Args    []string
		}
	}
	decode(t, readFile(t, filepath.Join(home, ".cursor", "mcp.json")), &settings)
	entry := settings.MCPServers["hookcard"]
	server := exec.Command(entry.Command, entry.Args...)
	server.Dir, server.Env, server.Stderr = home, install.Env, t.Output()
	session := connect(t, &mcp.CommandTransport{Command: server}, handshakeRevision, nil)
	if tools := toolNames(t, session); !slices.Equal(tools, []string{"check_order"}) {
		t.Errorf("%s lists %v", strings.Join(entry.Args, " "), tools)
	}
	callTool(t, session, "check_order", `{"order_id":"A1"}`)
	s.expectRequests(t, "GET /orders/A1")
}
