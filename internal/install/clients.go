package install

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
)

// Client is a program that starts the MCP servers listed in a file of its own.
type Client struct {
	Name  string // on the command line
	Title string

	// Restart is what the person does once the file is written.
	Restart string
	// FollowsReloads is whether the client lists the tools again when a card changes.
	FollowsReloads bool
	// CanAsk is whether the client shows a server's question (elicitation), which approval needs.
	CanAsk bool

	file     func(Machine) string
	format   format
	servers  string // the key that holds the servers
	typed    bool   // an entry says "type": "stdio"
	passing  passing
	refer    string // how the file refers to the variable %s of the client's environment
	expanded string // what the client takes for the start of such a reference
}

// passing is how a variable of the client's environment reaches the server.
type passing int

const (
	never passing = iota
	inherited
	byReference
	byName
)

var clients = []Client{
	{
		Name: "claude-desktop", Title: "Claude Desktop", Restart: "Quit Claude Desktop and open it again",
		file: claudeDesktopFile, format: jsonFormat{}, servers: "mcpServers", passing: never,
	},
	{
		Name: "claude-code", Title: "Claude Code", Restart: "Start a new Claude Code session", FollowsReloads: true, CanAsk: true,
		file: func(m Machine) string {
			return filepath.Join(cmp.Or(m.Getenv("CLAUDE_CONFIG_DIR"), m.Home), ".claude.json")
		},
		format: jsonFormat{}, servers: "mcpServers", typed: true, passing: inherited, expanded: "${",
	},
	{
		Name: "cursor", Title: "Cursor", Restart: "Restart Cursor", CanAsk: true,
		file:   func(m Machine) string { return filepath.Join(m.Home, ".cursor", "mcp.json") },
		format: jsonFormat{}, servers: "mcpServers", typed: true, passing: byReference, refer: "${env:%s}", expanded: "${",
	},
	{
		Name: "vscode", Title: "VS Code", Restart: `Run "MCP: List Servers" in VS Code and start the server`, FollowsReloads: true, CanAsk: true,
		file:   func(m Machine) string { return filepath.Join(m.settingsDir(), "Code", "User", "mcp.json") },
		format: jsonFormat{}, servers: "servers", typed: true, passing: byReference, refer: "${env:%s}", expanded: "${",
	},
	{
		Name: "gemini", Title: "Gemini CLI", Restart: "Restart Gemini CLI", FollowsReloads: true,
		file: func(m Machine) string {
			return filepath.Join(cmp.Or(m.Getenv("GEMINI_CLI_HOME"), m.Home), ".gemini", "settings.json")
		},
		format: jsonFormat{}, servers: "mcpServers", passing: byReference, refer: "${%s}", expanded: "$",
	},
	{
		Name: "codex", Title: "Codex", Restart: "Restart Codex", CanAsk: true,
		file: func(m Machine) string {
			return filepath.Join(cmp.Or(m.Getenv("CODEX_HOME"), filepath.Join(m.Home, ".codex")), "config.toml")
		},
		format: tomlFormat{}, servers: "mcp_servers", passing: byName,
	},
}

// Find returns the client of this name.
func Find(name string) (Client, error) {
	for _, c := range clients {
		if c.Name == name {
			return c, nil
		}
	}
	return Client{}, fmt.Errorf("unknown client %q", name)
}

// File returns the path of the client's settings for the user.
func (c Client) File(m Machine) string { return c.file(m) }

// PassesVariables reports whether a variable that is set where the client starts can reach the server.
func (c Client) PassesVariables() bool { return c.passing != never }

// Machine is what the place of a client's file depends on.
type Machine struct {
	OS     string // as runtime.GOOS
	Home   string
	Getenv func(string) string
}

// settingsDir is where desktop programs keep their settings.
func (m Machine) settingsDir() string {
	switch m.OS {
	case "darwin":
		return filepath.Join(m.Home, "Library", "Application Support")
	case "windows":
		return cmp.Or(m.Getenv("APPDATA"), filepath.Join(m.Home, "AppData", "Roaming"))
	default:
		return cmp.Or(m.Getenv("XDG_CONFIG_HOME"), filepath.Join(m.Home, ".config"))
	}
}

func claudeDesktopFile(m Machine) string {
	dir := filepath.Join(m.settingsDir(), "Claude")
	if m.OS == "windows" {
		// Windows redirects the packaged (MSIX) build's %APPDATA% into a folder of its own.
		local := cmp.Or(m.Getenv("LOCALAPPDATA"), filepath.Join(m.Home, "AppData", "Local"))
		packaged := filepath.Join(local, "Packages", "Claude_pzs8sxrjxfjjc", "LocalCache", "Roaming", "Claude")
		if _, err := os.Stat(packaged); err == nil {
			dir = packaged
		}
	}
	return filepath.Join(dir, "claude_desktop_config.json")
}
