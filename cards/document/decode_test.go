package document_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/hookcard/hookcard/cards/document"
)

type shelf struct {
	document.Origin
	BaseURL string             `key:"baseUrl"`
	Enabled *bool              `key:"enabled"`
	Size    int                `key:"size" min:"1" max:"10"`
	Wait    *document.Duration `key:"wait"`
	Kind    string             `key:"kind" enum:"api_key,none"`
	Tags    []string           `key:"tags"`
	Labels  document.Pairs     `key:"labels"`
	Free    *document.Node     `key:"free"`
	Lid     book               `key:"lid"`
	Books   []book             `key:"books" isolate:""`
}

type book struct {
	document.Origin
	Title string `key:"title"`
}

func decodeShelf(t *testing.T, text string) (shelf, *document.Report) {
	t.Helper()
	documents, err := document.Parse("f", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	var s shelf
	report := new(document.Report)
	document.Decode(documents[0], &s, report)
	return s, report
}

func TestDecodeTakesWhatPeopleType(t *testing.T) {
	s, report := decodeShelf(t, `{BASE_URL: 007, enabled: "No", size: "3", wait: 1.5 s, kind: ApiKey, tags: a, labels: {v: 1.10, l: [x, y]}, id: 1, x-note: 2, $schema: s}`)
	var labels []string
	for _, pair := range s.Labels {
		labels = append(labels, pair.Key+"="+pair.Value)
	}
	got := fmt.Sprint(s.BaseURL, " ", *s.Enabled, s.Size, time.Duration(*s.Wait), " ", s.Kind, s.Tags, labels)
	if want := "007 false 3 1.5s api_key[a] [v=1.10 l=x l=y]"; got != want || report.Problems != nil {
		t.Errorf("got %s, %v; want %s", got, report.Problems, want)
	}
	s, report = decodeShelf(t, `{enabled: null, size: "", wait: "15000"}`)
	if s.Enabled != nil || time.Duration(*s.Wait) != 15*time.Second || report.Problems != nil {
		t.Errorf("blanks gave %+v, %v", s, report.Problems)
	}
}

func TestDecodeFaults(t *testing.T) {
	tests := []struct{ text, want string }{
		{"size: 1\nenable: false", `f:2:1: unknown key "enable"; did you mean "enabled"?`},
		{"url: x", `did you mean "baseUrl"?`},
		{"baseUrl: a\nbase_url: b", `f:2:1: key "base_url" is given twice; remove this one or the one on line 1`},
		{"free: {a: {b: 1, b: 2}}", `f:1:18: key "b" is given twice`},
		{"title: x", `"title" stands outside lid`},
		{"{baseUrl:hunter2}", `"baseUrl:" runs into its value; put a space`},
		{"{baseUrl: one, two words}", "put that text in quotes"},
		{"labels:\n  q: {{id}}", "f:2:3: YAML reads an unquoted {{…}} as a mapping; put the value in quotes"},
		{"free: [{{id}}]", "unquoted"},
		{"enabled: maybe", "write true or false"},
		{"size: 11", "at most 10"},
		{"size: 0", "at least 1"},
		{"size: 1,000", "whole number"},
		{"wait: 1.5", "milliseconds"},
		{"kind: other", "one of api_key, none"},
		{"baseUrl: [a]", "baseUrl cannot be a list"},
		{"books: {title: a}", "books cannot be a mapping"},
	}
	for _, tt := range tests {
		s, report := decodeShelf(t, tt.text)
		if len(report.Problems) != 1 || !strings.Contains(report.Problems[0].Error(), tt.want) || !s.Faulty {
			t.Errorf("%q: got %v; want one fault with %q", tt.text, report.Problems, tt.want)
		}
	}
}

func TestAFaultInAnIsolatedItemSparesTheWhole(t *testing.T) {
	s, report := decodeShelf(t, "books: [{title: a}, {titel: b}, c]")
	if got := fmt.Sprint(s.Faulty, s.Books[0].Faulty, s.Books[1].Faulty, s.Books[2].Faulty, report.Faults()); got != "false false true true 2" {
		t.Errorf("got %s", got)
	}
}
