package auth

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/tidwall/gjson"
	"golang.org/x/net/http/httpguts"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/exec/format"
	"github.com/hookcard/hookcard/exec/jq"
	"github.com/hookcard/hookcard/exec/wire"
)

const (
	// firstPause follows a refused login, so that a wrong password does not lock the account. Each further refusal doubles it.
	firstPause   = 30 * time.Second
	maxDoublings = 12
)

// routeLogin is the type login: one of the card's routes gives a token, or sets a session's cookies.
type routeLogin struct{}

func (routeLogin) Compile(card *cards.Card, fields Fields, report *document.Report) {
	a := &card.Config.Auth
	route := card.LoginRoute()
	switch {
	case a.Route == "": // reported with the card
		return
	case route == nil:
		report.Fault(a.At("route"), "the card has no route %q to sign in with; add it under routes, or correct the name", a.Route)
		return
	case len(route.Steps) > 0:
		report.Fault(route.At("steps"), "a login is one request, so its route cannot have steps; give it a method and a path")
		return
	}
	fields.Login(route)
	compileProgram := func(key, program string) {
		if program == "" {
			return
		}
		fields.Literal(key, program)
		// The parser's error is left out, as it would quote a token that was written here by mistake.
		if _, err := jq.Compile(program, "headers"); err != nil {
			report.Fault(a.At(key), `with type login, %s is a jq program over the login's reply; write one such as .data.%[1]s or $headers["x-name"]`, key)
		}
	}
	compileProgram("token", a.Token)
	compileProgram("expiresIn", a.ExpiresIn)

	if a.Token == "" {
		fields.Show("Cookie", "")
		if a.Header != "" {
			report.Fault(a.At("header"), "without token, the session is the login's cookies; add token, or remove header")
		}
		return
	}
	header := http.CanonicalHeaderKey(cmp.Or(a.Header, bearerHeader))
	prefix := *cmp.Or(a.Prefix, new(bearerPrefix))
	if !httpguts.ValidHeaderFieldName(header) || !httpguts.ValidHeaderFieldValue(prefix) {
		report.Fault(a.At("header"), "header and prefix do not make a valid header; write a name such as X-Auth-Token, and a prefix on one line")
	}
	if header == bearerHeader && prefix != "" && !strings.ContainsAny(prefix, " =:") {
		report.Warn(a.At("prefix"), `the token follows the prefix with no space; if the API wants one, write "%s "`, prefix)
	}
	fields.Literal("header", header)
	fields.Literal("prefix", prefix)
	fields.Show(header, prefix)
}

func (routeLogin) NewSource(values *wire.Auth, _ *Keyring) Source {
	source := &routeSource{values: values}
	source.fetch = source.renew
	return source
}

type routeSource struct {
	tokenSource
	values *wire.Auth

	refusals   int // in a row
	refusal    error
	pauseUntil time.Time

	unproven int // sessions in a row that the API turned down at once
}

func (s *routeSource) renew(ctx context.Context, client Client, stale *token) (*token, error) {
	if s.keepsSession(stale) {
		return &token{jar: stale.jar, renewAt: stale.renewAt, secrets: &s.secrets}, nil
	}
	if s.refusal != nil && !isDue(s.pauseUntil) {
		return nil, s.pausedError()
	}
	fresh, err := s.login(ctx, client)
	if refusal, ok := errors.AsType[refusedLogin](err); ok {
		s.refusal = refusal
		s.refusals++
		s.pause(s.refusals)
		return nil, s.pausedError()
	}
	if err == nil {
		s.refusal = nil
		s.refusals = 0
	}
	return fresh, err
}

// keepsSession reports whether a session that the API turned down is kept for now, in place of another login.
// Many sites set a cookie for a wrong password too, so sessions that never work are paused as refusals are.
func (s *routeSource) keepsSession(stale *token) bool {
	switch {
	case stale == nil || stale.jar == nil || s.refusal != nil:
		return false
	case stale.accepted.Load() || !stale.rejected.Load():
		s.unproven = 0
		return false
	case s.unproven > 0 && !isDue(s.pauseUntil):
		return true
	}
	s.unproven++
	s.pause(s.unproven)
	return false
}

func (s *routeSource) pause(failures int) {
	s.pauseUntil = time.Now().Add(firstPause << min(failures-1, maxDoublings))
}

