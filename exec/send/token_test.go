package send

import (
	"crypto"
	"crypto/rand"
	"crypto/rsa"
	"crypto/sha256"
	"crypto/x509"
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"net/http"
	"path"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/exec/wire"
)

// issue answers with numbered tokens.
func issue(lifetime int) http.HandlerFunc {
	var count atomic.Int32
	return func(w http.ResponseWriter, r *http.Request) {
		n := count.Add(1)
		answer(200, fmt.Sprintf(`{"access_token":"access-token-%d","refresh_token":"refresh-token-%d","token_type":"bearer","expires_in":%d}`, n, n, lifetime))(w, r)
	}
}

// grant is the resolved fields of a card's auth, its type included.
type grant map[string]string

func (g grant) values() *wire.Auth {
	values := &wire.Auth{Type: g["type"], Values: map[string]wire.Secret{}, Digest: fmt.Sprintf("%q", g)}
	for key, value := range g {
		values.Values[key] = wire.Secret(value)
	}
	return values
}

func clientGrant(tokens *api) grant {
	return grant{"type": cards.AuthClientCredentials, "tokenUrl": tokens.URL + "/token", "clientId": "app:1", "clientSecret": "client/secret"}
}

func granted(t testing.TB, a *api, g grant) *wire.Request {
	req := request(t, "POST", a.URL, "{}")
	req.Auth = g.values()
	req.Header.Set("Authorization", "the card's")
	return req
}

func bearers(a *api) string {
	var all []string
	for _, r := range a.requests() {
		all = append(all, strings.TrimPrefix(strings.Join(r.Header["Authorization"], "+"), "Bearer access-token-"))
	}
	return strings.Join(all, " ")
}

var post = cards.Route{Method: "POST"}

func TestClientCredentials(t *testing.T) {
	tokens, a := newAPI(t, issue(3600)), newAPI(t, ok)
	grant, sender := clientGrant(tokens), newSender(t, "127.0.0.1", nil)
	grant["scopes"] = "read write"
	grant["params"] = "audience=a%26b"
	var group sync.WaitGroup
	for range 20 {
		p, req := compile(t, sender, cards.Config{}, post), granted(t, a, grant) // as after a reload
		group.Go(func() {
			if _, _, failure := p.Send(t.Context(), req, inAMinute()); failure != nil {
				t.Error(failure)
			}
			same(t, "echo", string(req.Redactor.Redact([]byte("access-token-1 refresh-token-1"))), "[redacted] [redacted]")
		})
	}
	group.Wait()
	same(t, "fetches", len(tokens.requests()), 1)
	same(t, "form", tokens.requests()[0].body, "audience=a%26b&grant_type=client_credentials&scope=read+write")
	user, password, _ := tokens.requests()[0].BasicAuth()
	same(t, "client, form-encoded as RFC 6749 asks", user+" "+password, "app%3A1 client%2Fsecret")

	grant["clientSecret"] = "another tenant's"
	mustSend(t, compile(t, sender, cards.Config{}, post), granted(t, a, grant))
	same(t, "tokens", bearers(a), strings.Repeat("1 ", 20)+"2")
}

func TestOneRefreshOn401(t *testing.T) {
	denied := answer(401, "")
	tokens, a, p := newAPI(t, issue(3600)), newAPI(t, denied, ok, denied), planFor(t, post)
	req := granted(t, a, clientGrant(tokens))
	reply, attempts, _ := p.Send(t.Context(), req, inAMinute())
	same(t, "status", reply.Status, 200)
	same(t, "attempts", attempts, 2)
	same(t, "echo", string(req.Redactor.Redact([]byte("access-token-1 access-token-2"))), "[redacted] [redacted]")
	same(t, "status", mustSend(t, p, granted(t, a, clientGrant(tokens))).Status, 401)
	same(t, "tokens", bearers(a), "1 2 2 3")
}

func TestSimultaneous401sShareOneRefresh(t *testing.T) {
	const calls = 10
	var rejected, group sync.WaitGroup
	rejected.Add(calls)
	tokens, p := newAPI(t, issue(3600)), planFor(t, post)
	a := newAPI(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") == "Bearer access-token-1" {
			rejected.Done()
			rejected.Wait()
			w.WriteHeader(http.StatusUnauthorized)
		}
	})
	for range calls {
		req := granted(t, a, clientGrant(tokens))
		group.Go(func() {
			reply, _, _ := p.Send(t.Context(), req, inAMinute())
			same(t, "status", reply.Status, 200)
		})
	}
	group.Wait()
	same(t, "fetches", len(tokens.requests()), 2)
}

func Test401AfterARedirectDoesNotRepeatTheWrite(t *testing.T) {
	a := newAPI(t, answer(303, "", "Location", "/done"), answer(401, ""), ok)
	p := planFor(t, cards.Route{Method: "POST", Policy: cards.Policy{FollowRedirects: new(true)}})
	_, _, failure := p.Send(t.Context(), granted(t, a, clientGrant(newAPI(t, issue(3600)))), inAMinute())
	same(t, "may have arrived", failure != nil && failure.MayHaveArrived, true)
	same(t, "requests", len(a.requests()), 2)
}

