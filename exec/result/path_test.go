package result

import (
	"encoding/json"
	"errors"
	"reflect"
	"strings"
	"testing"

	"github.com/theory/jsonpath"
	"pgregory.net/rapid"

	"github.com/hookcard/hookcard/internal/property"
)

func TestMapping(t *testing.T) {
	const reply = `{"z":{"y":1.10,"b":null,"a\"é":3},"rows":[{"id":9007199254740992},{"id":9007199254740993}],"want":9007199254740993}`
	for mapping, want := range map[string]string{
		`{z: $.z, gone: $.x, b: $.z.b, none: '$.x[*]'}`: `{"z":{"y":1.10,"b":null,"a\"é":3},"b":null,"none":[]}`,
		`{all: $.z.*, odd: '$.z["a\"\u00e9"]'}`:         `{"all":[1.10,null,3],"odd":3}`,
		`{one: '$.rows[?@.id == 9007199254740993].id'}`: `{"one":[9007199254740993]}`,
		`{one: '$.rows[?@.id != $.want].id'}`:           `{"one":[9007199254740992]}`,
		`{last: '$.rows[-1].id', ids: $..id}`:           `{"last":9007199254740993,"ids":[9007199254740992,9007199254740993]}`,
		`{a: $.nothing, b: '$.rows[?@.id < 0]'}`:        `{"b":[]}`,
		`{a: '$.z.b[*]'}`:                               `{"a":[]}`,
		`{a: $.nothing, b: '$.nothing[*]', c: $..x}`:    reply,
	} {
		got := plan(t, "responseFormat: compact, responseMapping: "+mapping).shape(t.Context(), jsonReply(reply), nil, nil)
		if string(got.Text) != want {
			t.Errorf("%s gave %s, want %s", mapping, got.Text, want)
		}
	}
}

// The library walks maps in any order, so each object here has one member.
func TestWalkAgreesWithTheLibrary(t *testing.T) {
	const reply = `[{"a":[1,2,{"b":[3,4,5]}]},[[6],[7,8],[]],{"b":{"a":"x"}},9,{},null]`
	var decoded any
	_ = json.Unmarshal([]byte(reply), &decoded)
	steps := []string{".a", ".b", ".*", "[0]", "[-1]", "[9]", "[1,0,1]", "[1:]", "[::-1]", "[4:0:-2]", "[::0]", "[-9:2]", "..a", "..*", "..[0]", "[?@ > 3]", "[?@.a]", "[?length(@) == 2]"}
	property.Check(t, func(t *rapid.T) {
		text := "$" + strings.Join(rapid.SliceOfN(rapid.SampledFrom(steps), 0, 3).Draw(t, "steps"), "")
		p, err := parsePath(text)
		if err != nil {
			t.Fatal(err)
		}
		p.singular = false
		found, _, _ := p.find([]byte(reply))
		var got []any
		_ = json.Unmarshal(found, &got)
		if want := jsonpath.MustParse(text).Select(decoded); len(got)+len(want) > 0 && !reflect.DeepEqual(got, []any(want)) {
			t.Fatalf("%s gave %s, want %v", text, found, want)
		}
	})
}

func TestAPathThatMultipliesIsGivenUp(t *testing.T) {
	p, _ := parsePath("$" + strings.Repeat("..*", 8))
	if _, _, err := p.find([]byte(strings.Repeat("[", 200) + strings.Repeat("]", 200))); !errors.Is(err, errTooMuch) {
		t.Errorf("got %v", err)
	}
}

func TestPage(t *testing.T) {
	const kept = `{"items":[0,1,2],"text":"aéb","n":1}`
	for _, c := range []struct {
		path   string
		offset int
		want   string
	}{
		{"$.items[2]", 0, "2"},
		{"$.items", 2, "[\n  2\n]"},
		{"$.items[*]", 2, "[\n  2\n]"},
		{"$.text", 2, `"b"`},
		{"", 2, "{\n  \"n\": 1\n}"},
		{"$.items", 3, "Error: invalid arguments: offset 3 is past the end; the list has 3 items"},
		{"", 50, "Error: invalid arguments: offset 50 is past the end of a value that is not a list"},
		{"", -1, "Error: invalid arguments: offset is negative"},
		{"$.body.items", 0, "Error: invalid arguments: nothing is at $.body.items"},
		{"items", 0, `Error: invalid arguments: "items" is not a JSONPath`},
		{"$[?$[?@]]", 0, "Error: invalid arguments: a filter here may hold no other"},
	} {
		got := part([]byte(kept), true, "K", c.path, c.offset, 0)
		if isError := strings.HasPrefix(c.want, "Error"); got.IsError != isError || !strings.HasPrefix(string(got.Text), c.want) {
			t.Errorf("%s from %d gave %s, want %s", c.path, c.offset, got.Text, c.want)
		}
	}
	want := "cé\n[Truncated: 2 of 6 characters are shown. For the rest, call get_result with id: K and offset: 4.]"
	if got := part([]byte("aécéef"), false, "K", "", 2, 2); string(got.Text) != want {
		t.Errorf("text gave %s", got.Text)
	}
}
