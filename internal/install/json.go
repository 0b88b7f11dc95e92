package install

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
	"github.com/tidwall/pretty"
)

// jsonFormat is JSON that may have comments and trailing commas.
// pretty.Spec blanks those out byte for byte, so an offset in its output is one in the file.
type jsonFormat struct{}

const whitespace = " \t\r\n"

func (jsonFormat) decode(text []byte) (table, error) {
	if !bytes.HasSuffix(pretty.Spec([]byte(string(text)+"\n0")), []byte("0")) {
		return nil, errors.New("a /* comment is never closed")
	}
	plain := pretty.Spec(text)
	if len(bytes.TrimSpace(plain)) == 0 {
		return nil, nil
	}
	err := json.Unmarshal(plain, new(jsontext.Value), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return nil, fmt.Errorf("line %d: %w", 1+bytes.Count(plain[:syntax.ByteOffset], []byte("\n")), syntax.Err)
	}
	root := gjson.ParseBytes(plain)
	if err != nil || !root.IsObject() {
		return nil, errors.New("it does not hold a JSON object")
	}
	return tableOf(root), nil
}

// tableOf lets the last of two members with one name win, as clients do.
func tableOf(object gjson.Result) table {
	members := table{}
	for key, value := range object.ForEach {
		if value.IsObject() {
			members[key.Str] = tableOf(value)
		} else {
			members[key.Str] = value.Value()
		}
	}
	return members
}

func (jsonFormat) set(text []byte, path []string, value any) ([]byte, error) {
	if len(bytes.TrimSpace(pretty.Spec(text))) == 0 {
		text = splice(text, len(text), len(text), lineBreakIfOpen(text)+"{}\n")
	}
	plain := string(pretty.Spec(text))
	at := gjson.Parse(plain)
	unit := "  "
	if key, _ := lastMember(at, ""); key.Exists() {
		unit = cmp.Or(indentAt(plain, key.Index), unit)
	}

	for len(path) > 0 && at.IsObject() {
		_, inner := lastMember(at, path[0])
		if !inner.Exists() {
			return addMember(text, plain, at, unit, path[0], put(nil, path[1:], value))
		}
		at = inner
		path = path[1:]
	}
	encoded, err := encodeJSON(put(nil, path, value), indentAt(plain, at.Index), unit)
	return splice(text, at.Index, at.Index+len(at.Raw), encoded), err
}

// addMember writes after the object's last member and any comment that follows it.
func addMember(text []byte, plain string, object gjson.Result, unit, name string, value any) ([]byte, error) {
	outer := indentAt(plain, object.Index)
	indent := outer + unit
	key, last := lastMember(object, "")
	if key.Exists() && strings.Contains(plain[object.Index:key.Index], "\n") {
		indent = indentAt(plain, key.Index)
	}
	encodedName, _ := encodeJSON(name, "", "")
	encoded, err := encodeJSON(value, indent, unit)
	member := "\n" + indent + encodedName + ": " + encoded

	closing := object.Index + len(strings.TrimRight(object.Raw, whitespace)) - 1
	end := len(bytes.TrimRight(text[:closing], whitespace))
	if !bytes.Contains(text[end:closing], []byte("\n")) {
		member += "\n" + outer
	}
	if !last.Exists() {
		return splice(text, end, end, member), err
	}
	afterLast := last.Index + len(last.Raw)
	if hasTrailingComma(text[afterLast:closing]) {
		return splice(text, end, end, member), err
	}
	return splice(splice(text, end, end, member), afterLast, afterLast, ","), err
}

// hasTrailingComma tells a comma in the gap from one in a comment: before another value, only the first survives.
func hasTrailingComma(gap []byte) bool {
	return bytes.Contains(pretty.Spec([]byte(string(gap)+"0")), []byte(","))
}

// lastMember returns the last member of this name, which is the one that clients read, or for "" the last of all.
func lastMember(object gjson.Result, name string) (key, value gjson.Result) {
	for k, v := range object.ForEach {
		if name == "" || k.Str == name {
			key = k
			value = v
		}
	}
	return key, value
}

func indentAt(text string, offset int) string {
	line := text[strings.LastIndexByte(text[:offset], '\n')+1 : offset]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

func encodeJSON(value any, indent, unit string) (string, error) {
	encoded, err := json.Marshal(value, json.Deterministic(true), jsontext.WithIndentPrefix(indent), jsontext.WithIndent(unit))
	return string(encoded), err
}

// lineBreakIfOpen returns what ends the last line of text.
func lineBreakIfOpen(text []byte) string {
	if len(text) == 0 || text[len(text)-1] == '\n' {
		return ""
	}
	return "\n"
}
