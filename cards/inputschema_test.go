package cards_test

import "testing"

func TestInputSchemaShowsOnlyWhatTheModelShouldFill(t *testing.T) {
	tools, problems := read(card("", `name: t, extraArguments: query, parameters: [{name: c, compute: .p}, {name: u, required: false, listed: false},
		{name: p, description: Ends., validValues: [now, now], schema: {format: date-time}}]`), "")
	const want = `{"type":"object","properties":{"p":{"type":"string","description":"Ends. Or now, now+2h, now-7d.","enum":["now"],"format":"date-time"}},` +
		`"required":["p"],"additionalProperties":true}`
	if got := tools[0].InputSchema(func(string) bool { return false }); problems != nil || string(got) != want {
		t.Errorf("got %s, %v", got, problems)
	}
}