func TestTokenServesUntilItExpires(t *testing.T) {
	for lifetime, want := range map[int]string{-1: "1 2", 0: "1 1", 3600: "1 1"} {
		tokens, a, p := newAPI(t, issue(lifetime)), newAPI(t, ok), planFor(t, post)
		for range 2 {
			mustSend(t, p, granted(t, a, clientGrant(tokens)))
		}
		same(t, fmt.Sprint("lifetime ", lifetime), bearers(a), want)
	}
}

func TestSecretGoesInTheFormWhereBasicIsRefused(t *testing.T) {
	tokens, a, p := newAPI(t, answer(400, `{"error":"invalid_request"}`), issue(-1)), newAPI(t, ok), planFor(t, post)
	for range 2 {
		mustSend(t, p, granted(t, a, clientGrant(tokens)))
	}
	same(t, "fetches", len(tokens.requests()), 3)
	for _, r := range tokens.requests()[1:] {
		same(t, "client", r.form().Get("client_secret")+r.Header.Get("Authorization"), "client/secret")
	}
}

func TestTokenServerFailures(t *testing.T) {
	elsewhere := newAPI(t, issue(3600))
	for want, c := range map[string]struct {
		reply   http.HandlerFunc
		fetches int
	}{
		"HTTP 401: invalid_client not [redacted]": {answer(401, `{"error":"invalid_client","error_description":"not client/secret"}`), 3},
		"HTTP 200: invalid_scope":                 {answer(200, `{"error":"invalid_scope"}`), 3},
		"HTTP 500":                                {answer(500, "client/secret"), 1},
		"HTTP 307":                                {answer(307, "", "Location", elsewhere.URL), 1},
		"no usable access_token":                  {answer(200, "<html>client/secret"), 1},
		"access_token; check":                     {answer(200, `{"access_token":"a\nb"}`), 1},
		"ended before a reply came":               {hangUp, 3},
	} {
		tokens, a := newAPI(t, c.reply), newAPI(t, ok)
		failure := mustFail(t, planFor(t, post), granted(t, a, clientGrant(tokens)), wire.TokenFailed, want)
		if failure.MayHaveArrived || strings.Contains(failure.Detail, "client/secret") || strings.Contains(failure.Detail, "/token") {
			t.Errorf("got %#v", failure)
		}
		same(t, want, len(tokens.requests()), c.fetches)
		same(t, want, len(a.requests())+len(elsewhere.requests()), 0)
	}
}

func TestFailedFetchIsNotRemembered(t *testing.T) {
	tokens, a, p := newAPI(t, answer(503, ""), issue(3600)), newAPI(t, ok), planFor(t, post)
	mustFail(t, p, granted(t, a, clientGrant(tokens)), wire.TokenFailed)
	mustSend(t, p, granted(t, a, clientGrant(tokens)))
}

func TestTokenURLIsGuarded(t *testing.T) {
	tokens, a := newAPI(t, issue(3600)), newAPI(t, ok)
	p := compile(t, newSender(t, a.Listener.Addr().String(), nil), cards.Config{}, post)
	mustFail(t, p, granted(t, a, clientGrant(tokens)), wire.Refused, "AGENT_EGRESS_ALLOW")
	same(t, "fetches", len(tokens.requests()), 0)
}

func TestSecretIsTriedUnescapedToo(t *testing.T) {
	accept := issue(-1)
	tokens := newAPI(t, func(w http.ResponseWriter, r *http.Request) {
		if user, password, _ := r.BasicAuth(); user+" "+password == "app k9+Zq/4Lm0aa==" {
			accept(w, r)
		} else {
			answer(401, `{"error":"invalid_client"}`)(w, r)
		}
	})
	a, p := newAPI(t, ok), planFor(t, post)
	for range 2 {
		mustSend(t, p, granted(t, a, grant{"type": cards.AuthClientCredentials, "tokenUrl": tokens.URL, "clientId": "app", "clientSecret": "k9+Zq/4Lm0aa=="}))
	}
	same(t, "three ways, and then the one that worked", len(tokens.requests()), 4)
}

func TestAnswersThatBendTheStandard(t *testing.T) {
	for name, c := range map[string]struct {
		body, contentType string
		fetches           int
	}{
		"fraction":        {`{"access_token":"access-token-1","expires_in":3600.0}`, "application/json", 1},
		"expired, quoted": {`{"access_token":"access-token-1","expires_in":"-1.5"}`, "application/json", 2},
		"no lifetime":     {`{"access_token":"access-token-1","expires_in":null}`, "application/json", 1},
		"JSON as text":    {`{"access_token":"access-token-1"}`, "text/plain; charset=utf-8", 1},
		"a form as text":  {`access_token=access-token-1&expires_in=-1`, "text/plain", 2},
	} {
		tokens, a, p := newAPI(t, answer(200, c.body, "Content-Type", c.contentType)), newAPI(t, ok), planFor(t, post)
		for range 2 {
			mustSend(t, p, granted(t, a, clientGrant(tokens)))
		}
		same(t, name, bearers(a), "1 1")
		same(t, name, len(tokens.requests()), c.fetches)
	}
}