func (s *routeSource) pausedError() error {
	return fmt.Errorf("%w. To keep the account from being locked, the login is not tried again for %v, unless its values change",
		s.refusal, time.Until(s.pauseUntil).Round(time.Second))
}

// refusedLogin is a login that the API answered, but without a token or session. It quotes none of the reply, which may hold one.
type refusedLogin string

func (r refusedLogin) Error() string { return string(r) }

func (s *routeSource) login(ctx context.Context, client Client) (*token, error) {
	fresh := &token{secrets: &s.secrets}
	var session Credential
	var jar *sessionJar
	if s.values.Value("token") == "" {
		jar = newSessionJar()
		fresh.jar = jar
		session = fresh
	}
	req, failure := s.values.Login()
	if failure != nil {
		return nil, failure
	}
	reply, err := client.SendLogin(ctx, req, session)
	switch {
	case err != nil:
		return nil, err
	case reply.Status >= http.StatusInternalServerError:
		return nil, fmt.Errorf("the login failed with HTTP %d", reply.Status)
	case reply.Status >= http.StatusBadRequest:
		return nil, refusedLogin(fmt.Sprintf("the login was refused with HTTP %d; check the name and password that its route sends", reply.Status))
	}

	if jar == nil {
		err = s.readToken(ctx, reply, fresh)
	} else if !jar.wasSet.Load() {
		err = refusedLogin(fmt.Sprintf("the login answered HTTP %d and set no cookie; check its name and password, or give auth.token if the reply holds a token", reply.Status))
	}
	if err != nil {
		return nil, err
	}
	fresh.accepted.Store(false) // the login's own replies prove nothing
	if lifetime := s.find(ctx, "expiresIn", reply).Float(); lifetime > 0 {
		fresh.renewAt = renewalTime(time.Now().Add(time.Duration(min(lifetime, math.MaxInt32) * float64(time.Second))))
	}
	return fresh, nil
}

func (s *routeSource) readToken(ctx context.Context, reply wire.Reply, into *token) error {
	found := s.find(ctx, "token", reply)
	text := strings.TrimSpace(found.String())
	if found.Type != gjson.String && found.Type != gjson.Number || text == "" || !httpguts.ValidHeaderFieldValue(text) {
		return refusedLogin(fmt.Sprintf("the login answered HTTP %d, but auth.token finds no token in the reply; check that program, and the name and password", reply.Status))
	}
	prefix := s.values.Value("prefix")
	text = strings.TrimPrefix(text, prefix) // a token that comes in a header may have it already
	s.secrets.add(wire.Secret(text))
	into.header = s.values.Value("header")
	into.value = wire.Secret(prefix + text)
	return nil
}

// find runs the program of a field over the login's reply. It finds nothing if there is no program, or if that fails.
func (s *routeSource) find(ctx context.Context, key string, reply wire.Reply) gjson.Result {
	program := jq.Program(s.values.Value(key))
	if program == "" {
		return gjson.Result{}
	}
	headers := map[string]string{}
	for name, values := range reply.Header {
		headers[strings.ToLower(name)] = strings.Join(values, ", ")
	}
	headersJSON, _ := json.Marshal(headers) // text always can be

	content, _ := format.Decode(reply, format.Options{AsValue: true}) // the token may be in a header all the same
	body := content.Data
	if content.Kind != format.JSON {
		body, _ = json.Marshal(string(content.Data))
	}
	output, _ := program.Run(ctx, jq.Input{JSON: body, Variables: []jq.Variable{{Name: "headers", JSON: headersJSON}}})
	return gjson.ParseBytes(output)
}

// sessionJar is a standard jar that notes whether a cookie was set, which the standard one tells only for a given URL.
type sessionJar struct {
	http.CookieJar
	wasSet atomic.Bool
}

func newSessionJar() *sessionJar {
	jar, _ := cookiejar.New(nil) // it cannot fail, and serves one origin, so it needs no list of suffixes
	return &sessionJar{CookieJar: jar}
}

// SetCookies implements [http.CookieJar].
func (j *sessionJar) SetCookies(address *url.URL, cookies []*http.Cookie) {
	j.CookieJar.SetCookies(address, cookies)
	if slices.ContainsFunc(cookies, func(c *http.Cookie) bool { return c.Value != "" && c.MaxAge >= 0 }) {
		j.wasSet.Store(true)
	}
}
