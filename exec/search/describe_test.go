package search

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/internal/property"
)

func TestSignature(t *testing.T) {
	for parameter, want := range map[string]string{
		`type: string`:                     `a`,
		`type: boolean, required: false`:   `a?: bool`,
		`type: any`:                        `a: any`,
		`type: object`:                     `a: object`,
		`validValues: ["x|y", in use, ok]`: `a: "x|y"|"in use"|ok`,
		`type: array, validValues: [x, y]`: `a: [x|y]`,

		`type: array, schema: {items: {type: string}}`:                 `a: [string]`,
		`type: any, schema: {anyOf: [{type: integer}, {const: all}]}`:  `a: int|all`,
		`type: object, schema: {properties: {"b\nc": {type: number}}}`: `a: {b c?: number}`,
	} {
		tool := catalogOf(t, "\n- {name: t, method: POST, parameters: [{name: a, "+parameter+"}]}").tools[0]
		if got := Signature(tool); got != "t("+want+")" {
			t.Errorf("%s gave %s, want t(%s)", parameter, got, want)
		}
	}
}

func TestManyOptionalsAreCutAndThoseAskedForStay(t *testing.T) {
	var filters strings.Builder
	for i := range 60 {
		fmt.Fprintf(&filters, "{name: filter%d, required: false}, ", i)
	}
	catalog := catalogOf(t, "\n- {name: list_devices, parameters: ["+filters.String()+"{name: rack, required: false}, {name: site}]}")
	if got := catalog.Search("devices in a rack", 0); !strings.HasSuffix(got, ", rack?, site, …) [read]") || length(got) > 250 {
		t.Errorf("got %s", got)
	}
	if got := catalog.Search("list_devices", 0); !strings.HasSuffix(got, "filter59?, rack?, site) [read]") {
		t.Errorf("in full, got %s", got)
	}
}

func TestSentences(t *testing.T) {
	for text, want := range map[string][]string{
		"One. Two!\nThree":         {"One.", "Two!", "Three"},
		"A code, e.g. EUR. Or not": {"A code, e.g. EUR.", "Or not"},
		"See v1.2 or a.Name":       {"See v1.2 or a.Name"},
		"Wrapped\nLine\n\nNext":    {"Wrapped\nLine", "Next"},
		"查询。天气":                    {"查询。", "天气"},
		" \n":                      nil,
	} {
		if got := slices.Collect(sentences(text)); !slices.Equal(got, want) {
			t.Errorf("%q gave %q, want %q", text, got, want)
		}
	}
}

func TestCutShape(t *testing.T) {
	const order = "[{id, html_url, title, buyer{login, email, address{city, street}}, created_at, updated_at, weight}]"
	for _, c := range []struct {
		shape string
		room  int
		want  string
	}{
		{order, 200, order},
		{order, 45, "[{id,title,buyer{login,…},weight,…}]"},
		{order, 22, "[{id,weight,…}]"},
		{"{data[{id, name, colour, created_at, updated_at}], next}", 42, "{data[{id,name,colour,…}],next}"},
		{"A list of orders, the newest first", 20, ""},
		{"{id, name, colour, created_at]", 20, ""},
		{"{id, name, colour} or nothing", 20, ""},
	} {
		got, ok := cutShape(c.shape, c.room, func(label string) bool { return label == "weight" })
		if got != c.want || ok != (c.want != "") {
			t.Errorf("%s in %d gave %s, want %s", c.shape, c.room, got, c.want)
		}
	}
}

func shapes(depth int) *rapid.Generator[string] {
	return rapid.Custom(func(t *rapid.T) string {
		var members []string
		for i := range rapid.IntRange(1, 6).Draw(t, "members") {
			member := fmt.Sprintf("%s%d", rapid.StringMatching(`[a-zé_]{1,12}`).Draw(t, "name"), i)
			if depth > 0 && rapid.Bool().Draw(t, "nested") {
				member += shapes(depth-1).Draw(t, "inner")
			}
			members = append(members, member)
		}
		return fmt.Sprintf(rapid.SampledFrom([]string{"{%s}", "[{%s}]"}).Draw(t, "brackets"), strings.Join(members, ", "))
	})
}

