package draft

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/url"
	"slices"
	"strings"
)

// URL is a marked URL in parts, each still escaped as in the source.
type URL struct{ Scheme, User, Host, Path, Query string }

// SplitURL takes apart a marked URL. Marks may stand anywhere, which is why net/url cannot do it.
func SplitURL(marked string) URL {
	var u URL
	rest, _, _ := strings.Cut(strings.TrimSpace(marked), "#")
	rest, u.Query, _ = strings.Cut(rest, "?")
	if scheme, after, ok := strings.Cut(rest, "://"); ok && !strings.Contains(scheme, "/") {
		u.Scheme = scheme
		if !isBlank(scheme) {
			u.Scheme = strings.ToLower(scheme)
		}
		rest = after
	}
	if slash := strings.IndexByte(rest, '/'); slash >= 0 {
		u.Path = rest[slash:]
		rest = rest[:slash]
	}
	if at := strings.LastIndexByte(rest, '@'); at >= 0 {
		u.User = rest[:at]
		rest = rest[at+1:]
	}
	u.Host = rest
	return u
}

// CardName returns the host with its port, less the labels that are blanks.
// Variables are named after the card, so two services never get each other's credential.
func (u URL) CardName() string {
	labels := slices.DeleteFunc(strings.Split(u.Host, "."), isBlank)
	name := strings.NewReplacer("$", "", "{", "", "}", "").Replace(strings.Join(labels, "."))
	return cmp.Or(strings.ToLower(name), "api")
}

// WithScheme gives a scheme to a URL that has none, unless a variable may hold it.
// A public host gets https, since a credential must not cross the internet over http.
func (u URL) WithScheme() URL {
	afterVariable := strings.TrimPrefix(u.Host, CutMark(u.Host))
	if u.Scheme != "" || afterVariable != u.Host && !strings.HasPrefix(afterVariable, ".") {
		return u
	}
	host, port, err := net.SplitHostPort(u.Host)
	if err != nil {
		host = strings.Trim(u.Host, "[]")
	}
	isLocal := net.ParseIP(host) != nil || !strings.Contains(host, ".") || strings.HasSuffix(host, ".localhost")
	u.Scheme = "https"
	if port != "443" && (port != "" || isLocal) {
		u.Scheme = "http"
	}
	return u
}

// SetServer sets baseUrl to the scheme and host of u, and basePath. A user in u becomes Basic authentication.
func (r *Route) SetServer(u URL, basePath string) error {
	origin := u.Scheme + "://" + u.Host
	switch {
	case u.Scheme == "" && IsMarked(u.Host):
		origin = u.Host // a variable holds both
	case u.Scheme != "http" && u.Scheme != "https" && !IsMarked(u.Scheme):
		return fmt.Errorf("its URL starts with %q, and a card speaks only http and https", u.Scheme+":")
	case !IsMarked(origin):
		if parsed, err := url.Parse(origin); err != nil || parsed.Hostname() == "" {
			return fmt.Errorf("%q is not a host name", u.Host)
		}
	}
	if err := CheckPath(basePath); err != nil {
		return err
	}
	r.BaseURL = r.Template(origin) + r.PathTemplate(strings.TrimRight(basePath, "/"))
	if u.User != "" {
		r.SetBasic(Unescape(u.User))
	}
	return nil
}

// CheckPath refuses a path that servers and proxies would each resolve in their own way.
func CheckPath(path string) error {
	if segments := strings.Split(Unescape(path), "/"); slices.Contains(segments, ".") || slices.Contains(segments, "..") {
		return errors.New("its path has a . or .. segment; write the path that it stands for")
	}
	return nil
}

// ConcealPath returns the path of u with variables for its credentials, some of which only the host gives away.
func (r *Route) ConcealPath(u URL) string {
	whole := r.Conceal(u.Host+u.Path, "the URL")
	if slash := strings.IndexByte(whole, '/'); slash >= 0 {
		return whole[slash:]
	}
	return ""
}

// PathTemplate is Template for a URL's path, where percent-encoding keeps text from being read as syntax.
func (r *Route) PathTemplate(marked string) string {
	return r.unmark(marked, func(text string, beforeMark bool) string {
		text = strings.ReplaceAll(strings.ReplaceAll(text, "{", "%7B"), "}", "%7D")
		if stem, ok := strings.CutSuffix(text, "$"); ok && beforeMark {
			return stem + "%24"
		}
		return text
	})
}

// Unescape decodes percent-encoding, and returns text that is not validly encoded as it is.
func Unescape(text string) string {
	if decoded, err := url.PathUnescape(text); err == nil {
		return decoded
	}
	return text
}

// SplitQuery returns the entries of a query or form in order, which net/url does not keep.
func SplitQuery(query string) (entries []Entry) {
	for entry := range strings.SplitSeq(strings.ReplaceAll(query, "+", " "), "&") {
		if key, value, ok := strings.Cut(entry, "="); entry != "" {
			entries = append(entries, Entry{Key: Unescape(key), Value: Unescape(value), IsBare: !ok})
		}
	}
	return entries
}
