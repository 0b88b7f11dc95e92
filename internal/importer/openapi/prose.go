package openapi

import (
	"strings"
	"unicode/utf8"

	"github.com/hookcard/hookcard/internal/importer/draft"
)

// maxProse is the longest description, which is where some clients cut.
const maxProse = 1900

// proseCache holds descriptions once they are cleaned, as one schema's may stand in thousands of tools.
type proseCache map[string]string

// prose returns a description as plain text of at most limit bytes.
func (cache proseCache) prose(description string, limit int) string {
	description = description[:min(len(description), 4*maxProse)]
	plain, ok := cache[description]
	if !ok {
		plain = draft.PlainText(description)
		cache[description] = plain
	}
	return draft.Shorten(plain, limit)
}

// sentences joins two texts, either of which may be empty.
func sentences(first, second string) string {
	switch last, _ := utf8.DecodeLastRuneInString(first); {
	case first == "" || second == "":
		return first + second
	case strings.ContainsRune(".!?…。", last):
		return first + " " + second
	}
	return first + ". " + second
}
