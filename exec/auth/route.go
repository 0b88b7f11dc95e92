package auth

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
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
	fields.Literal("errorWhen", cards.NewTool(card, route).ErrorWhen) // checked with the route
	fields.Literal("responseType", route.ResponseType)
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

	if a.Token != "" {
		compileTokenHeader(a, fields, report)
		return
	}
	fields.Show("Cookie", "")
	if a.Header != "" {
		report.Fault(a.At("header"), "without token, the session is the login's cookies; add token, or remove header")
	}
}

func compileTokenHeader(a *cards.Auth, fields Fields, report *document.Report) {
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

func (s *routeSource) login(ctx context.Context, client Client) (*token, error) {
	req, failure := s.values.Login()
	if failure != nil {
		return nil, failure
	}
	fresh := &token{secrets: &s.secrets}
	var session Credential
	if s.values.Value("token") == "" {
		fresh.jar = newSessionJar()
		session = &token{jar: fresh.jar, secrets: &s.secrets} // a token apart, as the login's replies do not show that it works
	}
	answer, err := client.SendLogin(ctx, req, session)
	if err != nil {
		return nil, err
	}
	reply := newLoginReply(s.values, answer)
	if err := reply.check(ctx); err != nil {
		return nil, err
	}
	fresh.renewAt = reply.renewAt(ctx)
	if fresh.jar != nil {
		if !fresh.jar.wasSet.Load() {
			return nil, refusedLogin{answer.Status, " and set no cookie, and there is no auth.token to find a token with"}
		}
		return fresh, nil
	}
	text, err := reply.token(ctx)
	if err != nil {
		return nil, err
	}
	s.secrets.add(wire.Secret(text))
	fresh.header = s.values.Value("header")
	fresh.value = wire.Secret(s.values.Value("prefix") + text)
	return fresh, nil
}
