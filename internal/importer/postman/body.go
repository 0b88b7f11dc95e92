package postman

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/tidwall/pretty"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/cards/lazyregexp"
	"github.com/hookcard/hookcard/internal/importer/draft"
	"github.com/hookcard/hookcard/internal/importer/tree"
)

func (c *converter) addBody() error {
	body := c.request.Member("body")
	mode := tree.Text(body, "mode")
	content := body.Member(mode)
	// Postman keeps the body that a request had before it became a GET, and does not send it.
	isPruned := c.Method == http.MethodGet && c.item.behaviour("disableBodyPruning") != "true"
	switch {
	case mode == "" && !isEmpty(cmp.Or(body.Member("raw"), body.Member("urlencoded"), body.Member("formdata"))):
		return errors.New(`its body has no "mode"; add one, such as "raw"`)
	case mode == "" || isPruned || isDisabled(body):
		c.SetBody("")
	case mode == "file":
		c.SetFileBody(tree.Text(content, "src"))
	case mode == "raw":
		return c.addRawBody(content.String(), tree.Text(body.Member("options").Member("raw"), "language"))
	case mode == "urlencoded":
		return c.addForm(draft.Form, content)
	case mode == "formdata":
		return c.addForm(draft.Multipart, content)
	case mode == "graphql":
		return c.addGraphQL(content)
	default:
		return fmt.Errorf("its body has the mode %q, and the format has raw, urlencoded, formdata, file and graphql", mode)
	}
	return nil
}

func (c *converter) addRawBody(data, language string) error {
	if c.ContentType == "" && language == "" && draft.LooksLikeJSON(data) && !strings.HasPrefix(strings.TrimSpace(data), "{{") {
		c.Note("its body is sent as JSON, although Postman would have labelled it text")
		c.ContentType = draft.JSON
	}
	c.ContentType = cmp.Or(c.ContentType, contentTypeOf(language))
	if draft.IsJSON(c.ContentType) {
		data = withoutComments(data)
	}
	if err := c.SetRawBody(data); err != nil {
		return fmt.Errorf("its body cannot be read: %w", err)
	}
	return nil
}

// contentTypeOf returns the type that Postman gives a raw body without a Content-Type header.
func contentTypeOf(language string) string {
	switch language {
	case "json", "xml", "javascript":
		return "application/" + language
	case "html":
		return "text/html"
	}
	return "text/plain"
}

// withoutComments blanks out the comments that Postman allows in JSON, and commas before a closing bracket.
func withoutComments(data string) string { return string(pretty.Spec([]byte(data))) }

func (c *converter) addForm(mediaType string, content *document.Node) error {
	entries := c.entriesOf(content, cards.InBody)
	if content.IsScalar() {
		entries = draft.SplitQuery(content.Text)
	}
	if len(entries) == 0 {
		c.SetBody("")
		return nil
	}
	return c.SetForm(mediaType, entries)
}

var changingOperation = lazyregexp.New(`\bmutation\b|\{\{`)

func (c *converter) addGraphQL(content *document.Node) error {
	query := tree.Text(content, "query")
	if strings.TrimSpace(query) == "" {
		return errors.New("its GraphQL body has no query")
	}
	if !changingOperation().MatchString(query) { // a POST, but one that only reads
		c.ReadOnly = new(true)
	}
	if !draft.IsJSON(c.ContentType) {
		c.ContentType = draft.JSON
	}
	return c.SetGraphQL(query, tree.Text(content, "operationName"), withoutComments(content.Member("variables").String()))
}
