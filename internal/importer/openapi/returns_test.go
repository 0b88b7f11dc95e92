package openapi_test

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/hookcard/hookcard/internal/property"
)

func TestReturns(t *testing.T) {
	const user = "{properties: {avatar_url: {}, id: {}, login: {}}}"
	for name, c := range map[string]struct{ reply, want string }{
		"what identifies comes first": {
			"{properties: {url: {}, locked: {type: boolean}, created_at: {}, comments: {type: integer}, user: " + user + ", state: {}, title: {}, id: {}}}",
			"{id, title, state, user{login,…}, comments, created_at, locked, url}",
		},
		"lists":                {"{items: {properties: {id: {}, tags: {items: {type: string}}, lines: {items: {properties: {qty: {}, sku: {}}}}}}}", "[{id, tags[], lines[{sku,…}]}]"},
		"an envelope's list":   {"{properties: {next_cursor: {}, data: {items: " + user + "}}}", "{data[{id, login, avatar_url}], next_cursor}"},
		"an envelope's object": {"{properties: {ok: {type: boolean}, result: " + user + "}}", "{result{id, login, avatar_url}, ok}"},
		"a nameless object":    {"{properties: {id: {}, price: {properties: {amount: {}, currency: {}}}}}", "{id, price{amount,currency}}"},
		"a map":                {"{additionalProperties: " + user + "}", "{*{id, login, avatar_url}}"},
		"variants":             {"{oneOf: [{properties: {id: {}, iban: {}}}, {properties: {id: {}, last4: {}}}]}", "{id, iban, last4}"},
		"read and write only":  {"{properties: {id: {readOnly: true}, password: {writeOnly: true}}}", "{id}"},
		"odd names":            {"{properties: {'a, b': {}, '@type': {}}}", `{@type, "a, b"}`},
		"recursion":            {"{$ref: '#/node'}", "{name, children[{name,…}]}"},
		"only an example":      {"{example: [{name: a, owner: {login: b, id: 1}}]}", "[{name, owner{login,…}}]"},
		"scalars":              {"{items: {type: string}}", "[string]"},
		"any object":           {"{type: object}", ""},
		"a file":               {"{type: string, format: binary}", ""},
		"a broken reference":   {"{$ref: '#/gone'}", ""},
	} {
		result := imported(t, reading("", c.reply), "node: {properties: {children: {items: {$ref: '#/node'}}, name: {}}}")
		if got := firstRoute(result).Returns; got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestAWriteReturnsItsFirstSuccess(t *testing.T) {
	const responses = "{400: {schema: {properties: {error: {}}}}, 204: {}, 201: {schema: {properties: {id: {}}}}}"
	if got := firstRoute(imported(t, "/orders: {post: {responses: "+responses+"}}")).Returns; got != "{id}" {
		t.Errorf("got %s", got)
	}
}

func TestALongShapeLosesItsLeastTellingMembers(t *testing.T) {
	got := firstRoute(imported(t, reading("", "{properties: {"+repeat(200, "detail%d: {}")+", status: {}, id: {}}}"))).Returns
	if !strings.HasPrefix(got, "{id, status, detail0, ") || !strings.HasSuffix(got, ", …}") {
		t.Errorf("got %s", got)
	}
}

func drawSchema(t *rapid.T, depth int) string {
	names := []string{"id", "name", "data", "items", "meta", "next", "total", "state", "a_rather_long_name_of_a_member", strings.Repeat("x", 150)}
	switch kind := rapid.IntRange(0, 5).Draw(t, "kind"); {
	case depth == 0 || kind == 0:
		return rapid.SampledFrom([]string{"{}", "{type: string}", "{type: integer}", "{$ref: '#/root'}"}).Draw(t, "leaf")
	case kind == 1:
		return "{items: " + drawSchema(t, depth-1) + "}"
	case kind == 2:
		return fmt.Sprintf("{oneOf: [%s, %s]}", drawSchema(t, depth-1), drawSchema(t, depth-1))
	}
	var members []string
	for _, name := range rapid.SliceOfDistinct(rapid.SampledFrom(names), rapid.ID).Draw(t, "names") {
		members = append(members, name+": "+drawSchema(t, depth-1))
	}
	return "{properties: {" + strings.Join(members, ", ") + "}}"
}

func TestAnyShapeIsShortAndBalanced(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		got := firstRoute(imported(t, reading("", "{$ref: '#/root'}"), "root: "+drawSchema(t, 4))).Returns
		if len(got) > 420 || strings.Count(got, "{") != strings.Count(got, "}") || strings.Count(got, "[") != strings.Count(got, "]") {
			t.Fatalf("got %d bytes: %s", len(got), got)
		}
	})
}
