// Package curl reads curl commands, as API documentation prints them and browsers copy them, into cards.
package curl

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"mvdan.cc/sh/v3/syntax"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/internal/importer/draft"
)

// Options steer the reading of commands.
type Options struct {
	File    string // for positions
	Name    string // of the route; default: its method and path
	BaseURL string // in place of the command's scheme and host
}

// Read adds a route to set for each command. A lone command that cannot be read is an error.
func Read(script string, set *draft.Set, o Options) error {
	statements, err := commands(o.File, script)
	if err != nil {
		return err
	}
	for _, statement := range statements {
		route, err := convert(statement, set, o)
		if err == nil {
			err = set.Add(route)
		}
		at := position(o.File, statement.Pos())
		if _, hasPosition := errors.AsType[document.Problem](err); err != nil && !hasPosition {
			err = document.Problem{Position: at, Message: err.Error()}
		}
		if err != nil && len(statements) == 1 {
			return err
		} else if err != nil {
			set.LeaveOut(fmt.Sprintf("the command on line %d", at.Line), err)
		}
	}
	return nil
}

// request is one command on its way to being a route.
type request struct {
	*draft.Route
	options []option
	url     draft.URL
	method  string
	query   []string // what -G and --url-query add
	data    []option
	parts   []option
	upload  bool
	isGet   bool
	stdin   *word
	// exampleBytes is what is left for examples, which count towards the tool's size.
	exampleBytes int
}

func convert(statement *syntax.Stmt, set *draft.Set, o Options) (*draft.Route, error) {
	// Variables are named after the card and the card after the host, so a first reading finds that.
	trial, err := parse(statement, draft.NewSet("").NewRoute(""), o.File)
	if err != nil {
		return nil, err
	}
	r, err := parse(statement, set.NewRoute(trial.url.CardName()), o.File)
	if err != nil {
		return nil, err
	}
	address := r.url
	address.Host = blank().ReplaceAllStringFunc(address.Host, func(written string) string {
		name := strings.Trim(written, "${}<> ")
		return r.Own(name, "", "the "+name+" in the server's address")
	})
	if err := r.SetServer(address, ""); err != nil {
		return nil, err
	}
	r.BaseURL = cmp.Or(strings.TrimRight(o.BaseURL, "/"), r.BaseURL)
	for _, option := range r.options {
		if err := r.apply(option); err != nil {
			return nil, option.problem("%v", err)
		}
	}
	if err := r.SetMethod(cmp.Or(r.method, r.impliedMethod())); err != nil {
		return nil, err
	}
	if r.isGet {
		r.query, r.data = append(r.query, r.joinedData()), nil
	}
	if err := r.addURL(address); err != nil {
		return nil, err
	}
	r.Name = cmp.Or(o.Name, r.Name)
	return r.Route, r.addBody()
}

func parse(statement *syntax.Stmt, route *draft.Route, file string) (*request, error) {
	words, stdin, err := (&shell{file: file, route: route}).arguments(statement)
	if err != nil {
		return nil, err
	}
	r := &request{Route: route, stdin: stdin, exampleBytes: 8000}
	if r.options, err = parseOptions(words); err != nil {
		return nil, err
	}
	r.url, err = findURL(r.options)
	return r, err
}

