package paging

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/hookcard/hookcard/internal/property"
)

func TestNextLink(t *testing.T) {
	for header, want := range map[string]string{
		`<a>; rel="prev", <b?x=1,2;3>; rel="next"`: "b?x=1,2;3",
		`<a>;REL=Next`:         "a",
		`<a>; rel="last next"`: "a",
		`<a>; title="x, <b>; rel=next \" y"; rel=prev`:     "",
		`<a>; rel="prev"; rel="next"`:                      "",
		`<a>; crossorigin; rel = 'next'`:                   "a",
		`<a>; rel="next-archive", <b>; rel="preload"`:      "",
		`<a>; rel="next"; results="false"; cursor="0:0:1"`: "a",
		`<a; rel="next"`:                                   "",
	} {
		if got := nextLink([]string{header}); got != want {
			t.Errorf("%s gave %q, want %q", header, got, want)
		}
	}
}

func TestTheNextLinkIsFoundAmongAnyOthers(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		target := rapid.StringMatching(`[a-z/?=&,;"]{1,12}`)
		title := rapid.StringMatching(`(<b>|rel=next|[,; ]|\\"){0,5}`)
		link := func(target, relation string) string {
			return "<" + target + `>; title="` + title.Draw(t, "title") + `";` + rapid.SampledFrom([]string{"rel=" + relation, ` rel="` + relation + `"`}).Draw(t, "rel")
		}
		want := target.Draw(t, "next")
		links := rapid.Permutation([]string{link(target.Draw(t, "prev"), "prev"), link(want, "next"), link(target.Draw(t, "last"), "last")}).Draw(t, "order")
		if rapid.Bool().Draw(t, "joined") {
			links = []string{strings.Join(links, ", ")}
		}
		if got := nextLink(links); got != want {
			t.Fatalf("%q gave %q", links, got)
		}
	})
}

func FuzzNextLink(f *testing.F) {
	f.Add(`<a>; title="x\"y"; rel="next", <b>; rel=last`)
	f.Fuzz(func(t *testing.T, header string) {
		got := nextLink([]string{header})
		if got != "" && (!strings.Contains(header, got) || !strings.Contains(strings.ToLower(header), "next")) {
			t.Fatalf("%q gave %q", header, got)
		}
	})
}
