package jq

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/hookcard/hookcard/cards/document"
)

// maxMemberChars bounds the list of members in a warning.
const maxMemberChars = 400

// missingMembers warns of members that the program reads and no object in its data has.
// jq gives null for them, so a filter on one finds nothing and a count comes out as 0.
func (s *syntax) missingMembers(seen *keyOrder, texts [][]byte) string {
	var missing []string
	for _, name := range s.reads {
		if !seen.inData[name] && !s.mayHaveComputed(name, texts) {
			missing = append(missing, name)
		}
	}
	if missing == nil || !holdsItems(seen, texts) {
		return ""
	}
	return fmt.Sprintf("No reply has a member %s, so it read as null. Members: %s", listNames(missing), listNames(seen.likeliest(missing[0])))
}

// holdsItems is false when the data has no object, or only wrappers round an empty list.
func holdsItems(seen *keyOrder, texts [][]byte) bool {
	contains := func(part string) bool {
		return slices.ContainsFunc(texts, func(text []byte) bool { return bytes.Contains(text, []byte(part)) })
	}
	const wrapperMembers = 6
	onlyWrappers := len(seen.inData) <= wrapperMembers && contains(":[]") && !contains("[{")
	return len(seen.inData) > 0 && !onlyWrappers
}

// mayHaveComputed reports whether the program could have made a member of this name out of text.
func (s *syntax) mayHaveComputed(name string, texts [][]byte) bool {
	if !s.computesNames {
		return false
	}
	quoted := document.AppendQuoted(nil, name)
	inNestedJSON := []byte(`\"` + name + `\"`)
	return slices.ContainsFunc(s.literals, func(literal string) bool { return strings.Contains(literal, name) }) ||
		slices.ContainsFunc(texts, func(text []byte) bool { return bytes.Contains(text, quoted) || bytes.Contains(text, inNestedJSON) })
}

func listNames(names []string) string {
	var list strings.Builder
	for i, name := range names {
		if list.Len()+len(name) > maxMemberChars {
			return list.String() + "…"
		}
		if i > 0 {
			list.WriteString(", ")
		}
		list.WriteString(name)
	}
	return list.String()
}

// likeliest returns the data's members: one spelt like missing first, then those of outer objects.
func (o *keyOrder) likeliest(missing string) []string {
	const mostCompared = 2000
	var names []string
	listed := map[string]bool{}
	// An object is learnt after those inside it.
	for _, shape := range slices.Backward(o.learnt) {
		for _, name := range shape {
			if !listed[name] && len(names) < mostCompared {
				listed[name] = true
				names = append(names, name)
			}
		}
	}
	if meant := document.Suggest(missing, names); meant != "" {
		names = slices.DeleteFunc(names, func(name string) bool { return name == meant })
		names = slices.Insert(names, 0, meant)
	}
	return names
}
