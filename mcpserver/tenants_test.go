package mcpserver

import (
	"bufio"
	"crypto/ed25519"
	"crypto/sha256"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/coreos/go-oidc/v3/oidc/oidctest"

	"github.com/hookcard/hookcard/exec"
	"github.com/hookcard/hookcard/mcpserver/access"
)

func entry(name, fields string) string {
	return fmt.Sprintf("\n  - {name: %s, keySha256: %x, %s}", name, sha256.Sum256([]byte("key-of-"+name)), fields)
}

func (f *fixture) serveClients(entries ...string) *site {
	return f.serve(HTTPOptions{Gate: f.gate(access.Options{ClientsFile: f.writeClients(entries...)})})
}

func (f *fixture) writeClients(entries ...string) string {
	return f.write("clients.yaml", "clients:"+strings.Join(entries, ""))
}

func (s *site) as(name string, header ...string) *httpClient {
	return s.client(append(header, "Authorization", "Bearer key-of-"+name)...)
}

func TestEachClientHasOnlyItsOwnTools(t *testing.T) {
	t.Parallel()
	entries := []string{entry("low", "tools: [w*, echo], readOnly: true"), entry("none", "tools: null"), entry("ops", "")}
	s := newFixture(t, setup{}, routes).serveClients(entries...)
	for name, want := range map[string]string{"low": "wait", "none": "", "ops": "echo wait media refund"} {
		same(t, s.as(name).begin(legacy, "{}").request("tools/list", "").tools(), want)
	}
	low := s.as("low").begin(modern, "{}")
	has(t, low.call("echo", `{"value":1}`).Error.Message, "not found")
	lacks(t, low.call("ecko", "{}").raw, "echo")
	same(t, s.as("stranger").post(cancellation(1)), http.StatusUnauthorized)
	same(t, s.get("/healthz"), http.StatusOK)

	s = newFixture(t, setup{search: true}, routes).serveClients(entries...)
	has(t, s.as("ops").begin(modern, "{}").call(exec.SearchName, `{"query":"money"}`).text(), "refund")
	low = s.as("low").begin(modern, "{}")
	lacks(t, low.call(exec.SearchName, `{"query":"money"}`).text(), "refund")
	has(t, low.call(exec.CallToolName, `{"name":"echo","arguments":{"value":1}}`).text(), "not found")
}

func TestSessionsApprovalsAndResultsBelongToTheirCaller(t *testing.T) {
	t.Parallel()
	f := newFixture(t, setup{}, routes+"    - {name: later, path: /private, executionMode: background}\n")
	s := f.serveClients(entry("a", ""), entry("b", ""))
	owner, thief := s.as("a").begin(legacy, "{}"), s.as("b")
	thief.session.Store(owner.session.Load())
	for _, method := range []string{http.MethodPost, http.MethodGet, http.MethodDelete} {
		same(t, thief.do(method, cancellation(2), nil), http.StatusNotFound)
	}

	thief = s.as("b").begin(modern, asks)
	state := s.as("a").begin(modern, asks).call("refund", `{"amount":5}`).Result.RequestState
	has(t, thief.request("tools/call", callOf("refund", `{"amount":5}`)+answering(state, yes)).text(), "Error: not approved")

	_, after, _ := strings.Cut(owner.call("later", "{}").text(), "id: ")
	fetch := fmt.Sprintf(`{"id":%q}`, strings.TrimRight(strings.Fields(after)[0], ".,;)"))
	has(t, owner.call("get_result", fetch).text(), "/private")
	lacks(t, thief.call("get_result", fetch).text(), "/private")
	same(t, f.requests.Load(), 1)
}

