package cards_test

import (
	"strings"
	"testing"
)

func TestInputSchemaShowsOnlyWhatTheModelShouldFill(t *testing.T) {
	tools, problems := read(card("", `name: t, extraArguments: query, parameters: [{name: c, compute: .p}, {name: u, required: false, listed: false},
		{name: p, description: Ends., validValues: [now, now], schema: {format: date-time}}]`), "")
	const want = `{"type":"object","properties":{"p":{"type":"string","description":"Ends. Or now, now+2h, now-7d.","enum":["now"],"format":"date-time"}},` +
		`"required":["p"],"additionalProperties":true}`
	if got := tools[0].InputSchema(func(string) bool { return false }); problems != nil || string(got) != want {
		t.Errorf("got %s, %v", got, problems)
	}
}

func TestAUnionIsNotPublishedAsAString(t *testing.T) {
	tools, problems := read(card("", `name: t, parameters: [{name: p, schema: {anyOf: [{type: integer, nullable: yes}, {type: boolean}], minimum: 1}}]`), "")
	const want = `{"type":"object","properties":{"p":{"anyOf":[{"type":"integer","nullable":true},{"type":"boolean"}],"minimum":1}},"required":["p"]}`
	if got := tools[0].InputSchema(func(string) bool { return false }); problems != nil || string(got) != want {
		t.Errorf("got %s, %v", got, problems)
	}
}

func TestAPatternThatClientsCannotCompileIsOnlyDescribed(t *testing.T) {
	for pattern, want := range map[string]string{
		`(?i)^ab$`:      `"description":"Must match (?i)^ab$"`,
		`\Aab\z`:        `"description":"Must match \\Aab\\z"`,
		`[[:alpha:]]`:   `"description":"Must match [[:alpha:]]"`,
		`^(?:a|\p{L})$`: `"pattern":"^(?:a|\\p{L})$"`,
	} {
		tools, problems := read(card("", "name: t, parameters: [{name: p, schema: {pattern: '"+pattern+"'}}]"), "")
		want = `{"type":"object","properties":{"p":{"type":"string",` + want + `}},"required":["p"]}`
		if got := tools[0].InputSchema(func(string) bool { return false }); problems != nil || string(got) != want {
			t.Errorf("got %s, %v", got, problems)
		}
	}
}

func TestTheOfferOfRelativeTimesIsASentenceOfItsOwn(t *testing.T) {
	for fields, want := range map[string]string{
		"description: ''":               `"Or now,`,
		"description: The start":        `"The start. Or now,`,
		"description: 'Since when?'":    `"Since when? Or now,`,
		"description: 開始。":              `"開始。 Or now,`,
		"example: 2030-01-02T03:04:05Z": `"Example: 2030-01-02T03:04:05Z. Or now,`,
	} {
		tools, problems := read(card("", "name: t, parameters: [{name: p, schema: {format: date-time}, "+fields+"}]"), "")
		if got := tools[0].InputSchema(func(string) bool { return false }); problems != nil || !strings.Contains(string(got), want) {
			t.Errorf("got %s, %v; want %s", got, problems, want)
		}
	}
}
