package console

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/internal/console/cardtext"
)

// createRequest is a pasted text, or else the short form.
type createRequest struct {
	Pasted  string    `json:"pasted"`
	BaseURL string    `json:"baseUrl"` // for a pasted document that names no server
	Form    shortForm `json:"form"`
	// Unsaved are the page's drafts: a new file avoids their names, and the only file goes on from its own.
	Unsaved []draftRequest `json:"unsaved"`
}

// create returns a draft that holds the new cards. It saves nothing.
func (c *Console) create(ctx context.Context, in createRequest) (draft, error) {
	made, err := c.newCards(ctx, in)
	if err != nil {
		return draft{}, err
	}
	added, err := cards.Marshal(made.Cards...)
	if err != nil {
		return draft{}, err
	}
	home, err := c.homeFor(made.Cards[0], in.Unsaved)
	if err != nil {
		return draft{}, err
	}
	text, err := c.unmask(home)
	if err != nil {
		return draft{}, err
	}
	text, err = cardtext.Append(home.File, text, string(added))
	if err != nil {
		return draft{}, err
	}
	d, err := c.draftOf(home.File, home.Version, text)
	d.Notes = made.Notes
	return d, err
}

func (c *Console) newCards(ctx context.Context, in createRequest) (Imported, error) {
	if strings.TrimSpace(in.Pasted) == "" {
		return c.importForm(ctx, in.Form)
	}
	return c.options.Import(ctx, []byte(in.Pasted), ImportOptions{BaseURL: strings.TrimSpace(in.BaseURL)})
}

// homeFor returns a new file for a card, or PATH itself when that is a file.
func (c *Console) homeFor(card *cards.Card, unsaved []draftRequest) (draftRequest, error) {
	draftAt := func(name string) int {
		return slices.IndexFunc(unsaved, func(d draftRequest) bool { return d.File == name })
	}
	if c.files.single {
		name := c.files.nameOf(c.files.path)
		if i := draftAt(name); i >= 0 {
			return unsaved[i], nil
		}
		file, err := c.files.read(name)
		if err != nil {
			return draftRequest{}, err
		}
		return draftRequest{File: name, Version: file.version, Text: file.masked}, nil
	}
	stem := cmp.Or(strings.ReplaceAll(cards.ToolName(card.Name), "_", "-"), "card")
	name := stem + ".yaml"
	for n := 2; ; n++ {
		file, err := c.files.read(name)
		if err != nil {
			return draftRequest{}, err
		}
		if file.version == "" && draftAt(name) < 0 {
			return draftRequest{File: name}, nil
		}
		name = fmt.Sprintf("%s-%d.yaml", stem, n)
	}
}
