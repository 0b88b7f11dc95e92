package send

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/hookcard/hookcard/exec/wire"
)

const loginRoutes = `
routes:
  - {name: t, path: /x}
  - {name: Sign in, method: POST, path: /auth, bodyTemplate: {password: "${API_PASSWORD}"}}`

// site answers /auth with login, and all else from the script.
func site(t *testing.T, login http.HandlerFunc, script ...http.HandlerFunc) *api {
	var calls atomic.Int32
	return newAPI(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/auth" {
			login(w, r)
		} else {
			script[min(int(calls.Add(1)), len(script))-1](w, r)
		}
	})
}

// trail lists each request's path and the value of a header.
func trail(a *api, header string) string {
	var all []string
	for _, r := range a.requests() {
		all = append(all, strings.TrimSpace(r.URL.Path+" "+r.Header.Get(header)))
	}
	return strings.Join(all, ", ")
}

func TestLoginRouteIsSharedAndRenewed(t *testing.T) {
	a := site(t, issue(3600), ok, ok, ok, answer(403, ""), ok)
	tool := loadCard(t, nil, a, `auth: {type: login, route: sign_in, token: .access_token, header: x-session, prefix: "", renewOn: [403]}`+loginRoutes)
	var group sync.WaitGroup
	for range 3 {
		req := tool.request()
		group.Go(func() { _, _, _ = tool.Send(t.Context(), req, inAMinute()) })
	}
	group.Wait()
	req := tool.request()
	same(t, "status", mustSend(t, tool.Plan, req).Status, 200)
	same(t, "requests", trail(a, "X-Session"), "/auth"+strings.Repeat(", /x access-token-1", 4)+", /auth, /x access-token-2")
	same(t, "login", a.requests()[0].body, `{"password":"correct-horse-9"}`)
	same(t, "echo", string(req.Redactor.Redact([]byte("access-token-1 access-token-2 correct-horse-9"))), "[redacted] [redacted] [redacted]")
}

func TestWhereALoginsTokenIs(t *testing.T) {
	for fields, c := range map[string]struct {
		login http.HandlerFunc
		want  string
	}{
		`token: .a.b`:                         {answer(200, `{"a":{"b":"one"}}`), "/auth, /x Bearer one, /x Bearer one"},
		`token: '$headers["x-token"]'`:        {answer(204, "", "X-Token", "one"), "/auth, /x Bearer one, /x Bearer one"},
		`token: $headers.authorization`:       {answer(200, "", "Authorization", "Bearer one"), "/auth, /x Bearer one, /x Bearer one"},
		`token: ., prefix: "Token "`:          {answer(200, "one\n", "Content-Type", "text/plain"), "/auth, /x Token one, /x Token one"},
		`token: .`:                            {answer(200, "1234e5", "Content-Type", "text/plain"), "/auth, /x Bearer 1234e5, /x Bearer 1234e5"},
		`token: .a, expiresIn: .ttl`:          {answer(200, `{"a":"one","ttl":"3600"}`), "/auth, /x Bearer one, /x Bearer one"},
		`token: .a, expiresIn: '.ttl / 1e12'`: {answer(200, `{"a":"one","ttl":1}`), "/auth, /x Bearer one, /auth, /x Bearer one"},
	} {
		a := site(t, c.login, ok)
		tool := loadCard(t, nil, a, "auth: {type: login, route: Sign in, "+fields+"}"+loginRoutes)
		tool.mustSend()
		tool.mustSend()
		same(t, fields, trail(a, "Authorization"), c.want)
	}
}

func TestLoginBelongsToItsWholeRequest(t *testing.T) {
	a, sender := site(t, issue(3600), ok), newSender(t, "127.0.0.1", nil)
	const card = `auth: {type: login, route: in, token: .access_token}
routes: [{name: t, path: /x}, {name: in, path: /auth, headers: {X-User: "{{user}}"}}]`
	for _, user := range []string{"ann", "bob", "ann"} {
		tool := loadCard(t, sender, a, card) // as after a reload
		tool.variables = map[string]string{"user": user}
		tool.mustSend()
	}
	same(t, "tokens", bearers(a), " 1  2 1")
}

func TestRefusedLoginIsNotTriedAgainUntilItsValuesChange(t *testing.T) {
	for want, c := range map[string]struct {
		token string
		login http.HandlerFunc
	}{
		"answered HTTP 401; check":      {".token", answer(401, `{"echo":"correct-horse-9"}`)},
		"404; check the method":         {".token", answer(404, "")},
		"429; the API has had too many": {".token", answer(429, "")},
		"followRedirects: true":         {"''", redirectTo("/next")},
		"auth.token finds no":           {".token", answer(200, `{"elsewhere":"correct-horse-9"}`)},
		"finds no token":                {".token", answer(200, `{"token":"a\nb"}`)},
		"auth.token fails":              {".a.token", answer(200, `{"a":"correct-horse-9"}`)},
		"errorWhen holds":               {"''", answer(200, `{"failed":true}`, "Set-Cookie", "sid=1")},
		"HTTP 200 and set no cookie":    {"''", answer(200, "", "Set-Cookie", "sid=; Max-Age=0")},
	} {
		a, sender := site(t, c.login, ok), newSender(t, "127.0.0.1", nil)
		card := "errorWhen: .failed\nauth: {type: login, route: Sign in, token: " + c.token + "}" + loginRoutes
		for range 3 {
			failure := loadCard(t, sender, a, card).mustFail(wire.TokenFailed, want, "not tried again for")
			same(t, "quotes the reply", strings.Contains(failure.Detail, "horse"), false)
		}
		loadCard(t, sender, a, strings.Replace(card, "${API_PASSWORD}", "another", 1)).mustFail(wire.TokenFailed)
		same(t, want, trail(a, ""), "/auth, /auth")
	}
}

