package cardtest

import (
	"bytes"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/exec/wire"
)

type comparison struct {
	test   *cards.Test
	report *document.Report
}

// request accepts what is really sent or what is shown of it, and reports only what is shown.
func (c comparison) request(sent, shown *wire.Request) {
	if sent == nil {
		for _, field := range []string{"method", "path", "query", "headers", "body"} {
			if expectation := c.test.Expect.Node.Field(field); expectation != nil {
				c.report.Fault(expectation.At, "%s: no request was made", field)
			}
		}
		return
	}
	expect := &c.test.Expect
	check := func(at document.Position, what, want string, part func(*wire.Request) string) {
		if want != "" && want != part(sent) && want != part(shown) {
			c.report.Fault(at, "%s: want %s, got %s", what, want, orNothing(part(shown)))
		}
	}
	check(expect.At("method"), "method", expect.Method, func(r *wire.Request) string { return r.Method })
	check(expect.At("path"), "path", expect.Path, func(r *wire.Request) string { return r.URL.EscapedPath() })
	for _, pair := range grouped(expect.Query) {
		check(pair.At, "query "+pair.Key, pair.Value, func(r *wire.Request) string { return strings.Join(r.URL.Query()[pair.Key], ", ") })
	}
	for _, pair := range grouped(expect.Headers) {
		check(pair.At, "header "+pair.Key, pair.Value, func(r *wire.Request) string { return strings.Join(r.Header.Values(pair.Key), ", ") })
	}
	if want := expect.Body; want != nil && !hasBody(sent, want) && !hasBody(shown, want) {
		c.report.Fault(want.At, "body: want %s, got %.1000s", want, orNothing(string(shown.Body)))
	}
}

// grouped joins the values of a name that is repeated.
func grouped(pairs document.Pairs) document.Pairs {
	var groups document.Pairs
	for _, pair := range pairs {
		if last := len(groups) - 1; last >= 0 && groups[last].Key == pair.Key {
			groups[last].Value += ", " + pair.Value
		} else {
			groups = append(groups, pair)
		}
	}
	return groups
}

func orNothing(text string) string {
	if text == "" {
		return "nothing"
	}
	return text
}

func hasBody(r *wire.Request, want *document.Node) bool {
	if want.String() == string(r.Body) {
		return true
	}
	if gjson.ValidBytes(r.Body) {
		return gjson.Valid(want.String()) && cards.Equal(gjson.Parse(want.String()), gjson.ParseBytes(r.Body))
	}
	form := formOf(r)
	return want.Kind == document.Map && len(form) == len(want.Children) && !slices.ContainsFunc(want.Children, func(field *document.Node) bool {
		values := field.Items()
		if values == nil {
			values = []*document.Node{field}
		}
		return !slices.EqualFunc(values, form[field.Key], func(want *document.Node, got string) bool { return want.String() == got })
	})
}

// formOf returns the fields of a form, URL-encoded or multipart, less its files.
func formOf(r *wire.Request) url.Values {
	parsed := http.Request{Method: http.MethodPost, URL: new(url.URL), Header: r.Header, Body: io.NopCloser(bytes.NewReader(r.Body))}
	_ = parsed.ParseMultipartForm(int64(len(r.Body))) // what is no form has no fields
	return parsed.PostForm
}

func (c comparison) result(result wire.Result) {
	expect := &c.test.Expect
	at := c.test.At("expect")
	switch {
	case result.IsError && !expect.IsError:
		c.report.Fault(at, "the call failed: %.500s", result.Text)
		return
	case !result.IsError && expect.IsError:
		c.report.Fault(expect.At("isError"), "isError: want an error, got %.500s", result.Text)
	}
	for _, want := range expect.ResultContains {
		if !bytes.Contains(result.Text, []byte(want)) {
			c.report.Fault(expect.At("resultContains"), "resultContains: want %s, got %.500s", want, result.Text)
		}
	}
}
