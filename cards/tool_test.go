package cards_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
)

func TestToolName(t *testing.T) {
	for text, want := range map[string]string{"Ação-Rápida": "acao_rapida", "(get  order v2)": "get_order_v2", "_a__b_": "a__b", "注文": ""} {
		if got := cards.ToolName(text); got != want {
			t.Errorf("%q: got %q; want %q", text, got, want)
		}
	}
	long := strings.Repeat("a_long_name_", 8)
	one, two := cards.ToolName(long+"one"), cards.ToolName(long+"two")
	if one == two || len(one) > 64 || cards.ToolName(one) != one {
		t.Errorf("got %s and %s", one, two)
	}
}

func TestDescription(t *testing.T) {
	tools, problems := read(card("toolPrefix: CRM", "name: t, responseDescription: ' r ', dependsOn: [Fetch Client], triggers: [other_card, t]", "name: Fetch Client"), "")
	want := "d\n\nWHEN TO USE:\nw\n\nRESPONSE:\nr\n\nDEPENDS ON: call first: crm_fetch_client\n\nAFTER THIS: consider calling: other_card, crm_t"
	if problems != nil || tools[0].Description() != want {
		t.Errorf("got %q, %v", tools[0].Description(), problems)
	}
}

func TestInputSchema(t *testing.T) {
	for parameter, want := range map[string]string{
		"description: d, howToObtain: h, example: 007":      `{"type":"string","description":"d (h) Example: 007"}},"required":["p"]`,
		"type: Integer, defaultValue: '3'":                  `{"type":"integer","default":3}}`,
		"required: 'false', validValues: [S, 1]":            `{"type":"string","enum":["S","1"]}}`,
		"type: number, required: no, validValues: [1, 2.5]": `{"type":"number","description":"One of: 1, 2.5"}}`,
		"type: array, required: no":                         `{"type":"array","items":{}}}`,
		"type: any, required: no, nullable: true":           `{"description":"Send null to clear the value."}}`,
		"type: file, required: no":                          `{"type":"string","description":"The file's content, in base64."}}`,
		"required: no, schema: {type: object, properties: {z: {type: array}, a: {type: integer, enum: [1], maximum: 9007199254740993}}}": `{"type":"object","properties":{"z":{"type":"array","items":{}},"a":{"type":"integer","description":"One of: 1","maximum":9007199254740993}}}}`,
	} {
		tools, problems := read(card("", "name: t, parameters: [{name: c, value: 1}, {name: tenant}, {name: p, "+parameter+"}]"), "")
		if problems != nil {
			t.Fatal(problems)
		}
		got := string(tools[0].InputSchema(func(name string) bool { return name == "tenant" }))
		if want = `{"type":"object","properties":{"p":` + want + "}"; got != want {
			t.Errorf("\n got %s\nwant %s", got, want)
		}
	}
}

func TestAnnotationsAndSettings(t *testing.T) {
	for route, want := range map[string]string{
		"":                             "true false true 5s [503]",
		"method: DELETE":               "false true false 5s [503]",
		"method: POST, readOnly: true": "true false true 5s [503]",
		"readOnly: false":              "false true false 5s [503]",
		"method: PUT, destructive: false, idempotent: true, timeout: 1s, retryOnStatus: []": "false false true 1s []",
	} {
		tools, _ := read(card("timeout: 5000, retryOnStatus: 503", "name: t, "+route), "")
		tool := tools[0]
		if got := fmt.Sprint(tool.ReadOnly, tool.Destructive, tool.Idempotent, tool.Timeout, tool.RetryOnStatus); got != want {
			t.Errorf("%s: got %s; want %s", route, got, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(card("auth: {type: basic, username: u}", "name: t, parameters: [{name: p, type: array, defaultValue: [1], schema: {items: {enum: [1]}}}]"))
	f.Add(`{tool_type: webhook, name: t, url: u, headers: [{name: a, value: b}], arguments: [{name: a}]}`)
	f.Add(`{nodes: [{id: a, type: agent, data: {config: {tools_filter: [t]}}}, {id: h, type: webhook}], edges: [{source: h, target: a}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		tools, problems := read(text, "")
		for _, problem := range problems {
			if problem.Line < 1 {
				t.Fatalf("a problem without a position: %v", problem)
			}
		}
		for _, tool := range tools {
			if schema := tool.InputSchema(func(string) bool { return false }); !jsontext.Value(schema).IsValid() {
				t.Fatalf("not JSON: %s", schema)
			}
		}
	})
}

func Example() {
	var report document.Report
	found, _ := cards.Read("shop.yaml", []byte(`
config:
  baseUrl: https://api.example.com
  routes:
    - name: Check Order
      description: Looks up one order.
      whenToUse: The customer names an order.
      path: /orders/{{id}}
      parameters: [{name: id, requird: true}]
`), cards.ReadOptions{}, &report)
	fmt.Println(cards.NewTool(found[0], &found[0].Config.Routes[0]).Name)
	fmt.Println(report.Problems[0])
	// Output:
	// check_order
	// shop.yaml:9:31: unknown key "requird"; did you mean "required"?
}
