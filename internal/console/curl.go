package console

import (
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/hookcard/hookcard/exec/wire"
)

// curlCommand writes a masked request for a POSIX shell.
func curlCommand(req *wire.Request) string {
	first := []string{"curl"}
	if req.Method != http.MethodGet || len(req.Body) > 0 {
		first = append(first, "-X", req.Method)
	}
	address := req.URL.String()
	if strings.ContainsAny(address, "[]{}") {
		first = append(first, "--globoff")
	}
	lines := []string{shellCommand(append(first, address)...)}
	for _, name := range slices.Sorted(maps.Keys(req.Header)) {
		for _, value := range req.Header[name] {
			header := name + ": " + value
			if value == "" {
				header = name + ";" // curl's way to send an empty one
			}
			lines = append(lines, shellCommand("-H", header))
		}
	}
	if len(req.Body) > 0 {
		lines = append(lines, shellCommand("--data-raw", string(req.Body)))
	}
	return strings.Join(lines, " \\\n  ")
}

func shellCommand(words ...string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_./:,"
	quoted := slices.Clone(words)
	for i, word := range words {
		if word == "" || strings.Trim(word, plain) != "" {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}
