package draft

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/hookcard/hookcard/cards/credential"
	"github.com/hookcard/hookcard/cards/document"
)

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

// IsCredentialHeader is wider than [IsCredentialField]: the model fills no header, so doubt costs little.
func IsCredentialHeader(name, value string) bool {
	return credential.OfCookie(name) == credential.Yes || isCredential(credential.OfName(name), value)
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
	case IsCredentialHeader(name, marked):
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
