package cards

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

const maxNameLength = 64

// ToolName returns the name of the tool that a route of this name on this card becomes.
func (c *Card) ToolName(route string) string {
	name := slug(route)
	if prefix := slug(c.Config.ToolPrefix); prefix != "" && name != "" {
		name = prefix + "_" + name
	}
	return shorten(name)
}

// ToolName returns text as a tool name: without accents, in lower case, with "_" for anything else.
func ToolName(text string) string { return shorten(slug(text)) }

// slug is a tool name of any length. A run of other characters becomes one underscore.
func slug(text string) string {
	name := make([]byte, 0, len(text))
	inGap := false
	for _, r := range norm.NFD.String(text) {
		r = unicode.ToLower(r)
		switch {
		case 'a' <= r && r <= 'z' || '0' <= r && r <= '9' || r == '_':
			name = append(name, byte(r))
			inGap = false
		case !inGap && !unicode.Is(unicode.Mn, r):
			name = append(name, '_')
			inGap = true
		}
	}
	return strings.Trim(string(name), "_")
}

// shorten ends a long name in a hash of the whole, so that long names stay distinct.
func shorten(name string) string {
	if len(name) <= maxNameLength {
		return name
	}
	sum := sha256.Sum256([]byte(name))
	suffix := fmt.Sprintf("_%x", sum[:4])
	return strings.TrimRight(name[:maxNameLength-len(suffix)], "_") + suffix
}
