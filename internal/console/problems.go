package console

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/exec/wire"
)

type problem struct {
	File    string   `json:"file"`
	Line    int      `json:"line"`
	Column  int      `json:"column"`
	Warning bool     `json:"warning"`
	Message string   `json:"message"`
	Source  string   `json:"source,omitempty"` // the line, masked
	Path    []string `json:"path,omitempty"`   // of the value, for a fault of a draft

	filePath string // as the Runner spells it
}

// describe makes problems, which are in file order, fit for the page. sources has their files by name.
func (c *Console) describe(found []document.Problem, redactor *wire.Redactor, sources map[string]*source) []problem {
	problems := make([]problem, len(found))
	var lines, masked []string
	for i, p := range found {
		name := c.files.nameOf(p.File)
		if i == 0 || p.File != found[i-1].File {
			file := cmp.Or(sources[name], new(source))
			lines = strings.Split(file.text, "\n")
			masked = strings.Split(file.masked, "\n")
		}
		shown := problem{File: name, filePath: p.File, Line: p.Line, Column: p.Column, Warning: p.Warning, Message: string(redactor.Redact([]byte(p.Message)))}
		if at := p.Line - 1; at >= 0 && at < len(lines) {
			shown.Message = withoutHidden(shown.Message, lines[at], masked[at])
			shown.Source = fmt.Sprintf("%.200s", strings.TrimSpace(masked[at]))
		}
		problems[i] = shown
	}
	return problems
}

// withoutHidden removes what a message quotes from the hidden parts of its line,
// as when YAML takes a password that starts with * for an alias.
func withoutHidden(message, line, masked string) string {
	if line == masked {
		return message
	}
	for _, quote := range []string{`"`, "'"} {
		pieces := strings.Split(message, quote)
		for i := 1; i < len(pieces)-1; i += 2 {
			if quoted := strings.TrimFunc(pieces[i], unicode.IsPunct); strings.Contains(line, quoted) && !strings.Contains(masked, quoted) {
				pieces[i] = wire.Mask
			}
		}
		message = strings.Join(pieces, quote)
	}
	return message
}

// problemsOf returns those of a tool's file, less the ones that stand in another route or another card.
func (loaded *catalog) problemsOf(i int) []problem {
	own := loaded.tools[i].Source
	name := loaded.rows[i].File
	problems := loaded.problemsInFile(name)
	// A file that can no longer be read or parsed is served as it last was, so its routes' lines say nothing.
	isFault := func(p problem) bool { return !p.Warning }
	if file := loaded.sources[name]; slices.ContainsFunc(problems, isFault) && (file == nil || file.tree() == nil) {
		return problems
	}
	if own.Card.Extends != "" { // its values stand in several files, and so do their problems
		return append(problems, loaded.problemsInBases(own, name)...)
	}
	var others []*document.Node
	for j, tool := range loaded.tools {
		other := tool.Source
		switch {
		case j == i || loaded.rows[j].File != name:
		case other.Card == own.Card:
			others = append(others, other.Route.Node)
		default:
			others = append(others, other.Card.Node)
		}
	}
	return slices.DeleteFunc(problems, func(p problem) bool {
		holds := func(n *document.Node) bool { return n.At.Line <= p.Line && p.Line <= lastLine(n) }
		return !holds(own.Route.Node) && slices.ContainsFunc(others, holds)
	})
}

func (loaded *catalog) problemsInBases(tool *cards.Tool, file string) (found []problem) {
	type line struct {
		file   string
		number int
	}
	lines := map[line]bool{}
	var collect func(n *document.Node)
	collect = func(n *document.Node) {
		if n == tool.Card.Config.Node.Field("routes") {
			n = tool.Route.Node
		}
		lines[line{n.At.File, n.At.Line}] = true
		for _, child := range n.Children {
			collect(child)
		}
	}
	collect(tool.Card.Node)
	for _, p := range loaded.problems {
		if p.File != file && lines[line{p.filePath, p.Line}] {
			found = append(found, p)
		}
	}
	return found
}

func (loaded *catalog) problemsInFile(name string) []problem {
	return slices.DeleteFunc(slices.Clone(loaded.problems), func(p problem) bool { return p.File != name })
}

func lastLine(n *document.Node) int {
	if len(n.Children) == 0 {
		return n.At.Line
	}
	return max(n.At.Line, lastLine(n.Children[len(n.Children)-1]))
}
