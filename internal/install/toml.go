package install

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

type tomlFormat struct{}

// entryDepth is the length of the path to the server's own table.
const entryDepth = 2

func (tomlFormat) decode(text []byte) (table, error) {
	var settings table
	err := toml.Unmarshal(text, &settings)
	if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := syntax.Position()
		return nil, fmt.Errorf("line %d: %w", line, err)
	}
	return settings, err
}

func (f tomlFormat) set(text []byte, path []string, value any) ([]byte, error) {
	var neighbour *statement // the last one in the server's entry after which path can be written
	for _, s := range statements(text) {
		switch {
		case !s.isHeader && startsWith(path, s.path):
			// The value itself, or an inline table round it, which cannot be added to from outside.
			settings, err := f.decode(text)
			if err != nil {
				return nil, err
			}
			put(settings, path, value)
			parent, _ := descend(settings, s.path[:len(s.path)-1]...)
			line, err := encodeTOML(s.path[len(s.table):], parent[s.path[len(s.path)-1]])
			return splice(text, s.start, s.end, line), err
		case startsWith(s.path, path[:entryDepth]) && startsWith(path, s.table) && (neighbour == nil || len(s.table) >= len(neighbour.table)):
			neighbour = &s
		}
	}

	if neighbour == nil {
		header := "[" + strings.Join(path[:entryDepth], ".") + "]\n"
		if len(text) > 0 {
			header = lineBreakIfOpen(text) + "\n" + header
		}
		return f.set(splice(text, len(text), len(text), header), path, value)
	}
	line, err := encodeTOML(path[len(neighbour.table):], value)
	endOfLine := len(text)
	if i := bytes.IndexAny(text[neighbour.end:], "\r\n"); i >= 0 {
		endOfLine = neighbour.end + i
	}
	return splice(text, endOfLine, endOfLine, "\n"+line), err
}

// A statement is a [header] or a key with its value.
type statement struct {
	isHeader    bool
	table, path []string // from the root
	start, end  int
}

func statements(text []byte) []statement {
	var all []statement
	var table []string
	var parser unstable.Parser
	parser.Reset(text)
	for parser.NextExpression() {
		node := parser.Expression()
		s := statement{isHeader: node.Kind != unstable.KeyValue}
		span := node.Raw
		for keys := node.Key(); keys.Next(); {
			s.path = append(s.path, string(keys.Node().Data))
			if s.isHeader {
				span = keys.Node().Raw
			}
		}
		if s.isHeader {
			table = s.path
		} else {
			s.path = slices.Concat(table, s.path)
		}
		s.table = table
		s.start = int(span.Offset)
		s.end = int(span.Offset + span.Length)
		all = append(all, s)
	}
	return all
}

// encodeTOML writes one statement. The leading keys are this package's own or a server's name, so they need no quotes.
func encodeTOML(keys []string, value any) (string, error) {
	var out strings.Builder
	last := len(keys) - 1
	for _, key := range keys[:last] {
		out.WriteString(key + ".")
	}
	err := toml.NewEncoder(&out).SetTablesInline(true).Encode(table{keys[last]: value})
	return strings.TrimSpace(out.String()), err
}

func startsWith(path, prefix []string) bool {
	return len(path) >= len(prefix) && slices.Equal(path[:len(prefix)], prefix)
}
