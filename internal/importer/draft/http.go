package draft

import (
	"cmp"
	"errors"
	"fmt"
	"mime"
	"net"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
)

// URL is a marked URL in parts, each still escaped as in the source.
type URL struct{ Scheme, User, Host, Path, Query string }

// SplitURL takes apart a marked URL. Marks may stand anywhere, which is why net/url cannot do it.
func SplitURL(marked string) URL {
	var u URL
	rest, _, _ := strings.Cut(strings.TrimSpace(marked), "#")
	rest, u.Query, _ = strings.Cut(rest, "?")
	if scheme, after, ok := strings.Cut(rest, "://"); ok && !strings.Contains(scheme, "/") {
		u.Scheme, rest = strings.ToLower(scheme), after
	}
	if slash := strings.IndexByte(rest, '/'); slash >= 0 {
		rest, u.Path = rest[:slash], rest[slash:]
	}
	if at := strings.LastIndexByte(rest, '@'); at >= 0 {
		u.User, rest = rest[:at], rest[at+1:]
	}
	u.Host = rest
	return u
}

// CardName returns the word by which a person would call the host: stripe for api.stripe.com.
func (u URL) CardName() string {
	host := strings.ToLower((&url.URL{Host: u.Host}).Hostname())
	labels := slices.DeleteFunc(strings.Split(host, "."), func(label string) bool { return IsMarked(label) || strings.ContainsAny(label, "{<") })
	if len(labels) > 1 {
		labels = labels[:len(labels)-1]
	}
	if len(labels) > 1 && slices.Contains([]string{"co", "com", "org", "net", "gov", "ac"}, labels[len(labels)-1]) {
		labels = labels[:len(labels)-1]
	}
	if len(labels) == 0 || net.ParseIP(host) != nil {
		return "api"
	}
	return cmp.Or(cards.ToolName(labels[len(labels)-1]), "api")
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

// Entry is a decoded entry of a query or a form.
type Entry struct {
	Key, Value string
	IsBare     bool // it has no "="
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

// SetBasic sets Basic authentication from a marked user:password. Either half may be an API key, so neither is written.
func (r *Route) SetBasic(marked string) {
	user, password, hasPassword := strings.Cut(marked, ":")
	if user+password == "" {
		return
	}
	if !IsMarked(user) && user != "" {
		suffix := "username"
		if hasPassword && password == "" {
			suffix = "api_key"
		}
		user = r.Own(suffix, user, "the user for Basic authentication")
	}
	const purpose = "the password for Basic authentication"
	if password = r.concealWhole("password", password, purpose); !hasPassword { // curl would ask for it
		password = r.Own("password", "", purpose)
	}
	r.Auth = cards.Auth{Type: cards.AuthBasic, Username: r.Template(user), Password: r.Template(password)}
}

// IsTransportHeader reports whether a header is one that the HTTP client must set by itself.
func IsTransportHeader(name string) bool {
	return slices.Contains([]string{
		"host", "content-length", "accept-encoding", "connection", "keep-alive", "transfer-encoding", "te", "trailer",
		"upgrade", "expect", "proxy-connection", "proxy-authorization",
	}, strings.ToLower(name))
}

// IsIdempotencyHeader reports whether a header carries a key that must be fresh on each call.
func IsIdempotencyHeader(name string) bool {
	return strings.TrimPrefix(strings.ToLower(name), "x-") == "idempotency-key"
}

// CheckHeaderName refuses a name that HTTP does not allow.
func CheckHeaderName(name string) error {
	if !httpguts.ValidHeaderFieldName(name) {
		return fmt.Errorf("%q is not a header name that HTTP allows", name)
	}
	return nil
}

// AddHeader adds a header from the source, without the credential that it may hold.
func (r *Route) AddHeader(name, marked string) error {
	if err := CheckHeaderName(name); err != nil {
		return err
	}
	switch {
	case !httpguts.ValidHeaderFieldValue(marked):
		return errors.New("the " + name + " header holds a line break or a control character")
	case IsTransportHeader(name):
	case strings.EqualFold(name, "Content-Type"):
		if !IsMediaType(marked) { // a parameter is often mistyped, and seldom needed
			marked = MediaType(marked)
		}
		if !IsMediaType(marked) {
			return errors.New("the Content-Type header is not a plain media type")
		}
		r.ContentType = marked
	case strings.EqualFold(name, "Authorization"):
		r.setAuthorization(marked)
	case IsIdempotencyHeader(name) && !IsMarked(marked):
		r.IdempotencyHeader = name
	case cards.IsCredentialName(name) || strings.Contains(strings.ToLower(name), "session"): // the model fills no header, so doubt costs little
		r.SetHeader(name, r.concealWhole(name, marked, "the value of the "+name+" header"))
	default:
		r.SetHeader(name, r.ConcealNamed(name, marked, "the "+name+" header"))
	}
	return nil
}

// SetHeader adds a header as it is. A second value joins the first, as HTTP defines.
func (r *Route) SetHeader(name, marked string) {
	for i, header := range r.Headers {
		if strings.EqualFold(header.Key, name) {
			separator := ", "
			if strings.EqualFold(name, "Cookie") {
				separator = "; "
			}
			r.Headers[i].Value += separator + r.Template(marked)
			return
		}
	}
	r.Headers = append(r.Headers, document.Pair{Key: name, Value: r.Template(marked)})
}

func (r *Route) setAuthorization(marked string) {
	scheme, token, _ := strings.Cut(marked, " ")
	const longestScheme = 20
	isScheme := token != "" && len(scheme) <= longestScheme && !strings.ContainsFunc(scheme, func(c rune) bool { return !isWordCharacter(c) })
	if !isScheme && !strings.EqualFold(marked, "Bearer") {
		scheme, token = "", marked
	}
	purpose := "the whole Authorization header"
	if scheme != "" {
		purpose = fmt.Sprintf("what follows %q in the Authorization header", scheme)
	}
	r.SetAuthorization(scheme, r.concealWhole("token", cmp.Or(strings.TrimSpace(token), "unset"), purpose))
}

// SetAuthorization sets the Authorization header to a scheme, which may be empty, and a marked credential.
func (r *Route) SetAuthorization(scheme, marked string) {
	if strings.EqualFold(scheme, "Bearer") {
		r.Auth = cards.Auth{Type: cards.AuthBearer, Token: r.Template(marked)}
		return
	}
	value := r.Template(strings.TrimSpace(scheme + " " + marked))
	r.Auth = cards.Auth{Type: cards.AuthCustomHeader, CustomHeaderName: "Authorization", CustomHeaderValue: value}
}

// The media types that choose a body's encoding.
const (
	JSON      = "application/json"
	Form      = "application/x-www-form-urlencoded"
	Multipart = "multipart/form-data"
	Binary    = "application/octet-stream"
)

// MediaType returns a Content-Type in lower case, without its parameters.
func MediaType(contentType string) string {
	mediaType, _, _ := strings.Cut(contentType, ";")
	return strings.ToLower(strings.TrimSpace(mediaType))
}

// IsMediaType reports whether text is a valid Content-Type, with nothing in it that a card would expand.
func IsMediaType(text string) bool {
	_, _, err := mime.ParseMediaType(text)
	return err == nil && strings.Contains(text, "/") && !strings.ContainsFunc(text, func(r rune) bool { return r == '{' || r < ' ' || r > '~' })
}

// IsJSON reports whether a Content-Type is JSON's, or built on it.
func IsJSON(contentType string) bool {
	mediaType := MediaType(contentType)
	return strings.Contains(mediaType, "json") && !strings.Contains(mediaType, "ndjson") && !strings.Contains(mediaType, "jsonl")
}

// SetBody says that the route has a body of this type, or none if the type is empty.
func (r *Route) SetBody(contentType string) {
	r.ContentType, r.AllowBody = contentType, contentType != "" && !r.ExpectsBody()
	switch {
	case contentType == JSON:
		r.ContentType = ""
	case contentType == "" && r.ExpectsBody():
		r.BodyTemplate = document.Text("")
	}
}

// IsText reports whether a body of this type is text that a model can write.
func IsText(contentType string) bool {
	mediaType := MediaType(contentType)
	return strings.HasPrefix(mediaType, "text/") || slices.ContainsFunc(
		[]string{"json", "jsonl", "jsonlines", "/xml", "+xml", "yaml", "graphql", "sql", "jwt", "javascript", "csv", "query"},
		func(suffix string) bool { return strings.HasSuffix(mediaType, suffix) })
}