func TestAChangeToTheClientsReachesOpenStreams(t *testing.T) {
	t.Parallel()
	const tenantRoute = "    - {name: account, path: '/t/{{tenant}}', parameters: [{name: tenant}]}\n"
	for _, revision := range []string{legacy, modern} {
		f := newFixture(t, setup{}, routes+tenantRoute)
		s := f.serveClients(entry("removed", ""), entry("narrowed", ""), entry("untouched", "tools: [echo]"))
		removed, narrowed, untouched := s.as("removed").begin(revision, "{}"), s.as("narrowed").begin(revision, "{}"), s.as("untouched").begin(revision, "{}")
		stream := removed.subscribe()
		narrowed.subscribe()
		untouched.subscribe()

		f.writeClients(entry("narrowed", "tools: [account]"), entry("untouched", "tools: [echo]"))
		await(t, stream)
		same(t, removed.post(removed.message("tools/list", "")), http.StatusUnauthorized)
		same(t, narrowed.next().Method, listChanged)
		has(t, narrowed.request("tools/list", "").raw, `"tenant"`)

		f.writeClients(entry("narrowed", "tools: [account]"), entry("untouched", "tools: [echo]"), entry("new", "variables: {tenant: acme}"))
		same(t, narrowed.next().Method, listChanged)
		lacks(t, narrowed.request("tools/list", "").raw, `"tenant"`)
		has(t, narrowed.call("account", "{}").text(), "Error: ", "tenant")
		same(t, untouched.request("tools/list", "").tools(), "echo")
	}
}

func TestARequestThatArrivesSlowlyIsJudgedByTheNewClients(t *testing.T) {
	t.Parallel()
	f := newFixture(t, setup{}, routes)
	s := f.serveClients(entry("removed", ""), entry("narrowed", ""))
	finish := map[string]func() string{}
	for _, name := range []string{"removed", "narrowed"} {
		body := s.client().message("tools/call", callOf("echo", `{"value":1}`))
		connection, err := net.Dial("tcp", strings.TrimPrefix(s.url, "http://"))
		if err != nil {
			t.Fatal(err)
		}
		defer connection.Close()
		fmt.Fprintf(connection, "POST /mcp HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer key-of-%s\r\nContent-Type: application/json\r\n"+
			"Content-Length: %d\r\nExpect: 100-continue\r\nConnection: close\r\n\r\n", name, len(body))
		response := bufio.NewReader(connection)
		status, _ := response.ReadString('\n')
		has(t, status, "100 Continue") // so it has been let in
		finish[name] = func() string {
			fmt.Fprint(connection, body)
			text, _ := io.ReadAll(response)
			return string(text)
		}
	}
	f.writeClients(entry("narrowed", "tools: [wait]"))
	eventually(t, "the reload", func() bool { return s.as("removed").post(cancellation(1)) == http.StatusUnauthorized })
	has(t, finish["removed"](), "401 Unauthorized")
	has(t, finish["narrowed"](), "not found")
	same(t, f.requests.Load(), 0)
}

