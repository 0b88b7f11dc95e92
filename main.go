// Command hookcard turns the routes of an HTTP API, described in a card file, into MCP tools.
package main

import (
	"os"

	"github.com/hookcard/hookcard/internal/cli"
	_ "github.com/hookcard/hookcard/internal/pace"
)

// version is stamped by release builds.
var version string

func main() { os.Exit(cli.Main(version, os.Args[1:])) }
