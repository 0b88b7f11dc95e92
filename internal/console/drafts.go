package console

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/internal/console/cardtext"
)

// draftRequest is a file as the page holds it. The console keeps no drafts, so a restart loses none.
type draftRequest struct {
	File    string       `json:"file"`
	Version string       `json:"version"` // of the file that the text was made from
	Text    string       `json:"text"`    // masked
	Edit    *editRequest `json:"edit"`
}

// editRequest is a [cardtext.Edit].
type editRequest struct {
	Path   []string `json:"path"`
	Value  string   `json:"json"` // as text, so that the page keeps the digits of numbers
	Rename string   `json:"rename"`
	After  []string `json:"after"`
}

type draft struct {
	File     string        `json:"file"`
	Version  string        `json:"version"`
	Text     string        `json:"text"` // masked
	Cards    []cardOutline `json:"cards"`
	Problems []problem     `json:"problems"`
	// Conflict says that nothing was saved, and that this is what the disk holds.
	Conflict bool     `json:"conflict"`
	Notes    []string `json:"notes"`
}

func (draft) preMasked() {}

func (c *Console) open(_ context.Context, in draftRequest) (draft, error) {
	file, err := c.files.read(in.File)
	if err != nil {
		return draft{}, err
	}
	return draft{File: in.File, Version: file.version, Text: file.masked, Cards: file.outline(), Problems: c.catalog().problemsInFile(in.File)}, nil
}

// check returns the problems of a text that is being typed.
func (c *Console) check(_ context.Context, in draftRequest) ([]problem, error) {
	text, err := c.unmask(in)
	if damaged, ok := errors.AsType[document.Problem](err); ok {
		return []problem{{File: in.File, Line: damaged.Line, Column: damaged.Column, Message: damaged.Message}}, nil
	} else if err != nil {
		return nil, err
	}
	return c.problemsIn(in.File, &source{text: text, masked: in.Text}), nil
}

func (c *Console) problemsIn(name string, file *source) []problem {
	found := c.options.Runner.CheckFile(c.files.pathOf(name), []byte(file.text))
	return c.describe(found, c.catalog().redactor.With(file.secrets...), map[string]*source{name: file})
}

func (c *Console) unmask(in draftRequest) (text string, err error) {
	err = c.files.withMasker(in.File, func(masker *cardtext.Masker) (err error) {
		text, err = masker.Restore(in.Text)
		return err
	})
	if damaged, ok := errors.AsType[document.Problem](err); ok && damaged.File == "" {
		damaged.File = in.File
		return "", damaged
	}
	return text, err
}

// edit makes one of the form's changes to a text. Without one, it only describes the text.
func (c *Console) edit(_ context.Context, in draftRequest) (draft, error) {
	text, err := c.unmask(in)
	if err == nil && in.Edit != nil {
		text, err = c.apply(in.File, text, in.Edit)
	}
	if err != nil {
		return draft{}, err
	}
	return c.draftOf(in.File, in.Version, text)
}

func (c *Console) apply(file, text string, in *editRequest) (string, error) {
	edit := cardtext.Edit{Path: in.Path, Rename: in.Rename, After: in.After}
	values, err := document.ParseJSON("the value", []byte(in.Value))
	if len(values) > 0 {
		edit.Value = values[0]
		err = c.files.withMasker(file, func(masker *cardtext.Masker) error { return masker.RestoreValue(edit.Value) })
	}
	if err != nil {
		return "", err
	}
	return cardtext.Apply(file, text, edit)
}

func (c *Console) draftOf(name, version, text string) (draft, error) {
	file := &source{text: text}
	err := c.files.withMasker(name, func(masker *cardtext.Masker) error {
		file.masked, file.secrets = masker.Mask(text)
		return nil
	})
	if err != nil {
		return draft{}, err
	}
	return draft{File: name, Version: version, Text: file.masked, Cards: outlineOf(file.masked), Problems: c.problemsIn(name, file)}, nil
}

// save refuses only a text that does not parse. Any other fault withholds no more than its route or card.
func (c *Console) save(ctx context.Context, in draftRequest) (draft, error) {
	text, err := c.unmask(in)
	if err == nil {
		_, err = document.Parse(in.File, []byte(text))
		if syntax, ok := errors.AsType[document.Problem](err); ok { // its message may quote a credential
			err = fmt.Errorf("the text does not parse; mend the fault on line %d first", syntax.Line)
		}
	}
	if err == nil {
		err = c.files.write(in.File, in.Version, strings.ReplaceAll(text, "\r\n", "\n"))
	}
	conflict := errors.Is(err, errChanged)
	if err != nil && !conflict {
		return draft{}, fmt.Errorf("not saved: %w", err)
	}
	c.options.Runner.Reload()
	saved, err := c.open(ctx, in)
	saved.Conflict = conflict
	return saved, err
}
