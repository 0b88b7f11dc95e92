package search

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
)

const shopRoutes = `
- name: list_orders
  description: Lists a customer's orders.
  path: /orders
  returns: "[{id, total, status, customer{name,…}, lines[{sku,…}]}]"
  paging: {parameter: start, by: offset}
  parameters:
    - {name: customer, type: integer, in: query, description: The customer}
    - {name: status, in: query, required: false, validValues: [open, paid], description: paid includes refunded orders}
    - {name: contact, in: query, required: false, schema: {format: email}}
    - {name: start, type: integer, in: query, required: false}
    - {name: limit, type: integer, in: query, required: false, schema: {minimum: 1}}
- {name: search_customers, description: Finds customers by name., path: /customers, parameters: [{name: name, in: query}]}
- name: cancel_order
  description: Cancels an order.
  whenToUse: The buyer changed their mind.
  method: POST
  path: /orders/{{id}}/cancel
  requireApproval: true
  parameters: [{name: id}]
- name: create_order
  description: Places an order.
  method: POST
  path: /orders
  dependsOn: [check_stock]
  parameters:
    - name: lines
      type: array
      schema:
        items:
          type: object
          required: [sku]
          properties: {amount: {type: integer, description: Boxes of twelve}, sku: {type: string}}
    - {name: priority, type: integer, required: false, validValues: [1, 2]}
    - {name: wrapping, required: false, listed: false}
    - {name: channel, value: web}
- {name: check_stock, description: Says what is on the shelf., path: /stock}
- {name: get_profile, description: Get the authenticated user, path: /user}
- {name: list_tickets, path: /tickets}
- name: edit_ticket
  method: PATCH
  path: /tickets/{{id}}
  parameters: [{name: id}, {name: state, required: false, validValues: [open, closed]}]
- {name: edit_ticket_comment, method: PATCH, path: "/comments/{{id}}", parameters: [{name: id}]}
- {name: create_ticket_comment, method: POST, path: "/tickets/{{id}}/comments", parameters: [{name: id}, {name: text}]}
- {name: delete_ticket, method: DELETE, path: "/tickets/{{id}}", parameters: [{name: id}]}
- {name: get_movie_credits, path: "/movies/{{id}}/credits", parameters: [{name: id}]}
- {name: search_movies, path: /search/movies, parameters: [{name: q, in: query}]}
- {name: create_post, method: POST, path: /posts}
- {name: list_posts, path: /posts}
- {name: delete_post, method: DELETE, path: "/posts/{{post_id}}", parameters: [{name: post_id}]}
- {name: get_curr_rates, path: /rates}
- {name: consultar_saldo, description: Mostra o saldo do cartão.}
- {name: sync, description: Copies everything to GitHub., method: POST}
- {name: weather, description: 查询城市的天气}
`

func toolOf(card *cards.Card, route *cards.Route) Tool {
	source := cards.NewTool(card, route)
	return Tool{
		Source:        source,
		Schema:        source.InputSchema(func(string) bool { return false }),
		ReadOnly:      source.ReadOnly,
		Paged:         route.Paging != nil,
		NeedsApproval: source.RequireApproval,
	}
}

func catalogOf(t testing.TB, routes string) *Catalog {
	t.Helper()
	text := "config:\n baseUrl: https://shop.example\n routes:" + strings.ReplaceAll(routes, "\n", "\n  ")
	var report document.Report
	read, _ := cards.Read("shop.yaml", []byte(text), cards.ReadOptions{}, &report)
	if len(read) != 1 || slices.ContainsFunc(report.Problems, func(p document.Problem) bool { return !p.Warning }) {
		t.Fatalf("the card has problems: %v", report.Problems)
	}
	var tools []Tool
	for i := range read[0].Config.Routes {
		tools = append(tools, toolOf(read[0], &read[0].Config.Routes[i]))
	}
	return NewCatalog(tools)
}

func namesFound(c *Catalog, query string, limit int) []string {
	var names []string
	for _, tool := range c.Rank(query, limit) {
		names = append(names, c.tools[tool].Source.Name)
	}
	return names
}

func TestTheBestMatch(t *testing.T) {
	shop := catalogOf(t, shopRoutes)
	for _, c := range []struct{ name, query, want string }{
		{"case and plural", "list TICKET", "list_tickets"},
		{"accent in the card", "cartao", "consultar_saldo"},
		{"accent in the query", "sáldo", "consultar_saldo"},
		{"compound as one word", "github", "sync"},
		{"script without spaces", "天气", "weather"},
		{"when to use", "changed mind", "cancel_order"},
		{"a valid value", "close a ticket", "edit_ticket"},
		{"a parameter that is not listed", "wrapping", "create_order"},
		{"a member of the reply", "total", "list_orders"},
		{"a path segment", "comments create", "create_ticket_comment"},
		{"a verb's synonym", "erase ticket", "delete_ticket"},
		{"a noun's synonym", "film cast", "get_movie_credits"},
		{"a noun as a verb", "comment on a ticket", "create_ticket_comment"},
		{"an abbreviation in a name", "currency", "get_curr_rates"},
		{"no verb means a read", "tickets", "list_tickets"},
		{"the signed-in user", "who am I", "get_profile"},
		{"a verb in the plural", "posts", "list_posts"},
		{"a search", "find movie", "search_movies"},
		{"only common words", "what is on", "check_stock"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := namesFound(shop, c.query, 0); len(got) == 0 || got[0] != c.want {
				t.Errorf("%q gave %v, want %s first", c.query, got, c.want)
			}
		})
	}
}

