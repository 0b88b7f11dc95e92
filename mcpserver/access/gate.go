// Package access decides who is calling over HTTP: by a shared token, a client's key or an OIDC
// access token. It also keeps out web pages that have not been allowed.
package access

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"os"
	"strings"
	"sync/atomic"
	"time"

	"github.com/hookcard/hookcard/cards/credential"
	"github.com/hookcard/hookcard/exec"
)

// Options configures a Gate. With no Token, ClientsFile or OIDCIssuer, anyone is let in.
type Options struct {
	// Listening is the server's address. Beyond loopback it takes authentication, or NoAuth.
	Listening net.Addr
	NoAuth    bool

	Token       string // a bearer token that gives every tool
	ClientsFile string

	OIDCIssuer   string
	OIDCAudience string // default: PublicURL + /mcp
	// OIDCScopes are what clients are told to ask for at login. Tokens are not checked for them.
	OIDCScopes []string
	PublicURL  string // where clients reach the server, less /mcp

	// VarClaims and VarHeaders give, for a variable, the claim or request header that supplies it.
	VarClaims, VarHeaders map[string]string
	AllowOrigins          []string

	Getenv func(string) string // for ${NAME} in the clients file; default os.Getenv
	Log    *slog.Logger        // default: silence
}

// Gate admits requests. It is safe for concurrent use.
type Gate struct {
	options   Options
	open      bool // it asks for no authentication
	token     keyHash
	public    *url.URL // nil when not given
	web       webPolicy
	issuer    *issuer      // nil without OIDC
	file      *clientsFile // nil without one
	clients   atomic.Pointer[clients]
	listeners []func()
	// everyone is the entry of callers whom the clients file does not describe.
	everyone *client
}

type keyHash = [sha256.Size]byte

// NewKey returns a random client key, and its hash as the clients file takes it.
func NewKey() (key, hash string) {
	key = "hc_" + strings.ToLower(rand.Text()+rand.Text())
	sum := sha256.Sum256([]byte(key))
	return key, hex.EncodeToString(sum[:])
}

// New checks the settings, reads the clients file and asks the OIDC issuer where its keys are.
func New(ctx context.Context, o Options) (g *Gate, err error) {
	o.Log = cmp.Or(o.Log, slog.New(slog.DiscardHandler))
	if o.Getenv == nil {
		o.Getenv = os.Getenv
	}
	o.OIDCScopes, err = parseScopes(o.OIDCScopes)
	if err != nil {
		return nil, err
	}
	g = &Gate{options: o, open: o.Token == "" && o.ClientsFile == "" && o.OIDCIssuer == "", everyone: &client{authority: "server"}}
	g.everyone.Caller.ID = callerID(nil, g.everyone.authority, "")
	g.clients.Store(new(clients))
	if o.Token != "" {
		g.token = sha256.Sum256([]byte(strings.TrimSpace(o.Token)))
	}
	if err := errors.Join(g.checkOptions(), checkSources(o)); err != nil {
		return nil, err
	}
	if o.PublicURL != "" {
		g.public, err = parseWebURL(strings.TrimSuffix(strings.TrimRight(o.PublicURL, "/"), "/mcp"))
		if err != nil {
			return nil, fmt.Errorf("--public-url: %w", err)
		}
	}
	g.web, err = newWebPolicy(o.AllowOrigins, g.public, g.open && onLoopback(o.Listening))
	if err != nil {
		return nil, err
	}
	if o.ClientsFile != "" {
		g.file = &clientsFile{path: o.ClientsFile, getenv: o.Getenv, judge: credential.OfName, hasIssuer: o.OIDCIssuer != "", log: o.Log}
		loaded, err := g.file.load(g.clients.Load())
		if err != nil {
			return nil, err
		}
		g.clients.Store(loaded)
	}
	if o.OIDCIssuer != "" {
		audience := o.OIDCAudience
		if audience == "" {
			audience = resourceAt(g.public)
		}
		g.issuer, err = discover(ctx, o.OIDCIssuer, audience)
		if err != nil {
			return nil, err
		}
	}
	return g, nil
}

func (g *Gate) checkOptions() error {
	o := g.options
	switch {
	case g.open && !o.NoAuth && !onLoopback(o.Listening):
		return fmt.Errorf("%v is beyond loopback, where anyone could call your APIs; set HOOKCARD_TOKEN, --clients or --oidc-issuer, or pass --no-auth", o.Listening)
	case o.Token != "" && strings.TrimSpace(o.Token) == "":
		return errors.New("HOOKCARD_TOKEN is blank; `hookcard key` prints a good one")
	case o.OIDCIssuer == "" && (o.OIDCAudience != "" || len(o.OIDCScopes) > 0 || len(o.VarClaims) > 0):
		return errors.New("--oidc-audience, --oidc-scopes and --var-claim need --oidc-issuer")
	case o.OIDCIssuer != "" && o.OIDCAudience == "" && o.PublicURL == "":
		return errors.New("--oidc-issuer needs --public-url or --oidc-audience, so that tokens meant for other services are refused")
	}
	return nil
}

