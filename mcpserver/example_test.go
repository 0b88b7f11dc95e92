package mcpserver_test

import (
	"context"
	"log"
	"os"
	"strings"

	"github.com/hookcard/hookcard/exec"
	"github.com/hookcard/hookcard/mcpserver"
)

func Example() {
	runner, err := exec.New(exec.Options{Sources: exec.Sources{Paths: []string{"testdata/orders.yaml"}}, Mock: true})
	if err != nil {
		log.Fatal(err)
	}
	defer runner.Close()

	// A real program passes os.Stdin, or calls Serve with a listener.
	in := strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"check_order","arguments":{"order_id":"A1"}}}`)
	if err := mcpserver.New(runner, mcpserver.Options{}).ServeStdio(context.Background(), in, os.Stdout); err != nil {
		log.Print(err)
	}
	// Output: {"jsonrpc":"2.0","id":1,"result":{"content":[{"type":"text","text":"{\n  \"status\": \"shipped\"\n}"}]}}
}