func TestOneSearchNamesAllThatIsNeeded(t *testing.T) {
	shop := catalogOf(t, shopRoutes)
	for query, want := range map[string][]string{
		"list orders":                    {"list_orders", "search_customers"},
		"create order":                   {"create_order", "check_stock"},
		"delete post":                    {"delete_post", "list_posts"},
		"delete ticket":                  {"delete_ticket", "list_tickets"},
		"Who directed Night Train?":      {"get_movie_credits", "search_movies"},
		"who directed nosferatu":         {"get_movie_credits", "search_movies"},
		"Which of the tickets are mine?": {"list_tickets", "get_profile"},
		"close ticket and cancel order":  {"edit_ticket", "cancel_order"},
		"list orders, tickets":           {"list_orders", "list_tickets"},
	} {
		got := namesFound(shop, query, 4)
		for _, name := range want {
			if !slices.Contains(got, name) {
				t.Errorf("%q gave %v, which lacks %s", query, got, name)
			}
		}
	}
}

func TestTheAnswer(t *testing.T) {
	shop := catalogOf(t, shopRoutes)
	for _, c := range []struct {
		query string
		limit int
		want  string
	}{
		{"list orders", 3, `
list_orders(customer: int, status?: open|paid, contact?: email) [read, paged]
  status: paid includes refunded orders
  returns [{id, total, status, customer{name,…}, lines[{sku,…}]}]
search_customers(name) [read] Finds customers by name.
create_order [write] Places an order.`},
		{"cancel order", 1, `
cancel_order(id) [write, needs approval] The buyer changed their mind.`},
		{"list_orders", 0, `
list_orders(customer: int, status?: open|paid, contact?: email, start?: int, limit?: int) [read, paged] Lists a customer's orders.
  status: paid includes refunded orders
  limit: (minimum 1)
  returns [{id, total, status, customer{name,…}, lines[{sku,…}]}]`},
		{" Cancel_Order, `create_order`,cancel_order", 1, `
cancel_order(id) [write, needs approval] Cancels an order.
  WHEN TO USE: The buyer changed their mind.
create_order(lines: [{sku, amount?: int}], priority?: 1|2, wrapping?) [write] Places an order.
  DEPENDS ON: call first: check_stock
  lines[].amount: Boxes of twelve`},
	} {
		if got := shop.Search(c.query, c.limit); got != c.want[1:] {
			t.Errorf("%q gave\n%s\nwant%s", c.query, got, c.want)
		}
	}
}

func TestNoMatchGivesTheMainSubjects(t *testing.T) {
	shop := catalogOf(t, shopRoutes)
	const hint = "[No tool matches these words. Try others. The main subjects are: "
	for _, query := range []string{"zebra", "the zebra", "", "?"} {
		if got := shop.Search(query, 0); !strings.HasPrefix(got, hint+"ticket, ") || shop.Rank(query, 0) != nil {
			t.Errorf("%q gave %s", query, got)
		}
	}
	if got := shop.Search("Who is Nosferatu?", 0); !strings.HasPrefix(got, "search_") || !strings.Contains(got, "\n"+hint) {
		t.Errorf("a request of names gave %s", got)
	}
	if got := NewCatalog(nil).Search("orders", 0); got != "[No tool matches these words. Try others.]" {
		t.Errorf("an empty catalogue gave %s", got)
	}
}

func TestKeywordsGetAFewToolsAndARequestMany(t *testing.T) {
	catalog := NewCatalog(manyTools(200))
	for _, c := range []struct {
		query       string
		limit       int
		least, most int
	}{
		{"list orders", 0, 3, 6},
		{"Which orders did Ada place last week?", 0, 15, 40},
		{"list orders", 20, 20, 20},
	} {
		if got := len(catalog.Rank(c.query, c.limit)); got < c.least || got > c.most {
			t.Errorf("%q with limit %d gave %d tools", c.query, c.limit, got)
		}
		if got := length(catalog.Search(c.query, 0)); got > usualAnswer {
			t.Errorf("%q took %d characters", c.query, got)
		}
	}
}

func TestEqualMatchesKeepTheirOrder(t *testing.T) {
	if got := NewCatalog(manyTools(9)).Rank("orders", 3); !slices.Equal(got, []int{0, 1, 2}) {
		t.Errorf("got %v", got)
	}
}

func manyTools(count int) []Tool {
	card := &cards.Card{}
	tools := make([]Tool, count)
	for i := range tools {
		tools[i] = toolOf(card, &cards.Route{
			Name:        fmt.Sprintf("list_orders_%d", i),
			Description: fmt.Sprintf("Lists the open orders of a customer in region %d.", i%100),
			Path:        fmt.Sprintf("/regions/%d/orders", i),
			Returns:     "[{id, total, status, customer{name,…}}]",
			Parameters:  []cards.Parameter{{Name: "customerId", Description: "The customer's number"}, {Name: "page", Description: "Page of results"}},
		})
	}
	return tools
}

// Every tool has most of the query's words, which is the worst case.
func BenchmarkSearchAmong10000(b *testing.B) {
	catalog := NewCatalog(manyTools(10_000))
	for name, query := range map[string]string{
		"keywords": "list open orders",
		"request":  "List the open orders of the customer Ada in region 42, and then show their status",
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				catalog.Search(query, 0)
			}
		})
	}
}

func BenchmarkNewCatalog(b *testing.B) {
	for _, count := range []int{1000, 10_000} {
		tools := manyTools(count)
		b.Run(strconv.Itoa(count), func(b *testing.B) {
			for b.Loop() {
				NewCatalog(tools)
			}
		})
	}
}
