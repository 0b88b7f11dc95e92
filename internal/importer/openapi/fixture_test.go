package openapi_test

import (
	"context"
	"fmt"
	"strings"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/internal/importer"
)

// tester is what testing.T and rapid.T share.
type tester interface {
	Helper()
	Fatal(args ...any)
	Context() context.Context
}

// source returns a document with these paths, followed by any further top-level lines.
func source(paths string, more ...string) string {
	return "openapi: 3.1.0\ninfo: {title: Shop}\nservers: [{url: 'https://api.example.com'}]\npaths: {" + paths + "}\n" + strings.Join(more, "\n")
}

func imported(t tester, paths string, more ...string) *importer.Result {
	t.Helper()
	result, err := importer.Import(t.Context(), []byte(source(paths, more...)), importer.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func firstRoute(result *importer.Result) *cards.Route { return &result.Cards[0].Config.Routes[0] }

// inputSchema returns what the first tool publishes.
func inputSchema(result *importer.Result) string {
	return string(cards.NewTool(result.Cards[0], firstRoute(result)).InputSchema(func(string) bool { return false }))
}

// reading returns GET /orders with these parameters and this reply.
func reading(parameters, reply string) string {
	return "/orders: {get: {parameters: [" + parameters + "], responses: {200: {content: {application/json: {schema: " + reply + "}}}}}}"
}

func posting(schema string) string {
	return "/orders: {post: {requestBody: {content: {application/json: {schema: " + schema + "}}}}}"
}

// repeat returns n texts made from a format and their index, separated by commas.
func repeat(n int, format string) string {
	parts := make([]string, n)
	for i := range parts {
		parts[i] = fmt.Sprintf(format, i)
	}
	return strings.Join(parts, ", ")
}

// compact returns a card's value as JSON without its quotes, or "" for nil.
func compact[T any](value *T) string {
	if value == nil {
		return ""
	}
	return strings.NewReplacer(`\"`, `'`, `"`, "").Replace(document.Encode(value).String())
}