func TestLoginThatIsDownIsNoRefusal(t *testing.T) {
	a := newAPI(t, answer(503, ""), hangUp, issue(3600), ok)
	tool := loadCard(t, nil, a, "auth: {type: login, route: Sign in, token: .access_token}"+loginRoutes)
	tool.mustFail(wire.TokenFailed, "HTTP 503")
	tool.mustSend()
	same(t, "requests", trail(a, ""), "/auth, /auth, /auth, /x")
}

// startSession sets numbered cookies on a redirect, the first of which no longer counts.
func startSession() http.HandlerFunc {
	var count atomic.Int32
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Add("Set-Cookie", "session=before-the-login; Path=/")
		w.Header().Add("Set-Cookie", fmt.Sprintf("session=session-%d; Path=/", count.Add(1)))
		w.Header().Add("Set-Cookie", "uid=10492837; Path=/elsewhere")
		http.Redirect(w, r, "/home", http.StatusSeeOther)
	}
}

func TestSessionCookiesAreUpdatedAndRedacted(t *testing.T) {
	a := site(t, startSession(), answer(200, "", "Set-Cookie", "session=session-rolled; Path=/"), answer(401, ""), ok)
	tool := loadCard(t, nil, a, "defaultHeaders: {Cookie: lang=en}\nauth: {type: login, route: Sign in}"+loginRoutes)
	req := tool.request()
	mustSend(t, tool.Plan, req)
	same(t, "echo", string(req.Redactor.Redact([]byte("session-1 session-rolled 10492837"))), "[redacted] [redacted] 10492837")
	tool.mustSend()
	same(t, "requests", trail(a, "Cookie"),
		"/auth lang=en, /x lang=en; session=session-1, /x lang=en; session=session-rolled, /auth lang=en, /x lang=en; session=session-2")
}

func TestSessionUnderAPlainNameIsRedacted(t *testing.T) {
	const echo = "3f2b8c1e-9d4a-4f6b-8a2c-5e7d9b1c3a4f sesame-1 ann@example.com.au"
	for cookies, want := range map[string]string{
		"shop=3f2b8c1e-9d4a-4f6b-8a2c-5e7d9b1c3a4f theme=sesame-1 who=ann@example.com.au": "[redacted] sesame-1 ann@example.com.au",
		"shop=sesame-1": "3f2b8c1e-9d4a-4f6b-8a2c-5e7d9b1c3a4f [redacted] ann@example.com.au",
	} {
		a := site(t, func(w http.ResponseWriter, _ *http.Request) { w.Header()["Set-Cookie"] = strings.Fields(cookies) }, ok)
		tool := loadCard(t, nil, a, "auth: {type: login, route: Sign in}"+loginRoutes)
		req := tool.request()
		mustSend(t, tool.Plan, req)
		same(t, cookies, string(req.Redactor.Redact([]byte(echo))), want)
	}
}

func TestLoginGathersCookiesOverItsRedirects(t *testing.T) {
	a := site(t, startSession(), answer(200, "", "Set-Cookie", "second=2"), ok)
	loadCard(t, nil, a, "followRedirects: true\nauth: {type: login, route: Sign in}"+loginRoutes).mustSend()
	same(t, "requests", trail(a, "Cookie"), "/auth, /home session=session-1, /x session=session-1; second=2")
}

func TestLoginThatRedirectsToARefusalIsPaused(t *testing.T) {
	a := site(t, redirectTo("/denied"), answer(401, ""))
	tool := loadCard(t, nil, a, "followRedirects: true\nauth: {type: login, route: Sign in}"+loginRoutes)
	for range 2 {
		tool.mustFail(wire.TokenFailed, "HTTP 401")
	}
	same(t, "requests", trail(a, ""), "/auth, /denied")
}

func TestSessionsThatNeverWorkDoNotLockTheAccount(t *testing.T) {
	a := site(t, startSession(), answer(401, ""))
	tool := loadCard(t, nil, a, "auth: {type: login, route: Sign in}"+loginRoutes)
	for range 5 {
		same(t, "status", tool.mustSend().Status, 401)
	}
	same(t, "logins", strings.Count(trail(a, ""), "/auth"), 2)
}

func TestErrorWhenJudgesALoginThatAnswersInText(t *testing.T) {
	for _, responseType := range []string{"text", "html"} {
		card := `auth: {type: login, route: in}
routes: [{name: t, path: /x}, {name: in, method: POST, path: /auth, errorWhen: 'contains("Wrong")', responseType: ` + responseType + "}]"
		refusing := site(t, answer(200, "<p>Wrong password", "Set-Cookie", "sid=1"), ok)
		loadCard(t, nil, refusing, card).mustFail(wire.TokenFailed, "errorWhen holds", "not tried again for")
		same(t, responseType, trail(refusing, ""), "/auth")

		accepting := site(t, answer(200, "<p>Welcome", "Set-Cookie", "sid=1"), ok)
		loadCard(t, nil, accepting, card).mustSend()
		same(t, responseType, trail(accepting, "Cookie"), "/auth, /x sid=1")
	}
}
