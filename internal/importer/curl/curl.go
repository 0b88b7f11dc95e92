// Package curl reads curl commands, as API documentation prints them and browsers copy them, into cards.
package curl

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"mvdan.cc/sh/v3/syntax"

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
	sh := shell{file: o.File, isWindows: isFromWindows(script)}
	for _, statement := range statements {
		route, err := convert(statement, sh, set, o)
		if err == nil {
			err = set.Add(route)
		}
		at := position(o.File, statement.Pos())
		if _, hasPosition := errors.AsType[document.Problem](err); err != nil && !hasPosition {
			err = document.Problem{Position: at, Message: err.Error()}
		}
		if err != nil && len(statements) == 1 {
			return err
		}
		if err != nil {
			set.LeaveOut(fmt.Sprintf("the command on line %d", at.Line), err)
		}
	}
	return nil
}

// request is one command on its way to being a route.
type request struct {
	*draft.Request
	options []option
	url     draft.URL
	method  string
	query   []string // what -G and --url-query add
	data    []option
	parts   []option
	upload  bool
	isGet   bool
	stdin   *word
}

func convert(statement *syntax.Stmt, sh shell, set *draft.Set, o Options) (*draft.Route, error) {
	// Variables are named after the card and the card after the host, so a first reading finds that.
	trial, err := parse(statement, sh, draft.NewSet("").NewRoute(""))
	if err != nil {
		return nil, err
	}
	server := draft.SplitURL(cmp.Or(o.BaseURL, trial.Template(trial.url.Host)))
	r, err := parse(statement, sh, set.NewRouteOn(server))
	if err != nil {
		return nil, err
	}
	if err := r.SetOrigin(r.url, ""); err != nil {
		return nil, err
	}
	r.BaseURL = cmp.Or(strings.TrimRight(o.BaseURL, "/"), r.BaseURL)
	for _, step := range []func() error{r.applyOptions, r.addURL, r.addBody} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	r.Name = cmp.Or(o.Name, r.Name)
	return r.Route, nil
}

func parse(statement *syntax.Stmt, sh shell, route *draft.Route) (*request, error) {
	sh.route = route
	words, stdin, err := sh.arguments(statement)
	if err != nil {
		return nil, err
	}
	r := &request{Request: draft.NewRequest(route), stdin: stdin}

	r.options, err = parseOptions(words)
	if err != nil {
		return nil, err
	}
	r.url, err = findURL(r.options)
	return r, err
}

func findURL(options []option) (draft.URL, error) {
	urls := slices.DeleteFunc(slices.Clone(options), func(o option) bool { return o.name != "url" })
	switch {
	case len(urls) == 0:
		return draft.URL{}, errors.New("the command has no URL; add one")
	case len(urls) > 1:
		return draft.URL{}, urls[1].problem("this is a second URL, or a value that lacks its quotes; give each command one URL")
	}
	// Browsers protect brackets from curl's globbing.
	return draft.SplitURL(strings.NewReplacer(`\[`, "[", `\]`, "]", `\{`, "%7B", `\}`, "%7D").Replace(urls[0].text)), nil
}

func (r *request) applyOptions() error {
	if i := slices.IndexFunc(r.options, func(o option) bool { return o.name == "aws-sigv4" }); i >= 0 {
		signing := r.options[i]
		if err := r.takeSigning(signing.text); err != nil {
			return signing.problem("%v", err)
		}
	}
	for _, option := range r.options {
		if err := r.apply(option); err != nil {
			return option.problem("%v", err)
		}
	}
	if slices.ContainsFunc(r.data, func(o option) bool { return o.name == "json" }) {
		r.ContentType = cmp.Or(r.ContentType, draft.JSON)
		r.AcceptByDefault(draft.JSON)
	} else {
		r.AcceptByDefault("*/*")
	}
	return r.SetMethod(cmp.Or(r.method, r.impliedMethod()))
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
	case "digest", "ntlm", "negotiate", "unix-socket", "abstract-unix-socket", "config", "next", "request-target", "variable":
		return fmt.Errorf("a card has nothing like --%s, so its request would be wrong; import a command without it", o.name)
	}
	return nil
}

func (r *request) addHeader(line string) error {
	name, value, hasColon := strings.Cut(line, ":")
	name = strings.TrimSpace(name)
	value = strings.TrimSpace(value)
	switch {
	case !hasColon && !strings.HasSuffix(name, ";"):
		return errors.New("this header has no colon; write it as 'Name: value'")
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

func (r *request) addURL() error {
	if r.isGet {
		r.query = append(r.query, r.joinedData())
		r.data = nil
	}
	if err := r.SetPath(r.url); err != nil {
		return err
	}
	return r.AddQueryEntries(draft.SplitQuery(r.url.Query + "&" + strings.Join(r.query, "&")))
}