func onLoopback(address net.Addr) bool {
	tcp, ok := address.(*net.TCPAddr)
	return !ok || tcp.IP.IsLoopback() // any other kind of address is local
}

// Visitor is someone who has been let in.
type Visitor struct {
	Caller *exec.Caller
	// Expires is when its token does; zero for a key.
	Expires time.Time

	listed  *clients // the version of the file that let it in
	key     keyHash
	claims  claims            // nil unless it showed an OIDC token
	headers map[string]string // variables
}

// refusal is why a request is not let in. The client is told its text, and the log its cause as well.
type refusal struct {
	status int
	text   string
	cause  error
}

// Admit says who sent a request. If it is not ok, the request has been answered.
func (g *Gate) Admit(w http.ResponseWriter, r *http.Request) (v Visitor, ok bool) {
	refused := g.web.check(w.Header(), r)
	if refused == nil && answerPreflight(w, r) {
		return v, false
	}
	if refused == nil {
		refused = g.identify(r, &v)
	}
	if refused == nil {
		return v, true
	}
	details := []any{"why", refused.text, "from", r.RemoteAddr}
	if refused.cause != nil {
		details = append(details, "cause", fmt.Sprintf("%.300s", refused.cause))
	}
	g.options.Log.Warn("request refused", details...)
	switch {
	case refused.status == http.StatusUnauthorized:
		w.Header().Set("WWW-Authenticate", g.challenge(r, "invalid_token"))
	case refused.status == http.StatusForbidden && v.claims != nil:
		w.Header().Set("WWW-Authenticate", g.challenge(r, "insufficient_scope"))
	}
	http.Error(w, refused.text, refused.status)
	return Visitor{}, false
}

// FollowsClientsFile reports whether a visitor's access can change while the server runs.
func (g *Gate) FollowsClientsFile() bool { return g.file != nil }

// Outdated reports whether the clients file has changed since the visitor was let in.
func (g *Gate) Outdated(v Visitor) bool { return v.listed != g.clients.Load() }

// Review says who a visitor is under the current clients file, if still the same caller.
func (g *Gate) Review(v Visitor) (caller *exec.Caller, ok bool) {
	entry := g.entryFor(&v)
	if entry == nil {
		return nil, false
	}
	caller = g.callerFor(entry, &v)
	return caller, caller.ID == v.Caller.ID
}

func (g *Gate) identify(r *http.Request, v *Visitor) (refused *refusal) {
	v.listed = g.clients.Load()
	token := bearerToken(r)
	if !g.open {
		if token == "" {
			return &refusal{status: http.StatusUnauthorized, text: "no bearer token; send it in the Authorization header"}
		}
		v.key = sha256.Sum256([]byte(token)) // hashes may be compared in any time: it says nothing of the key
	}
	entry := g.entryFor(v)
	if entry == nil {
		if g.issuer == nil || strings.Count(token, ".") != 2 {
			return &refusal{status: http.StatusUnauthorized, text: "the bearer token is not a known key"}
		}
		verified, err := g.issuer.verify(r.Context(), token, v.key)
		if err != nil {
			return &refusal{http.StatusUnauthorized, "the access token is not valid here", err}
		}
		v.claims = verified.claims
		v.Expires = verified.expires
		entry = g.entryFor(v)
		if entry == nil {
			return &refusal{http.StatusForbidden, "the access token matches no client", fmt.Errorf("subject %q", v.claims.text("sub"))}
		}
	}
	v.headers, refused = g.headerVariables(r.Header)
	if refused == nil {
		v.Caller = g.callerFor(entry, v)
	}
	return refused
}

func bearerToken(r *http.Request) string {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return strings.TrimSpace(token)
}

// entryFor returns nil when the visitor is not let in.
func (g *Gate) entryFor(v *Visitor) *client {
	listed := g.clients.Load()
	var entry *client
	switch {
	case v.claims != nil && g.file != nil:
		entry = listed.matching(v.claims)
	case listed.byKey[v.key] != nil:
		entry = listed.byKey[v.key]
	case g.open, v.claims != nil, g.options.Token != "" && v.key == g.token:
		entry = g.everyone
	}
	if entry == nil || entry.shutOut {
		return nil
	}
	return entry
}
