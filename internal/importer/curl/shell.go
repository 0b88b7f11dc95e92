package curl

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/internal/importer/draft"
)

const (
	maxBytes     = 1 << 20 // more than a shell accepts as one argument
	maxArguments = 2000
)

// word is an argument of a command, as marked text.
type word struct {
	text string
	at   document.Position
}

// commands returns the curl commands of a script. Nothing in it is run, and no file or variable is read.
func commands(file, script string) ([]*syntax.Stmt, error) {
	start := document.Position{File: file, Line: 1, Column: 1}
	if len(script) > maxBytes {
		return nil, document.Problem{Position: start, Message: fmt.Sprintf("the command is over the limit of %d MiB; shorten its data", maxBytes>>20)}
	}
	parsed, err := syntax.NewParser().Parse(strings.NewReader(asBash(script)), file)
	if failure, ok := errors.AsType[syntax.ParseError](err); ok {
		return nil, document.Problem{Position: position(file, failure.Pos), Message: "not a shell command: " + failure.Text + "; check its quotes, and put any <placeholder> in quotes"}
	} else if err != nil {
		return nil, document.Problem{Position: start, Message: "not a shell command: " + err.Error()}
	}
	var found []*syntax.Stmt
	syntax.Walk(parsed, func(node syntax.Node) bool {
		statement, ok := node.(*syntax.Stmt)
		switch {
		case !ok:
			_, isWord := node.(*syntax.Word) // a curl in $(…) only fetches a value for another command
			return !isWord
		case curlArguments(statement) != nil:
			found = append(found, statement)
			return false
		case err == nil && len(found) > 0 && isStrayOption(statement):
			err = document.Problem{Position: position(file, statement.Pos()), Message: `this line is not part of the command above it; end the line before with \`}
		}
		return true
	})
	return found, err
}

func curlArguments(statement *syntax.Stmt) []*syntax.Word {
	call, ok := statement.Cmd.(*syntax.CallExpr)
	if !ok {
		return nil
	}
	for i, argument := range call.Args {
		if strings.TrimSuffix(path.Base(argument.Lit()), ".exe") == "curl" {
			return call.Args[i+1:]
		}
		if argument.Lit() != "sudo" {
			break
		}
	}
	return nil
}

func isStrayOption(statement *syntax.Stmt) bool {
	call, ok := statement.Cmd.(*syntax.CallExpr)
	return ok && len(call.Args) > 0 && strings.HasPrefix(leadingText(call.Args[0]), "-")
}

func leadingText(w *syntax.Word) string {
	if literal, ok := w.Parts[0].(*syntax.Lit); ok {
		return literal.Value
	}
	return ""
}

func position(file string, at syntax.Pos) document.Position {
	return document.Position{File: file, Line: max(int(at.Line()), 1), Column: max(int(at.Col()), 1)}
}

// shell turns the words of one command into marked text.
type shell struct {
	file      string
	route     *draft.Route
	isWindows bool // the command is for PowerShell or cmd
}

// arguments returns what curl would be given, and its standard input if that is in the command.
func (s *shell) arguments(statement *syntax.Stmt) (words []word, stdin *word, err error) {
	if statement.Background {
		return nil, nil, document.Problem{Position: position(s.file, statement.Semicolon), Message: "the shell ends the command at this &; put the URL or the data in quotes"}
	}
	for i, argument := range curlArguments(statement) {
		if i == maxArguments {
			return nil, nil, document.Problem{Position: position(s.file, argument.Pos()), Message: fmt.Sprintf("the command is over the limit of %d arguments; shorten it", maxArguments)}
		}
		w, err := s.word(argument, expand.Literal)
		if err != nil {
			return nil, nil, err
		}
		words = append(words, w)
	}
	for _, redirect := range statement.Redirs {
		var input word
		switch redirect.Op {
		case syntax.Hdoc, syntax.DashHdoc:
			input, err = s.hereDocument(redirect)
		case syntax.WordHdoc:
			input, err = s.word(redirect.Word, expand.Literal)
		case syntax.RdrIn:
			if !slices.ContainsFunc(words, func(w word) bool { return strings.HasSuffix(w.text, "@-") }) {
				err = document.Problem{Position: position(s.file, redirect.OpPos), Message: "the shell reads < as a redirection; put the <placeholder> in quotes"}
			}
		}
		if err != nil {
			return nil, nil, err
		}
		if input.text != "" {
			stdin = &input
		}
	}
	return words, stdin, nil
}

func (s *shell) hereDocument(redirect *syntax.Redirect) (word, error) {
	if redirect.Hdoc == nil || len(redirect.Hdoc.Parts) == 0 {
		return word{}, nil
	}
	if delimiter := redirect.Word.Lit(); delimiter == "" || strings.Contains(delimiter, `\`) { // quoted, so nothing is expanded
		return word{redirect.Hdoc.Lit(), position(s.file, redirect.Hdoc.Pos())}, nil
	}
	return s.word(redirect.Hdoc, expand.Document)
}

func (s *shell) word(w *syntax.Word, unquote func(*expand.Config, *syntax.Word) (string, error)) (word, error) {
	at := position(s.file, w.Pos())
	parts, err := s.markExpansions(s.withWindowsQuotes(w.Parts))
	if err != nil {
		return word{}, err
	}
	// An empty first part keeps ~ from being looked up as a home folder.
	text, err := unquote(nil, &syntax.Word{Parts: append([]syntax.WordPart{&syntax.SglQuoted{}}, parts...)})
	if err != nil {
		return word{}, document.Problem{Position: at, Message: "the shell cannot read this: " + err.Error()}
	}
	if strings.IndexAny(text, "“”‘’–—") == 0 && leadingText(w) != "" {
		return word{}, document.Problem{Position: at, Message: `a typographic quote or dash, which the shell takes for a letter; write ', " or - in its place`}
	}
	return word{strings.ToValidUTF8(text, "\uFFFD"), at}, nil
}

// markExpansions returns parts with a mark in place of each $NAME and $(command).
func (s *shell) markExpansions(parts []syntax.WordPart) ([]syntax.WordPart, error) {
	parts = slices.Clone(parts)
	for i, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit, *syntax.SglQuoted:
		case *syntax.DblQuoted:
			inner, err := s.markExpansions(part.Parts)
			if err != nil {
				return nil, err
			}
			parts[i] = &syntax.DblQuoted{Parts: inner}
		case *syntax.ParamExp:
			if part.Param == nil || !syntax.ValidName(part.Param.Value) || part.Length || part.Excl || part.Index != nil || part.Slice != nil || part.Repl != nil {
				return nil, s.unreadable(part)
			}
			parts[i] = &syntax.Lit{Value: s.route.Environment(part.Param.Value, "as in the command")}
		case *syntax.CmdSubst:
			parts[i] = &syntax.Lit{Value: s.route.Own("token", part.Pos().String(), fmt.Sprintf("what the $(…) on line %d prints", part.Pos().Line()))}
		default:
			return nil, s.unreadable(part)
		}
	}
	return parts, nil
}

func (s *shell) unreadable(part syntax.WordPart) error {
	return document.Problem{Position: position(s.file, part.Pos()), Message: "only the shell can work this out; write the value or a plain $NAME, or put it in single quotes if it is text"}
}
