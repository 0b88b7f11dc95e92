package auth_test

import (
	"fmt"
	"net/http"
	"testing"
)

const sessionCard = "auth: {type: login, route: in}, routes: [{name: t, path: /x}, {name: in, listed: false, method: POST, path: /in, followRedirects: true}]"

// sessionSite sets cookies on the redirect of its login, and answers only the requests that send want.
func sessionSite(t *testing.T, want, reply string, setCookies ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/in" {
			w.Header()["Set-Cookie"] = setCookies
			http.Redirect(w, r, "/home", http.StatusSeeOther)
			return
		}
		if got := r.Header.Get("Cookie"); got != want {
			t.Errorf("%s got the cookies %s, want %s", r.URL.Path, got, want)
		}
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, reply)
	}
}

func TestCookiesGoBackAsTheyCame(t *testing.T) {
	for _, pair := range []string{
		`session={"id":"a8f7e6d5","roles":["a", "b"]}`,
		`session="{\"id\": 1\054 \"n\": 2}"`,
		`session="quoted"`,
		`session=a,b c`,
		`session=Zoë`,
		`user[session]=a=b`,
	} {
		site := sessionSite(t, pair, "true", pair+"; Path=/; HttpOnly", `other={"a":1}; Path=/elsewhere`, `gone={"a":1}; Max-Age=0`, "=nameless", "bare")
		expectCall(t, startProcess(t, writeCard(t, site, sessionCard), nil), "true")
	}
}

func TestJSONCookieIsRedactedWholeAndInParts(t *testing.T) {
	const value = `{"user":{"name":"Ann Example","token":"sesame-sesame"},"id":"a8f7e6d5c4b3a2f1Zq9Xw7Lm"}`
	echo := fmt.Sprintf(`[%q,"sesame-sesame","a8f7e6d5c4b3a2f1Zq9Xw7Lm","Ann Example"]`, value)
	site := sessionSite(t, "session="+value, echo, "session="+value)
	expectCall(t, startProcess(t, writeCard(t, site, sessionCard), nil), `["[redacted]","[redacted]","[redacted]","Ann Example"]`)
}

func TestTokenWithinAPlainCookieIsRedacted(t *testing.T) {
	const user = `user={"email":"ann@example.com","token":"sesame-sesame"}`
	site := sessionSite(t, user+"; sid=1", `["sesame-sesame"]`, user, "sid=1")
	expectCall(t, startProcess(t, writeCard(t, site, sessionCard), nil), `["[redacted]"]`)
}
