package auth

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"net/http"
	"strings"
	"time"

	"github.com/tidwall/gjson"
	"golang.org/x/net/http/httpguts"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/exec/format"
	"github.com/hookcard/hookcard/exec/jq"
	"github.com/hookcard/hookcard/exec/wire"
)

// refusedLogin is a login that the API answered, but without a token or session. It quotes none of the reply, which may hold one.
type refusedLogin struct {
	status int
	cause  string
}

func (r refusedLogin) Error() string {
	return fmt.Sprintf("the login answered HTTP %d%s; %s", r.status, r.cause, r.advice())
}

func (r refusedLogin) advice() string {
	const credentials = "check the name and password that its route sends"
	switch {
	case r.status/100 == 3:
		return credentials + ", and if the session comes after the redirect, give that route followRedirects: true"
	case r.status == http.StatusNotFound, r.status == http.StatusMethodNotAllowed:
		return "check the method and path of its route, and the name that it sends"
	case r.status == http.StatusTooManyRequests:
		return "the API has had too many requests or logins"
	}
	return credentials
}

// loginReply is the reply of a login route, as the card's programs read it.
type loginReply struct {
	values *wire.Auth
	status int
	isJSON bool
	input  jq.Input
}

func newLoginReply(values *wire.Auth, reply wire.Reply) loginReply {
	headers := map[string]string{}
	for name, lines := range reply.Header {
		headers[strings.ToLower(name)] = strings.Join(lines, ", ")
	}
	headersJSON, _ := json.Marshal(headers) // text always can be

	// A body that cannot be decoded counts as empty, since the token may be in a header.
	content, _ := format.Decode(reply, format.Options{AsValue: true, ResponseType: values.Value("responseType")})
	r := loginReply{values: values, status: reply.Status, isJSON: content.Kind == format.JSON}
	r.input = jq.Input{JSON: content.Data, Variables: []jq.Variable{{Name: "headers", JSON: headersJSON}}}
	if !r.isJSON {
		r.input.JSON, _ = json.Marshal(string(content.Data))
	}
	return r
}

// check returns an error if the status or errorWhen says that the login failed.
func (r loginReply) check(ctx context.Context) error {
	errorWhen := jq.Program(r.values.Value("errorWhen")).AsCondition()
	switch {
	case r.status >= http.StatusInternalServerError:
		return fmt.Errorf("the login failed with HTTP %d", r.status)
	case r.status >= http.StatusBadRequest:
		return refusedLogin{status: r.status}
	case errorWhen == "" || !r.isJSON && !cards.IsTextResponse(r.values.Value("responseType")):
		return nil
	}
	refused, err := errorWhen.Holds(ctx, r.input)
	if refused {
		return refusedLogin{r.status, ", and errorWhen holds of it"}
	}
	return r.programError("errorWhen", err)
}

// token returns the token, without the prefix that one from a header may have.
func (r loginReply) token(ctx context.Context) (string, error) {
	output, err := jq.Program(r.values.Value("token")).Run(ctx, r.input)
	if err != nil {
		return "", r.programError("auth.token", err)
	}
	found := gjson.ParseBytes(output)
	text := strings.TrimSpace(found.Str)
	if found.Type == gjson.Number {
		text = found.Raw // a hexadecimal token such as 12e4 is a JSON number too
	}
	if text == "" || !httpguts.ValidHeaderFieldValue(text) {
		return "", refusedLogin{r.status, ", but auth.token finds no token in the reply"}
	}
	return strings.TrimPrefix(text, r.values.Value("prefix")), nil
}

// renewAt returns zero if expiresIn gives no lifetime. The token then serves until the API turns it down.
func (r loginReply) renewAt(ctx context.Context) time.Time {
	program := jq.Program(r.values.Value("expiresIn"))
	if program == "" {
		return time.Time{}
	}
	output, err := program.Run(ctx, r.input)
	seconds := min(gjson.ParseBytes(output).Float(), math.MaxInt32)
	if err != nil || seconds <= 0 {
		return time.Time{}
	}
	return renewalTime(time.Now().Add(time.Duration(seconds * float64(time.Second))))
}

// programError counts a program that fails as a refusal, since a refusal's reply has another shape than the program expects.
func (r loginReply) programError(field string, err error) error {
	if fault, ok := errors.AsType[*jq.Error](err); ok {
		return refusedLogin{r.status, fmt.Sprintf(", but %s fails on the reply (%v)", field, fault)}
	}
	return err
}
