package format_test

import (
	"strings"
	"testing"

	"github.com/hookcard/hookcard/exec/format"
)

func wantPages(t *testing.T, cases map[string]string) {
	t.Helper()
	for page, want := range cases {
		wantContent(t, reply("text/html", page), format.Options{}, format.Text, want)
	}
}

func TestHTMLComesAsMarkdownOfItsContent(t *testing.T) {
	wantPages(t, map[string]string{
		`<title>Site</title><style>p{}</style><nav>Menu</nav><p>Cookies<main><h1>News</h1><script>a("<p>")</script><p>It <strong>rains</strong>.</main>`: "# News\n\nIt **rains**.",
		`<header><a href="/">Home</a></header><p>Text<p hidden>a<p style="display: none">b</p><footer>Legal</footer>`:                                    "Text",
		`<header><h1>Title</h1><a href="#top">Top</a></header><article>A<footer>By B</footer></article>`:                                                 "# Title\n\nTop\n\nA\n\nBy B",
		`<title>Stock</title><ul><li><a href="/a" title="t">A</a><li><img src="data:x" alt="B"><img src="/c.png">C</ul>`:                                 "Stock\n\n- [A](/a)\n- C",
		`<p>order_id * 2 &lt; 5 &amp;lt; <code>a&lt;b</code>`:                                                                                            "order_id * 2 < 5 &lt; `a<b`",
		`<table><tr><th>a<th>b<tr><td colspan=2>1|2<tr><td>3<td>4</table>`:                                                                               "| a | b |\n|---|---|\n| 1\\|2 |  |\n| 3 | 4 |",
		`<table role=presentation><tr><td>1<td>2</table>`:                                                                                                "1\n\n2",
		"<ul>\n<li hidden>a</li>\n<li>b <img> c<input></li>\n<li hidden>d</li>\n</ul>":                                                                   "- b c",
		`<p>Site<main hidden>Old</main><main>New</main>`:                                                                                                 "New",
		`<p>Site<main hidden>Soon</main>`:                                                                                                                "Soon",
		`<main>One</main><main>Two</main>`:                                                                                                               "One\n\nTwo",
		`<p>Site<div role=main><main>One</main></div>`:                                                                                                   "One",
		`<svg><title/></svg><main></main><p>Text`:                                                                                                        "Text",
		"<meta charset=iso-2022-jp><p>\x1b$BF|K\\\x1b(B":                                                                                                 "日本",
		"<meta charset=windows-1251><p>\xe4\xe0":                                                                                                         "да",
		"<p>" + strings.Repeat(" ", 2000) + "é":                                                                                                          "é",
		"OK\nfrom <ann@example.com>":                                                                                                                     "OK\nfrom <ann@example.com>",
		`<div id=app></div><script>run()</script>`:                                                                                                       "(an HTML page with no text)",
	})
	wantContent(t, reply("text/html", "<p>a"), named("text"), format.Text, "<p>a")
	wantContent(t, reply("text/plain", "<h1>a"), named("html"), format.Text, "# a")
}

func TestAPageThatIsCostlyToConvertComesAsPlainText(t *testing.T) {
	wantPages(t, map[string]string{
		"<h1>a</h1>" + strings.Repeat("<p>", 49_998):                      "# a",
		"<nav>Menu</nav><h1>a</h1>" + strings.Repeat("<p>", 49_999):       "a",
		"<h1>" + strings.Repeat("a", 1<<20):                               "# " + strings.Repeat("a", 1<<20),
		"<h1>" + strings.Repeat("a", 1<<20+1):                             strings.Repeat("a", 1<<20+1),
		strings.Repeat("<blockquote>", 12) + "a":                          strings.Repeat("> ", 12) + "a",
		strings.Repeat("<blockquote>", 13) + "a":                          "a",
		"<table><td colspan=1000000000 rowspan=1000000000>a</table>":      "| a",
		"<table><td colspan=900>a" + strings.Repeat("<tr><td>", 600):      "| a" + strings.Repeat("\n|", 600),
		"<p><a href=" + strings.Repeat("x", 1<<20) + ">a<p>b<p>c<p>d<p>e": "a\nb\nc\nd\ne",
	})
	wantError(t, reply("text/html", strings.Repeat("<div>", 100_000)), format.Options{}, "nested over 512 deep")
}
