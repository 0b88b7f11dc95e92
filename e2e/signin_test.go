package e2e

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/modelcontextprotocol/go-sdk/oauthex"
)

// startProvider starts oidc-provider, and returns its issuer.
func startProvider(t *testing.T) string {
	address := freeAddress(t)
	start(t, node(t, "provider.ts", address))
	awaitOK(t, "http://"+address+"/.well-known/openid-configuration")
	return "http://" + address
}

// visitor stands for a person at a browser, on the provider's own pages.
type visitor struct {
	t      *testing.T
	client *http.Client
	at     *url.URL
	page   string
}

func newVisitor(t *testing.T) *visitor {
	jar, _ := cookiejar.New(nil)
	return &visitor{t: t, client: &http.Client{Jar: jar, Timeout: patience}}
}

func (v *visitor) arrive(response *http.Response, err error) {
	v.t.Helper()
	if err != nil {
		v.t.Fatal(err)
	}
	defer response.Body.Close()
	page, _ := io.ReadAll(response.Body)
	v.page = string(page)
	v.at = response.Request.URL
	if target, err := response.Location(); err == nil {
		v.at = target
	}
}

func (v *visitor) open(address string) { v.arrive(v.client.Get(address)) }

// submit sends the page's form, with its hidden fields.
func (v *visitor) submit(fields url.Values) {
	for _, hidden := range regexp.MustCompile(`type="hidden" name="(\w+)" value="([^"]*)"`).FindAllStringSubmatch(v.page, -1) {
		fields.Set(hidden[1], hidden[2])
	}
	v.arrive(v.client.PostForm(v.at.String(), fields))
}

func (v *visitor) signInAndConsent(name string) {
	v.submit(url.Values{"login": {name}, "password": {"any"}})
	v.submit(url.Values{})
}

// personalCard is a card that asks the provider who is signed in, and the flags that go with it.
type personalCard struct {
	t    *testing.T
	args []string
}

func newPersonalCard(t *testing.T) personalCard {
	issuer := startProvider(t)
	path := filepath.Join(t.TempDir(), "card.yaml")
	writeFile(t, path, `name: Profile
config:
  baseUrl: `+issuer+`
  auth: {type: oauth2_login, issuer: "`+issuer+`", clientId: app, scopes: [openid, offline_access]}
  routes: [{name: me, path: /me, description: Says who is signed in.}]
`)
	return personalCard{t, []string{path, "--state-dir", t.TempDir()}}
}

func (c personalCard) command(name string, args ...string) *exec.Cmd {
	return hookcard(c.t, slices.Concat([]string{name}, c.args, args)...)
}

// login starts the command, and returns the first match of each pattern in what it prints.
func (c personalCard) login(flag string, patterns ...string) (cmd *exec.Cmd, found []string) {
	cmd = c.command("login", flag)
	output, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		c.t.Fatal(err)
	}
	c.t.Cleanup(func() { _ = cmd.Process.Kill() })
	for lines := bufio.NewScanner(output); len(found) < len(patterns) && lines.Scan(); {
		if match := regexp.MustCompile(patterns[len(found)]).FindString(lines.Text()); match != "" {
			found = append(found, match)
		}
	}
	if len(found) < len(patterns) {
		c.t.Fatalf("login printed only %q", found)
	}
	return cmd, found
}

func expectText(t *testing.T, got, want string) {
	t.Helper()
	if !strings.Contains(got, want) {
		t.Errorf("got %q, want %q in it", got, want)
	}
}

func TestAPersonSignsInAtARealProvider(t *testing.T) {
	t.Parallel()
	card := newPersonalCard(t)
	server := connect(t, &mcp.CommandTransport{Command: card.command("serve")}, handshakeRevision, nil)
	expectText(t, callTool(t, server, "me", "{}").Text, "Error: not signed in")

	login, printed := card.login("--no-browser", `http://\S+`)
	person := newVisitor(t)
	person.open(printed[0])
	person.signInAndConsent("first-user")
	if err := login.Wait(); err != nil {
		t.Fatal(err)
	}
	for range 2 { // the server and fresh processes take turns to rotate the token
		expectText(t, callTool(t, server, "me", "{}").Text, "first-user")
		expectText(t, run(t, card.command("call", "me")), "first-user")
	}

	login, printed = card.login("--no-browser", `http://\S+`)
	person = newVisitor(t)
	person.open(printed[0])
	person.open(person.at.String() + "/abort")
	if login.Wait() == nil {
		t.Error("a refused consent should fail the login")
	}
	expectText(t, callTool(t, server, "me", "{}").Text, "first-user")

	expectText(t, run(t, card.command("logout", "Profile")), "Signed out of Profile")
	expectText(t, callTool(t, server, "me", "{}").Text, "Error: not signed in")
}

func TestAPersonSignsInWithADeviceCode(t *testing.T) {
	t.Parallel()
	card := newPersonalCard(t)
	login, printed := card.login("--device", `http://\S+`, `[A-Z]{4}-[A-Z]{4}`)
	person := newVisitor(t)
	person.open(printed[0])
	person.submit(url.Values{"user_code": {printed[1]}, "confirm": {"yes"}})
	person.signInAndConsent("device-user")
	if err := login.Wait(); err != nil {
		t.Fatal(err)
	}
	expectText(t, run(t, card.command("call", "me")), "device-user")
}

// The client is told only the server's address and its own id. It finds the provider and the scope by itself.
func TestAnOfficialClientFindsTheHostedLogin(t *testing.T) {
	t.Parallel()
	const redirectURL = "http://127.0.0.1/callback"
	shop := newShop(t)
	address := freeAddress(t)
	start(t, hookcard(t, slices.Concat([]string{"serve", "--http", address}, shop.args(),
		[]string{"--oidc-issuer", startProvider(t), "--oidc-scopes", "tools", "--public-url", "http://" + address})...))
	awaitOK(t, "http://"+address+"/healthz")

	handler, err := auth.NewAuthorizationCodeHandler(&auth.AuthorizationCodeHandlerConfig{
		PreregisteredClient: &oauthex.ClientCredentials{ClientID: "app"},
		RedirectURL:         redirectURL,
		AuthorizationCodeFetcher: func(_ context.Context, args *auth.AuthorizationArgs) (*auth.AuthorizationResult, error) {
			person := newVisitor(t)
			person.client.CheckRedirect = func(next *http.Request, _ []*http.Request) error {
				if strings.HasPrefix(next.URL.String(), redirectURL) { // nothing listens there
					return http.ErrUseLastResponse
				}
				return nil
			}
			person.open(args.URL)
			person.signInAndConsent("hosted-user")
			answer := person.at.Query()
			return &auth.AuthorizationResult{Code: answer.Get("code"), State: answer.Get("state"), Iss: answer.Get("iss")}, nil
		},
	})
	if err != nil {
		t.Fatal(err)
	}
	session := connect(t, &mcp.StreamableClientTransport{Endpoint: "http://" + address + "/mcp", OAuthHandler: handler}, handshakeRevision, nil)
	expectText(t, callTool(t, session, "check_order", `{"order_id":"1"}`).Text, "done: GET")
	if tokens, _ := handler.TokenSource(t.Context()); tokens == nil {
		t.Error("the client got in without signing in")
	}
}
