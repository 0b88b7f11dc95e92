package config

import (
	"fmt"
	"strings"
	"unicode"
)

// ParseEnvFile reads NAME=value lines. Unlike a shell and the dotenv libraries, it expands nothing, so a
// password with a $ in it stays whole. Its errors give the line and never quote it.
//
// A line may start with "export". A value in quotes may span lines; in double quotes, \n, \" and \\ are escapes.
// Elsewhere a # after a space starts a comment.
func ParseEnvFile(file, text string) (map[string]string, error) {
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	variables := map[string]string{}
	for rest := text; ; {
		rest = strings.TrimSpace(rest)
		if rest == "" {
			return variables, nil
		}
		if rest[0] == '#' {
			_, rest, _ = strings.Cut(rest, "\n")
			continue
		}
		name, value, after, problem := envEntry(rest)
		if problem != "" {
			before := strings.TrimSuffix(strings.TrimRightFunc(text, unicode.IsSpace), rest)
			return nil, fmt.Errorf("%s:%d:1: %s", file, 1+strings.Count(before, "\n"), problem)
		}
		variables[name] = value
		rest = after
	}
}

func envEntry(text string) (name, value, rest, problem string) {
	name, rest, found := strings.Cut(strings.TrimPrefix(text, "export "), "=")
	name = strings.Trim(name, " \t")
	if !found || name == "" || strings.ContainsFunc(name, func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_.-", r)
	}) {
		return "", "", "", "the line is not NAME=value; correct it, or start it with #"
	}
	trimmed := strings.TrimLeft(rest, " \t")
	switch {
	case strings.IndexAny(trimmed, "“”‘’") == 0:
		return "", "", "", "the value starts with a curly quote; use straight quotes, or none"
	case strings.IndexAny(trimmed, `"'`) != 0:
		value, rest, _ = strings.Cut(rest, "\n")
		value, _, _ = strings.Cut(value, " #")
		value, _, _ = strings.Cut(value, "\t#")
		return name, strings.TrimSpace(value), rest, ""
	}
	value, rest, closed := unquote(trimmed)
	tail, rest, _ := strings.Cut(rest, "\n")
	tail = strings.TrimSpace(tail)
	if !closed || tail != "" && tail[0] != '#' {
		return "", "", "", "the value's quote is not closed at its end; close it, or put the value in the other kind of quotes"
	}
	return name, value, rest, ""
}

func unquote(text string) (value, rest string, closed bool) {
	var unquoted strings.Builder
	for i := 1; i < len(text); i++ {
		c := text[i]
		if c == text[0] {
			return unquoted.String(), text[i+1:], true
		}
		if text[0] == '"' && c == '\\' && i+1 < len(text) {
			if escape := strings.IndexByte(`n"\`, text[i+1]); escape >= 0 {
				c = "\n\"\\"[escape]
				i++
			}
		}
		unquoted.WriteByte(c)
	}
	return "", "", false
}
