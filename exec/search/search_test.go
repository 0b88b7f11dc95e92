package search

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/hookcard/hookcard/internal/property"
)

var shop = []Document{
	{Name: "get_invoice", Description: "Fetches one invoice of a customer.", Parameters: "invoiceId"},
	{Name: "list_categories", Description: "Lists the shop's categories."},
	{Name: "cancel_order", Description: "Cancels an order.", WhenToUse: "The buyer changed their mind."},
	{Name: "track_parcel", Description: "Says where a parcel is.", Parameters: "orderNumber Number of the order"},
	{Name: "consultar_saldo", Description: "Mostra o saldo do cartão."},
	{Name: "sync", Description: "Copies tickets to GitHub."},
	{Name: "weather", Description: "查询城市的天气"},
}

func TestFind(t *testing.T) {
	index := New(shop)
	for _, c := range []struct {
		name, query string
		limit       int
		want        []int
	}{
		{"case and plural", "Customer INVOICES", 5, []int{0}},
		{"plural in the document", "category", 5, []int{1}},
		{"accent in the document", "cartao", 5, []int{4}},
		{"accent in the query", "sáldo", 5, []int{4}},
		{"when to use", "buyer", 5, []int{2}},
		{"part of a parameter's name", "id", 5, []int{0}},
		{"compound as one word", "github", 5, []int{5}},
		{"script without spaces", "天气", 5, []int{6}},
		{"a name outranks a parameter", "order", 5, []int{2, 3}},
		{"a tool's own name", "track_parcel", 5, []int{3}},
		{"limit", "order", 1, []int{2}},
		{"no limit left", "order", 0, nil},
		{"negative limit", "order", -1, nil},
		{"no match", "zebra", 5, nil},
		{"only filler", "the of a", 5, nil},
		{"empty", "", 5, nil},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := index.Find(c.query, c.limit); !slices.Equal(got, c.want) {
				t.Errorf("Find(%q, %d) = %v, want %v", c.query, c.limit, got, c.want)
			}
		})
	}
}

func TestImpliedWordsCountForLess(t *testing.T) {
	index := New([]Document{{Name: "get_org"}, {Name: "delete_org"}, {Name: "remove_org"}, {Name: "get_organization"}})
	for query, want := range map[string][]int{"removing": {2, 1}, "erase": {1, 2}, "organizations": {3, 0, 1, 2}} {
		if got := index.Find(query, 5); !slices.Equal(got, want) {
			t.Errorf("Find(%q) = %v, want %v", query, got, want)
		}
	}
}

func TestEqualMatchesKeepTheirOrder(t *testing.T) {
	same := Document{Name: "ping"}
	if got := New([]Document{same, same, same}).Find("ping", 2); !slices.Equal(got, []int{0, 1}) {
		t.Errorf("got %v, want [0 1]", got)
	}
}

func TestALimitOnlyCutsTheRanking(t *testing.T) {
	text := rapid.StringMatching(`((order|parcel|refund|café|天气|orderId) ){0,5}`)
	document := rapid.Custom(func(t *rapid.T) Document {
		return Document{Name: text.Draw(t, "name"), Description: text.Draw(t, "description")}
	})
	property.Check(t, func(t *rapid.T) {
		docs := rapid.SliceOfN(document, 0, 20).Draw(t, "docs")
		query, limit := text.Draw(t, "query"), rapid.IntRange(0, 20).Draw(t, "limit")
		index := New(docs)
		all := index.Find(query, len(docs))
		if got, want := index.Find(query, limit), all[:min(limit, len(all))]; !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func FuzzTextFindsItself(f *testing.F) {
	for _, doc := range shop {
		f.Add(doc.Description)
	}
	f.Add("\xff\u0301's")
	f.Fuzz(func(t *testing.T, text string) {
		found := New([]Document{{Description: text}}).Find(text, 1)
		if hasTerms := len(stemmer{}.terms(text)) > 0; hasTerms != (len(found) == 1) {
			t.Errorf("searching %q for itself gave %v", text, found)
		}
	})
}

func catalogue(size int) []Document {
	docs := make([]Document, size)
	for i := range docs {
		docs[i] = Document{
			Name:        fmt.Sprintf("list_orders_%d", i),
			Description: fmt.Sprintf("Lists the open orders of a customer in region %d.", i%100),
			Parameters:  "customerId The customer's number page Page of results limit Size of a page",
		}
	}
	return docs
}

// Every document holds most of the query's words, which is the worst case.
func BenchmarkFindAmong10000(b *testing.B) {
	index := New(catalogue(10_000))
	for b.Loop() {
		index.Find("list the open orders of a customer in region 42, page by page", 10)
	}
}

func BenchmarkIndex10000(b *testing.B) {
	docs := catalogue(10_000)
	for b.Loop() {
		New(docs)
	}
}
