package access

import (
	"encoding/hex"
	"slices"
	"strings"

	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/cards/lazyregexp"
)

// These patterns read a file that does not parse. Where they err, they shut a client out.
var (
	// commentPattern also knows the comments that JSON lacks, since typing one is a way to break the file.
	commentPattern = lazyregexp.New(`(?m)#.*|(?:^|[^:])//.*|^[ \t]*;.*|(?:^|[\s,\[{])/\*(?s:.*?)(?:\*/|\z)|<!--(?s:.*?)(?:-->|\z)`)
	// firstItemPattern finds the indent and dash that start each entry of a YAML list.
	firstItemPattern = lazyregexp.New(`\n[ \t]*-\s`)
	jsonGapPattern   = lazyregexp.New(`}\s*,?\s*{`)
	disabledPattern  = lazyregexp.New(`(?i)\benabled["']?\s*[:=]?\s*["']?(?:false|no|off|0)\b`)
	wordPattern      = lazyregexp.New(`[\w-]+`)
	namePattern      = lazyregexp.New(`(?im)\bname["']?\s*:[ \t]*["']?([^\n]*?)[ \t]*(?:["',}]|: |$)`)
)

// keepThoseInText carries over the entries of the previous version, and shuts out those that a broken text no longer holds.
func (c *clients) keepThoseInText(previous *clients, file string, data []byte) {
	if decoded, err := document.UTF8(file, data); err == nil {
		data = decoded
	}
	words := map[string]bool{}
	entryByName := map[string]string{}
	for _, entry := range splitEntries(string(data)) {
		if disabledPattern().MatchString(entry) {
			continue
		}
		for _, word := range wordPattern().FindAllString(entry, -1) {
			words[strings.ToLower(word)] = true
		}
		for _, name := range namePattern().FindAllStringSubmatch(entry, -1) {
			entryByName[name[1]] += entry
		}
	}

	for _, entry := range previous.entries {
		stands := words[hex.EncodeToString(entry.key[:])]
		if entry.ByClaims {
			stands = holdsMatch(entryByName[entry.Caller.Name], entry.match)
		}
		if !stands {
			entry = entry.asShutOut()
		}
		c.add(entry)
	}
}

// splitEntries drops the comments of a text, and cuts it where an entry seems to start.
func splitEntries(text string) []string {
	text = commentPattern().ReplaceAllString(strings.ReplaceAll(text, "\r", "\n"), "\n")
	if itemStart := firstItemPattern().FindString(text); itemStart != "" {
		return strings.Split(text, itemStart)
	}
	return jsonGapPattern().Split(text, -1)
}

func holdsMatch(entry string, match document.Pairs) bool {
	isMissing := func(claim document.Pair) bool {
		return !strings.Contains(entry, claim.Key) || !strings.Contains(entry, claim.Value)
	}
	return strings.Contains(strings.ToLower(entry), "match") && !slices.ContainsFunc(match, isMissing)
}
