package console

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"strings"

	"github.com/hookcard/hookcard/cards"
)

// shortForm describes one request.
type shortForm struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	WhenToUse   string `json:"whenToUse"`
	Method      string `json:"method"`
	URL         string `json:"url"`
	Body        string `json:"body"`
	Auth        string `json:"auth"`
	KeyHeader   string `json:"keyHeader"`
	// OptionalQuery lets the model leave out the URL's query entries, as filters are.
	OptionalQuery bool `json:"optionalQuery"`
}

// importForm has the curl importer make the card, so that both ways in read a URL, a body and a credential alike.
func (c *Console) importForm(ctx context.Context, form shortForm) (Imported, error) {
	if strings.TrimSpace(form.URL) == "" {
		return Imported{}, errors.New("the URL is missing; write one such as https://api.example.com/orders/{{order_id}}")
	}
	made, err := c.options.Import(ctx, []byte(form.curl()), ImportOptions{Name: form.Name})
	if err != nil {
		return Imported{}, err
	}
	card := made.Cards[0]
	card.Name = cmp.Or(form.Name, card.Name)
	route := &card.Config.Routes[0]
	route.Name = cmp.Or(form.Name, route.Name)
	route.Description = form.Description
	route.WhenToUse = form.WhenToUse
	for i := range route.Parameters {
		if p := &route.Parameters[i]; form.OptionalQuery && p.In == cards.InQuery && !p.IsFixed() {
			p.Required = new(false)
		}
	}
	return made, nil
}

func (form shortForm) curl() string {
	command := shellCommand("curl", "-X", cmp.Or(form.Method, http.MethodGet), "--url", strings.TrimSpace(form.URL))
	if body := strings.TrimSpace(form.Body); body != "" {
		command += " " + shellCommand("--data-raw", body)
	}
	variable := func(role string) string { return "${CARD_" + strings.ToUpper(cards.ToolName(form.Name+" "+role)) + "}" }
	switch form.Auth {
	case cards.AuthBearer:
		command += ` --oauth2-bearer "` + variable("token") + `"`
	case cards.AuthAPIKey:
		command += " -H " + shellCommand(form.KeyHeader+": ") + `"` + variable("api key") + `"`
	case cards.AuthBasic:
		command += ` -u "` + variable("user") + ":" + variable("password") + `"`
	}
	return command
}