func TestAYesDoesNotSendAToolThatWasTakenAway(t *testing.T) {
	t.Parallel()
	f := newFixture(t, setup{}, routes)
	s := f.serveClients(entry("narrowed", ""), entry("untouched", ""))
	questions := map[string]func() received{}
	for _, name := range []string{"narrowed", "untouched"} {
		c := s.as(name).begin(legacy, asks)
		id := c.call("refund", `{"amount":5}`).ID
		questions[name] = func() received {
			c.send(fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,"result":%s}`, id, yes))
			answer := c.next()
			if answer.Method == listChanged {
				answer = c.next()
			}
			return answer
		}
	}
	f.writeClients(entry("narrowed", "tools: [echo]"), entry("untouched", ""))
	eventually(t, "the reload", func() bool { return s.as("narrowed").begin(modern, "{}").request("tools/list", "").tools() == "echo" })
	has(t, questions["narrowed"]().text(), "Error: not approved")
	same(t, f.requests.Load(), 0)

	f.reload("\n    - {name: other, path: /echo}") // a call in flight finishes on the old card
	same(t, questions["untouched"]().text(), `{"amount":5}`)
}

func TestACallOfSeveralRequestsStopsWhenItsToolIsTakenAway(t *testing.T) {
	t.Parallel()
	const several = routes + `
    - {name: post, description: Takes its time., method: POST, path: /wait}
    - {name: job, description: Writes twice., steps: [{call: post}, {call: post}]}
`
	calls := map[string][2]string{
		"each":  {exec.CallToolName, `{"name":"post","each":[{},{}]}`},
		"steps": {exec.CallToolName, `{"name":"job"}`},
		"query": {exec.QueryName, `{"program":"[call(\"wait\"), try call(\"wait\")]"}`},
	}
	for kind, call := range calls {
		for _, change := range []string{"enabled: false", "tools: [echo]"} {
			f := newFixture(t, setup{search: true}, several)
			s := f.serveClients(entry("a", ""))
			answer := make(chan string)
			client := s.as("a").begin(modern, "{}")
			go func() { answer <- client.call(call[0], call[1]).text() }()
			<-f.arrived
			f.writeClients(entry("a", change), entry("b", ""))
			eventually(t, "the reload", func() bool { return s.as("b").post(cancellation(1)) != http.StatusUnauthorized })
			f.release()
			has(t, kind+": "+<-answer, "no longer has the tool")
			same(t, f.requests.Load(), 1)
		}
	}
}

func TestAStreamEndsWithItsToken(t *testing.T) {
	t.Parallel()
	public, private, _ := ed25519.GenerateKey(nil)
	provider := &oidctest.Server{PublicKeys: []oidctest.PublicKey{{PublicKey: public, KeyID: "k", Algorithm: oidc.EdDSA}}}
	issuer := httptest.NewServer(provider)
	defer issuer.Close()
	provider.SetIssuer(issuer.URL)
	f := newFixture(t, setup{}, routes)
	s := f.serve(HTTPOptions{Gate: f.gate(access.Options{OIDCIssuer: issuer.URL, OIDCAudience: "hookcard"})})
	same(t, s.get("/.well-known/oauth-protected-resource/mcp"), http.StatusOK)

	var c *httpClient
	eventually(t, "a stream to open and end", func() bool { // on a slow machine the token may expire first
		claims := fmt.Sprintf(`{"iss":%q,"aud":"hookcard","sub":"ana","exp":%d}`, issuer.URL, time.Now().Unix()+2)
		c = s.client("Authorization", "Bearer "+oidctest.SignIDToken(private, "k", oidc.EdDSA, claims))
		return await(t, c.subscribe()) == http.StatusOK
	})
	same(t, c.post(cancellation(1)), http.StatusUnauthorized)
}

func TestFiftyTenantsAtOnceEachSendTheirOwnValuesAndToken(t *testing.T) {
	t.Parallel()
	const tenants, calls = 50, 10
	const card = "\n    - {name: account, path: '/{{tenant}}/{{user}}/{{n}}', parameters: [{name: n}]}\n  auth: {type: bearer, token: '{{token}}'}\n"
	f := newFixture(t, setup{}, card, "tenant", "token", "user")
	var entries []string
	for i := range tenants {
		entries = append(entries, entry(fmt.Sprint("c", i), fmt.Sprintf("variables: {tenant: t%d, token: secret-of-%[1]d}", i)))
	}
	s := f.serve(HTTPOptions{Gate: f.gate(access.Options{
		ClientsFile: f.writeClients(entries...),
		VarHeaders:  map[string]string{"tenant": "X-Tenant", "user": "X-User"},
	})})
	var all sync.WaitGroup
	for i := range tenants {
		c := s.as(fmt.Sprint("c", i), "X-Tenant", "t0", "X-User", fmt.Sprint("u", i)).begin([]string{legacy, modern}[i%2], "{}")
		all.Go(func() {
			for n := range calls {
				same(t, c.call("account", fmt.Sprintf(`{"n":"%d"}`, n)).text(), fmt.Sprintf("/t%d/u%[1]d/%d BEARER SECRET-OF-%[1]d", i, n))
			}
		})
	}
	all.Wait()
	same(t, f.requests.Load(), tenants*calls)
}