func TestReplacedTokensStayRedacted(t *testing.T) {
	tokens, a, p := newAPI(t, issue(-1)), newAPI(t, ok), planFor(t, post)
	var req *wire.Request
	for range 3 {
		req = granted(t, a, clientGrant(tokens))
		mustSend(t, p, req)
	}
	same(t, "echo", string(req.Redactor.Redact([]byte("access-token-1 refresh-token-2 access-token-3"))), "[redacted] [redacted] [redacted]")
}

func TestRenewOn(t *testing.T) {
	for name, c := range map[string]struct {
		method  string
		status  int
		bearers string // of this call, and then of the next
	}{
		"read after a redirect to the login page": {"GET", 302, "1 2 2"},
		"write after a 4xx":                       {"POST", 403, "1 2 2"},
		"write after a redirect":                  {"POST", 302, "1 2"},
		"write after a 5xx":                       {"POST", 500, "1 2"},
		"a status that is not listed":             {"GET", 401, "1 1"},
	} {
		tokens, a := newAPI(t, issue(3600)), newAPI(t, answer(c.status, "", "Location", "/login"), ok)
		config := cards.Config{Auth: cards.Auth{RenewOn: []int{302, 403, 500}}, Policy: cards.Policy{FollowRedirects: new(true)}}
		p := compile(t, newSender(t, "127.0.0.1", nil), config, cards.Route{Method: c.method})
		for range 2 {
			req := granted(t, a, clientGrant(tokens))
			req.Method = c.method
			mustSend(t, p, req)
		}
		same(t, name, bearers(a), c.bearers)
	}
}

func TestJWTAssertion(t *testing.T) {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		t.Fatal(err)
	}
	der, _ := x509.MarshalPKCS8PrivateKey(key)
	pkcs8 := pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: der})
	pkcs1 := pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)})
	tokens, a, p := newAPI(t, issue(3600)), newAPI(t, ok), planFor(t, post)
	account := fmt.Sprintf(`{"client_email":"robot","private_key":%q,"private_key_id":"k2","token_uri":%q}`, pkcs8, tokens.URL)

	for i, c := range []struct {
		grant grant
		want  string
	}{
		{grant{"tokenUrl": tokens.URL, "issuer": "me", "privateKey": string(pkcs1)}, "kid= iss=me sub=me aud=URL scope= form="},
		{
			grant{"tokenUrl": tokens.URL, "issuer": "me", "subject": "ana", "audience": "you", "keyId": "k1", "scopes": "a b", "privateKey": strings.ReplaceAll(string(pkcs8), "\n", `\n`)},
			"kid=k1 iss=me sub=ana aud=you scope=a b form=a b",
		},
		{grant{"serviceAccount": account, "scopes": "a"}, "kid=k2 iss=robot sub= aud=URL scope=a form="},
	} {
		c.grant["type"] = cards.AuthJWT
		mustSend(t, p, granted(t, a, c.grant))
		form := tokens.requests()[i].form()
		same(t, "grant type", form.Get("grant_type"), "urn:ietf:params:oauth:grant-type:jwt-bearer")

		var parts [3][]byte
		for i, part := range strings.Split(form.Get("assertion"), ".") {
			parts[i], _ = base64.RawURLEncoding.DecodeString(part)
		}
		signed := sha256.Sum256([]byte(strings.TrimSuffix(form.Get("assertion"), path.Ext(form.Get("assertion")))))
		var got struct {
			Alg, Kid, Iss, Sub, Aud, Scope, Jti string
			Iat, Exp                            int64
		}
		if err := errors.Join(json.Unmarshal(parts[0], &got), json.Unmarshal(parts[1], &got), rsa.VerifyPKCS1v15(&key.PublicKey, crypto.SHA256, signed[:], parts[2])); err != nil {
			t.Fatal(err)
		}
		same(t, "claims", fmt.Sprintf("kid=%s iss=%s sub=%s aud=%s scope=%s form=%s", got.Kid, got.Iss, got.Sub, got.Aud, got.Scope, form.Get("scope")),
			strings.Replace(c.want, "URL", tokens.URL, 1))
		if now := time.Now().Unix(); got.Alg != "RS256" || got.Jti == "" || got.Iat > now || got.Exp <= now {
			t.Errorf("got %+v", got)
		}
	}

	mustFail(t, p, granted(t, a, grant{"type": cards.AuthJWT, "tokenUrl": tokens.URL, "privateKey": "key.pem"}), wire.TokenFailed, "auth.privateKey")
	mustFail(t, p, granted(t, a, grant{"type": cards.AuthJWT, "tokenUrl": tokens.URL, "serviceAccount": "{}"}), wire.TokenFailed, "auth.serviceAccount")
}