// blank matches how documentation marks the part of a URL to fill in: {id}, {{id}}, <id>, /:id or /ORDER_ID.
var blank = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\$\{+[^{}/]*\}+|\{\{ *[\w.-]+ *\}\}|\{[\w.-]+\}|<[\w. -]+>|/:[A-Za-z_]\w*` +
		`|/(?:OWNER|REPO|ORG|USERNAME|[A-Z_]+_(?:ID|NUMBER|NAME|KEY|TOKEN))\b`)
})

func findURL(options []option) (draft.URL, error) {
	urls := slices.DeleteFunc(slices.Clone(options), func(o option) bool { return o.name != "url" })
	switch {
	case len(urls) == 0:
		return draft.URL{}, errors.New("the command has no URL; add one")
	case len(urls) > 1:
		return draft.URL{}, urls[1].problem("this is a second URL, or a value that lacks its quotes; give each command one URL")
	}
	// Browsers protect brackets from curl's globbing.
	u := draft.SplitURL(strings.NewReplacer(`\[`, "[", `\]`, "]", `\{`, "%7B", `\}`, "%7D").Replace(urls[0].text))
	if u.Scheme == "" && draft.CutMark(u.Host) == "" && !strings.HasPrefix(u.Host, "{") {
		// curl assumes http, over which a credential must not cross the internet.
		u.Scheme = "https"
		if u.CardName() == "api" || strings.Contains(u.Host, ":") || !strings.Contains(u.Host, ".") {
			u.Scheme = "http"
		}
	}
	return u, nil
}

func (r *request) apply(o option) error {
	switch o.name {
	case "request":
		r.method = o.text
	case "head":
		r.method = cmp.Or(r.method, http.MethodHead)
	case "get":
		r.isGet = true
	case "location", "location-trusted":
		r.FollowRedirects = new(true)
	case "header":
		return r.addHeader(o.text)
	case "user-agent", "referer", "cookie":
		return r.AddHeader(http.CanonicalHeaderKey(o.name), strings.TrimSuffix(o.text, ";auto"))
	case "range":
		return r.AddHeader("Range", "bytes="+o.text)
	case "user":
		r.SetBasic(o.text)
	case "oauth2-bearer":
		return r.AddHeader("Authorization", "Bearer "+o.text)
	case "data", "data-ascii", "data-binary", "data-raw", "data-urlencode", "json":
		r.data = append(r.data, o)
	case "url-query":
		r.query = append(r.query, urlEncoded(o.text))
	case "form", "form-string":
		r.parts = append(r.parts, o)
	case "upload-file":
		r.upload = true
	case "max-time":
		if seconds, err := strconv.ParseFloat(o.text, 64); err == nil && seconds >= 0.1 {
			r.Timeout = new(document.Duration(min(seconds, 300) * float64(time.Second)))
		}
	case "insecure", "cacert":
		r.Note("certificates are always checked; for a private authority, add tls.caFile to the card")
	case "cert", "key":
		r.Note("add the client certificate to the card as tls.certFile and tls.keyFile")
	case "netrc", "netrc-file":
		r.SetBasic("netrc")
	case "aws-sigv4", "digest", "ntlm", "negotiate", "unix-socket", "abstract-unix-socket", "config", "next", "request-target", "variable":
		return fmt.Errorf("a card has nothing like --%s, so its request would be wrong; import a command without it", o.name)
	}
	return nil
}

func (r *request) addHeader(line string) error {
	name, value, hasColon := strings.Cut(line, ":")
	name, value = strings.TrimSpace(name), strings.TrimSpace(value)
	switch {
	case !hasColon && !strings.HasSuffix(name, ";"):
		return errors.New("this header has no colon; write it as 'Name: value'")
	case strings.EqualFold(name, "Accept") && value == draft.JSON: // a card sends that by itself
		return nil
	case value == "" || name == "" || isBrowserHabit(strings.ToLower(name), value):
		return nil
	}
	if strings.EqualFold(name, "Host") && !strings.EqualFold(value, r.url.Host) {
		r.Note("its Host header is left out, as a card takes that from baseUrl")
	}
	if strings.EqualFold(name, "Referer") { // its query is the page's business, and may hold a credential
		value, _, _ = strings.Cut(value, "?")
	}
	return r.AddHeader(name, value)
}

// isBrowserHabit reports whether a header tells of the browser, its cache or one trace, and not of the request.
func isBrowserHabit(name, value string) bool {
	return strings.HasPrefix(name, "sec-") || slices.Contains([]string{
		"authority", "priority", "pragma", "cache-control", "dnt", "upgrade-insecure-requests", "alt-used",
		"if-none-match", "if-modified-since", "traceparent", "tracestate", "sentry-trace", "baggage",
	}, name) && value != "*" // If-None-Match: * keeps a write from replacing anything
}

func (r *request) impliedMethod() string {
	switch {
	case r.upload:
		return http.MethodPut
	case !r.isGet && len(r.data)+len(r.parts) > 0:
		return http.MethodPost
	}
	return http.MethodGet
}

func (r *request) addURL(u draft.URL) error {
	path, marks := r.ConcealPath(u), map[string]string{}
	if err := draft.CheckPath(path); err != nil {
		return err
	}
	r.Name = routeName(r.Method, path)
	r.Path = r.PathTemplate(blank().ReplaceAllStringFunc(path, func(written string) string {
		name := strings.Trim(written, "{}<>/: ")
		switch {
		case written[0] == '$':
			return written
		case marks[name] != "":
		case draft.IsCredentialField(name, ""):
			marks[name] = r.Own(draft.CredentialSuffix(name), "", "the "+name+" in the URL")
		default:
			marks[name] = r.Placeholder(cards.Parameter{Key: name, In: cards.InPath})
		}
		return written[:strings.Count(written, "/")] + marks[name]
	}))

	var flags []string
	entries := draft.SplitQuery(u.Query + "&" + strings.Join(r.query, "&"))
	hasValue := map[string]bool{}
	for _, e := range entries {
		hasValue[e.Key] = hasValue[e.Key] || !e.IsBare
	}
	entries = slices.DeleteFunc(entries, func(e draft.Entry) bool {
		if !hasValue[e.Key] {
			flags = append(flags, r.PathTemplate(strings.NewReplacer("%", "%25", "&", "%26", "#", "%23", " ", "%20", "+", "%2B", "=", "%3D").Replace(r.Conceal(e.Key, "the URL"))))
		}
		return !hasValue[e.Key]
	})
	if flags != nil {
		r.Path = cmp.Or(r.Path, "/") + "?" + strings.Join(flags, "&")
	}
	return r.addEntries(entries, cards.InQuery)
}

// routeName is the method and the words of the path, less versions, ids and blanks.
func routeName(method, path string) string {
	name := []string{strings.ToLower(method)}
	for segment := range strings.SplitSeq(blank().ReplaceAllString(path, "/"), "/") {
		if segment != "api" && !strings.ContainsAny(segment, "0123456789") {
			name = append(name, strings.TrimSuffix(segment, ".json"))
		}
	}
	return draft.SnakeCase(strings.Join(name, " "))
}
