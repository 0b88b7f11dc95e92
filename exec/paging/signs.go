package paging

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/exec/rawjson"
)

// A sign is a member such as has_more or next_cursor, by which a reply may say whether its list goes on.
type sign struct {
	path   string // as jq writes it
	name   string // folded
	isFlag bool
	isSet  bool
}

// signsIn returns the signs of a reply, and of the wrappers in it, such as meta, links or pagination.
func signsIn(json []byte) []sign { return appendSigns(nil, json, "", 1) }

func appendSigns(signs []sign, json []byte, parent string, depth int) []sign {
	if json[0] != '{' {
		return signs
	}
	for quotedName, value := range rawjson.Children(json) {
		name := rawjson.Unquote(quotedName)
		s := sign{path: parent + "." + name, name: document.Fold(name), isSet: !isBlank(value)}
		s.isFlag = s.name == "hasmore" || strings.HasPrefix(s.name, "hasnext")
		if s.isFlag || strings.HasPrefix(s.name, "next") || strings.HasSuffix(s.name, "nextlink") {
			signs = append(signs, s)
		}
		if depth > 0 {
			signs = appendSigns(signs, value, s.path, depth-1)
		}
	}
	return signs
}

// nextPageNames can mean nothing else. A last page may well have a nextSyncToken or a next_update.
var nextPageNames = []string{"next", "nextcursor", "nextpage", "nextpagetoken", "nexttoken", "nextmarker", "nextoffset", "nexturl", "nextpageurl", "nextlink"}

// checkNext finds a wrong path in paging.next, which gives null just as the end of the list does.
func (p *Plan) checkNext(json []byte) error {
	if json == nil || !p.next.Misses(json) {
		return nil
	}
	var telling string
	for _, s := range signsIn(json) {
		switch {
		case s.isFlag && !s.isSet:
			return nil
		case s.isSet && slices.Contains(nextPageNames, s.name), s.isFlag && telling == "":
			telling = s.path
		}
	}
	if telling == "" {
		return nil
	}
	return fmt.Errorf("the card's paging.next reads %s, which the reply lacks, though its %.80s says that the list goes on", p.next, telling)
}
