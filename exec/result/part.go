package result

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/exec/rawjson"
)

// Part is get_result over a kept reply: the value at path, from its item, member or character
// number offset on. A maxChars of 0 stands for the default limits. more is that of the kept value.
func Part(whole []byte, isJSON bool, id, path string, offset, maxChars int, more string) ([]byte, error) {
	from := rest{onCut: func() string { return id }, path: cmp.Or(strings.TrimSpace(path), "$"), offset: offset}
	return newLayout(maxChars, false).part(whole, isJSON, from, more)
}

func (l layout) part(whole []byte, isJSON bool, from rest, more string) ([]byte, error) {
	if from.offset < 0 {
		return nil, errors.New("offset is negative; it counts from 0")
	}
	if !isJSON {
		if from.path != "$" {
			return nil, errors.New("this result is text, so it has no paths; give only an offset")
		}
		text, err := skipChars(whole, from.offset)
		return withNotes(l.showText(text, from), more, ""), err
	}
	json, ok := rawjson.Compact(whole) // it has been in a store, and the walk trusts what it is given
	if !ok {
		return nil, errors.New("this result is not JSON that can be paged; call the tool again")
	}
	value, err := valueAt(json, from.path)
	if err == nil && from.offset > 0 {
		value, err = skip(value, from.offset)
	}
	if err != nil {
		return nil, err
	}
	return l.showJSON(wrapper{more: more}, value, from), nil
}

func valueAt(json []byte, text string) ([]byte, error) {
	p, err := parsePath(text)
	if err != nil {
		return nil, err
	}
	// One test of a filter cannot be interrupted, and each nested filter multiplies its cost.
	for filter := range strings.Lines(p.filters) {
		if strings.Count(filter, "?") > 1 || strings.Count(filter, "..") > 1 {
			return nil, errors.New(`a filter here may hold no other filter and one ".." at most; use a simpler path`)
		}
	}
	value, matched, err := p.find(json)
	if err == nil && !matched && p.singular {
		return nil, fmt.Errorf("nothing is at %s; paths start at the reply itself, which a cut result shows under \"body\"", text)
	}
	return value, err
}

// skip returns a JSON value less its first n items, members or characters.
func skip(json []byte, n int) ([]byte, error) {
	if json[0] == '"' {
		text, err := skipChars([]byte(rawjson.Unquote(json)), n)
		return document.AppendQuoted(nil, text), err
	}
	at, count := 1, 0
	for name, value := range rawjson.Children(json) {
		if count == n {
			return append([]byte{json[0]}, json[at:]...), nil
		}
		count++
		at += len(value) + len(",")
		if name != nil {
			at += len(name) + len(":")
		}
	}
	if json[0] == '[' {
		return nil, fmt.Errorf("offset %d is past the end; the list has %d items", n, count)
	}
	return nil, fmt.Errorf("offset %d is past the end of a value that is not a list; give the path of the list too", n)
}

func skipChars(text []byte, n int) ([]byte, error) {
	skipped := firstChars(text, n)
	if n > 0 && len(skipped) == len(text) {
		return nil, fmt.Errorf("offset %d is past the end; the text has %d characters", n, utf8.RuneCount(text))
	}
	return text[len(skipped):], nil
}