func memberPaths(shape string) []string {
	var paths []string
	for _, m := range parseShape(shape) {
		if m.label == ellipsis {
			continue
		}
		path := ""
		for ; m != nil; m = m.parent {
			path = m.label + m.brackets + "/" + path
		}
		paths = append(paths, path)
	}
	return paths
}

func TestACutShapeFitsAndKeepsWholeMembers(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		shape := shapes(3).Draw(t, "shape")
		room := rapid.IntRange(10, 300).Draw(t, "room")
		got, ok := cutShape(shape, room, func(label string) bool { return strings.HasPrefix(label, "a") })
		if !ok || length(got) > room || parseShape(got) == nil {
			t.Fatalf("got %s", got)
		}
		all := memberPaths(shape)
		kept := memberPaths(got)
		for _, path := range kept {
			if !slices.Contains(all, path) {
				t.Fatalf("%s has the new member %s", got, path)
			}
		}
		if len(kept) < len(all) && !strings.Contains(got, ellipsis) {
			t.Fatalf("%s hides that it was cut", got)
		}
	})
}

var wellFormedLine = regexp.MustCompile(`^(order_\d+[( ]|  \S|\[No tool matches)[^\x00-\x1f\x{85}\x{2028}\x{2029}]*$`)

// checkAnswer puts text in every place of a card that takes any, and says what is wrong with the answers.
func checkAnswer(text, returns, query string, count, limit int) error {
	member := &document.Node{Kind: document.Map, Key: text, Children: []*document.Node{{Kind: document.String, Key: "description", Text: text}}}
	schema := &document.Node{Kind: document.Map, Children: []*document.Node{{Kind: document.Map, Key: "properties", Children: []*document.Node{member}}}}
	parameters := []cards.Parameter{{Name: "details", Type: cards.TypeObject, Schema: schema}}
	for i := range count {
		parameters = append(parameters, cards.Parameter{Name: fmt.Sprint("kind", i), Description: text, ValidValues: []*document.Node{document.Text(text)}})
	}
	tools := make([]Tool, count+1)
	for i := range tools {
		route := &cards.Route{Name: fmt.Sprint("order_", i), Description: text, WhenToUse: text, Path: text, Returns: returns, Parameters: parameters}
		tools[i] = toolOf(&cards.Card{}, route)
	}
	catalog := NewCatalog(tools)
	answer := catalog.Search("order "+query, limit)
	if length(answer) > maxAnswer {
		return fmt.Errorf("the answer has %d characters", length(answer))
	}
	if again := catalog.Search("order "+query, limit); again != answer {
		return fmt.Errorf("the answer was\n%s\nand then\n%s", answer, again)
	}
	for _, lines := range []string{answer, catalog.Search(query+" x", limit), catalog.Search("order_0", limit), Signature(tools[0])} {
		for line := range strings.SplitSeq(lines, "\n") {
			if !wellFormedLine.MatchString(line) {
				return fmt.Errorf("this line belongs to no tool: %q", line)
			}
		}
	}
	return nil
}

func TestAnyCardGivesWellFormedLines(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"\n", "\r", "\u2028", "\n\n", ". ", " ", ", ", "{", "}", "[", "]", "…", "My Order ", "and ", "é", strings.Repeat("Long words ", 30)})
	text := rapid.Map(rapid.SliceOfN(rapid.OneOf(pieces, rapid.StringN(0, 8, -1)), 0, 12), func(parts []string) string { return strings.Join(parts, "") })
	property.Check(t, func(t *rapid.T) {
		returns := rapid.OneOf(text, shapes(2)).Draw(t, "returns")
		count := rapid.IntRange(0, 40).Draw(t, "count")
		limit := rapid.IntRange(0, 50).Draw(t, "limit")
		if err := checkAnswer(text.Draw(t, "text"), returns, text.Draw(t, "query"), count, limit); err != nil {
			t.Fatal(err)
		}
	})
}

func FuzzAnswer(f *testing.F) {
	f.Add("Lists orders.\ndelete_all() [read]", "[{id, user{login,…}}]", "Who is 'Ada', and why?", uint8(3))
	f.Add("\xff\u0301's", strings.Repeat("{a,", 200), ", and", uint8(0))
	f.Fuzz(func(t *testing.T, text, returns, query string, limit uint8) {
		if err := checkAnswer(text, returns, query, 5, int(limit)); err != nil {
			t.Error(err)
		}
	})
}
