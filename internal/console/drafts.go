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
	Path  []string `json:"path"`
	Value string   `json:"json"` // as text, so that the page keeps the digits of numbers
	After []string `json:"after"`
}

type draft struct {
	File    string `json:"file"`
	Version string `json:"version"`
	Text    string `json:"text"` // masked
	outline
	Problems []problem `json:"problems"`
	// Conflict says that nothing was saved, and that this is what the disk holds.
	Conflict bool     `json:"conflict"`
	Notes    []string `json:"notes"`
}

func (draft) preMasked() {}

func (c *Console) newDraft(name, version string, file *source, problems []problem) (draft, error) {
	d := draft{File: name, Version: version, Text: file.masked, Problems: problems}
	root := file.tree()
	switch {
	case root == nil:
		return d, nil
	case extendsAny(root): // its base may have changed, so this outline is not cached
		err := c.files.withMasker(name, func(masker *cardtext.Masker) error {
			root = mergedTree(c.files.pathOf(name), file.masked, func(base string) string {
				masked, _ := masker.Mask(base)
				return masked
			})
			return nil
		})
		if err != nil {
			return draft{}, err
		}
		d.Cards = cardsIn(root, nil)
	default:
		d.outline = file.outline()
	}
	addPaths(d.Problems, root)
	return d, nil
}

func (c *Console) open(_ context.Context, in draftRequest) (draft, error) {
	file, err := c.files.read(in.File)
	if err != nil {
		return draft{}, err
	}
	return c.newDraft(in.File, file.version, file, c.catalog().problemsInFile(in.File))
}

// check returns the problems of a text that is being typed.
func (c *Console) check(_ context.Context, in draftRequest) ([]problem, error) {
	text, err := c.unmask(in)
	if damaged, ok := errors.AsType[document.Problem](err); ok {
		return []problem{{File: in.File, Line: damaged.Line, Column: damaged.Column, Message: damaged.Message}}, nil
	}
	if err != nil {
		return nil, err
	}
	return c.problemsIn(in.File, newSource(text, in.Text, nil)), nil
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
	var notes []string
	if err == nil && in.Edit != nil {
		text, notes, err = c.apply(in, text)
	}
	if err != nil {
		return draft{}, err
	}
	edited, err := c.draftOf(in.File, in.Version, text)
	edited.Notes = notes
	return edited, err
}

// apply makes the request's edit in its unmasked text.
func (c *Console) apply(in draftRequest, text string) (edited string, notes []string, err error) {
	values, err := document.ParseJSON("the value", []byte(in.Edit.Value))
	if err != nil {
		return "", nil, err
	}
	if len(values) == 0 && strings.TrimSpace(in.Edit.Value) != "" { // parsing skips a null, as it does an empty document
		values = append(values, &document.Node{Kind: document.Null})
	}
	edit := cardtext.Edit{Path: in.Edit.Path, After: in.Edit.After}
	if len(values) > 0 {
		edit.Value = values[0]
	}
	err = c.files.withMasker(in.File, func(masker *cardtext.Masker) (err error) {
		inherited := baseSecrets{masker: masker, file: in.File, own: in.Text, variables: map[string]string{}}
		edit, err = asOverride(c.files.pathOf(in.File), text, edit, inherited.mask)
		if err != nil {
			return err
		}
		if edit.Value != nil {
			inherited.leaveOut(edit.Value, "")
			notes = inherited.notes
			if err := masker.RestoreValue(edit.Value); err != nil {
				return err
			}
		}
		edited, err = cardtext.Apply(in.File, text, edit)
		if err != nil {
			return err
		}
		return masker.CheckPlaces(in.Text+in.Edit.Value+strings.Join(in.Edit.Path, " "), edited)
	})
	if misplaced, ok := errors.AsType[document.Problem](err); ok {
		return "", nil, errors.New(misplaced.Message) // the form has no lines
	}
	return edited, notes, err
}

func (c *Console) draftOf(name, version, text string) (draft, error) {
	var file *source
	err := c.files.withMasker(name, func(masker *cardtext.Masker) error {
		masked, secrets := masker.Mask(text)
		file = newSource(text, masked, secrets)
		return nil
	})
	if err != nil {
		return draft{}, err
	}
	return c.newDraft(name, version, file, c.problemsIn(name, file))
}

// save refuses only a text that does not parse. Any other fault withholds no more than its route or card.
func (c *Console) save(ctx context.Context, in draftRequest) (draft, error) {
	err := c.write(in)
	conflict := errors.Is(err, errChanged)
	if err != nil && !conflict {
		return draft{}, fmt.Errorf("not saved: %w", err)
	}
	c.options.Runner.Reload()
	saved, err := c.open(ctx, in)
	saved.Conflict = conflict
	return saved, err
}

func (c *Console) write(in draftRequest) error {
	text, err := c.unmask(in)
	if err != nil {
		return err
	}
	_, err = document.Parse(in.File, []byte(text))
	if syntax, ok := errors.AsType[document.Problem](err); ok { // its message may quote a credential
		return fmt.Errorf("the text does not parse; fix the fault on line %d first", syntax.Line)
	}
	if err != nil {
		return err
	}
	return c.files.write(in.File, in.Version, strings.ReplaceAll(text, "\r\n", "\n"))
}

// versions are the masked texts of a file that changed on disk while it was being edited.
type versions struct {
	Base string `json:"base"`
	Mine string `json:"mine"`
	Disk string `json:"disk"`
}

type comparison struct {
	// Mine and Disk are unified diffs from the base: all that is lost by choosing the other.
	Mine string `json:"mine"`
	Disk string `json:"disk"`
	// Merged has the changes of both. It is "" when they clash.
	Merged string `json:"merged"`
}

func (comparison) preMasked() {}

func compare(_ context.Context, in versions) (comparison, error) {
	merged, _ := cardtext.Merge(in.Base, in.Mine, in.Disk)
	if _, err := document.Parse("", []byte(merged)); err != nil {
		merged = ""
	}
	return comparison{Mine: cardtext.Diff(in.Base, in.Mine), Disk: cardtext.Diff(in.Base, in.Disk), Merged: merged}, nil
}
