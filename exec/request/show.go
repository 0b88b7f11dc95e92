package request

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hookcard/hookcard/exec/wire"
)

// Show returns a masked request as text, much as it goes over the wire.
func Show(req *wire.Request) string {
	var shown strings.Builder
	fmt.Fprintf(&shown, "%s %s\n", req.Method, &req.URL)
	for _, name := range slices.Sorted(maps.Keys(req.Header)) {
		fmt.Fprintf(&shown, "%s: %s\n", name, strings.Join(req.Header[name], ", "))
	}
	if len(req.Body) > 0 {
		fmt.Fprintf(&shown, "\n%s\n", req.Body)
	}
	return shown.String()
}
