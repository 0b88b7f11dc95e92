package console

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/cards/template"
	"github.com/hookcard/hookcard/internal/console/cardtext"
)

// createRequest is a pasted text, or else the short form.
type createRequest struct {
	Pasted  string `json:"pasted"`
	BaseURL string `json:"baseUrl"` // for a pasted document that names no server

	Name        string `json:"name"`
	Description string `json:"description"`
	WhenToUse   string `json:"whenToUse"`
	Method      string `json:"method"`
	URL         string `json:"url"`
	Body        string `json:"body"`
	Auth        string `json:"auth"`
	KeyHeader   string `json:"keyHeader"`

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
	if text, err = cardtext.Append(home.File, text, string(added)); err != nil {
		return draft{}, err
	}
	d, err := c.draftOf(home.File, home.Version, text)
	d.Notes = made.Notes
	return d, err
}

func (c *Console) newCards(ctx context.Context, in createRequest) (Imported, error) {
	if strings.TrimSpace(in.Pasted) != "" {
		return c.options.Import(ctx, []byte(in.Pasted), strings.TrimSpace(in.BaseURL))
	}
	card, err := in.card()
	return Imported{Cards: []*cards.Card{card}}, err
}

// homeFor returns a new file for a card, or PATH itself when that is a file.
func (c *Console) homeFor(card *cards.Card, unsaved []draftRequest) (draftRequest, error) {
	drafts := map[string]draftRequest{}
	for _, d := range unsaved {
		drafts[d.File] = d
	}
	stem := cmp.Or(strings.ReplaceAll(cards.ToolName(card.Name), "_", "-"), "card")
	for name, n := stem+".yaml", 2; ; name, n = fmt.Sprintf("%s-%d.yaml", stem, n), n+1 {
		if c.files.single {
			name = c.files.nameOf(c.files.path)
		}
		file, err := c.files.read(name)
		switch d, isDraft := drafts[name]; {
		case c.files.single && isDraft:
			return d, nil
		case err != nil:
			return draftRequest{}, err
		case c.files.single, !isDraft && file.version == "":
			return draftRequest{File: name, Version: file.version, Text: file.masked}, nil
		}
	}
}

// withDoubleBraces makes a placeholder of each {name}, which is how most API references write one.
func withDoubleBraces(path string) string {
	return regexp.MustCompile(`\$?\{+[\w.-]+\}`).ReplaceAllStringFunc(path, func(braced string) string {
		if !template.IsName(braced[1 : len(braced)-1]) { // it is {{name}} or ${NAME} already
			return braced
		}
		return "{" + braced + "}"
	})
}

func (in createRequest) card() (*cards.Card, error) {
	scheme, rest, hasScheme := strings.Cut(strings.TrimSpace(in.URL), "://")
	if !hasScheme {
		scheme, rest = "https", scheme
	}
	rest, _, _ = strings.Cut(rest, "#") // a browser's address may have one, which is never sent
	host := rest[:strings.IndexAny(rest+"/", "/?")]
	if host == "" {
		return nil, errors.New("the URL has no host; write one such as https://api.example.com/orders/{{order_id}}")
	}
	route := cards.Route{Name: in.Name, Description: in.Description, WhenToUse: in.WhenToUse, Method: in.Method, Path: withDoubleBraces(rest[len(host):])}
	if strings.TrimSpace(in.Body) != "" {
		route.BodyTemplate = document.Text(strings.TrimSpace(in.Body))
	}
	parts, err := template.Parse(route.Path + " " + in.Body)
	if err != nil {
		return nil, err
	}
	for _, part := range parts {
		if part.Kind == template.Placeholder && route.Parameter(part.Text) == nil {
			route.Parameters = append(route.Parameters, cards.Parameter{Name: part.Text})
		}
	}
	card := &cards.Card{Name: in.Name, Config: cards.Config{BaseURL: scheme + "://" + host, Routes: []cards.Route{route}}}
	variable := func(suffix string) string { return "${CARD_" + strings.ToUpper(cards.ToolName(in.Name)) + suffix + "}" }
	switch in.Auth {
	case cards.AuthBearer:
		card.Config.Auth = cards.Auth{Type: in.Auth, Token: variable("_TOKEN")}
	case cards.AuthAPIKey:
		card.Config.Auth = cards.Auth{Type: in.Auth, APIKey: variable("_API_KEY"), APIKeyName: in.KeyHeader}
	case cards.AuthBasic:
		card.Config.Auth = cards.Auth{Type: in.Auth, Username: variable("_USER"), Password: variable("_PASSWORD")}
	}
	return card, nil
}
