package e2e

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/hookcard/hookcard/internal/needs"
	"github.com/hookcard/hookcard/internal/redistest"
)

const (
	callsAtOnce = 64
	sharedLimit = 100

	replicaCard = `name: Ledger
config:
  baseUrl: %s
  routes:
    - {name: write, description: Writes., whenToUse: Always., method: POST, path: "/write/{{id}}?replica=${REPLICA}", parameters: [{name: id}]}
    - {name: limited, description: Writes., whenToUse: Seldom., method: POST, path: "/limited/{{id}}?replica=${REPLICA}", parameters: [{name: id}], maxRequestsPerMinute: %d}
    - {name: refund, description: Refunds., whenToUse: If asked., method: POST, path: "/refund/{{id}}", parameters: [{name: id}], requireApproval: true}
`
	// As by default, nginx passes a POST to the next replica only if it could not connect.
	balancerConfig = `daemon off; master_process off; pid nginx.pid; error_log stderr crit;
events {}
http {
  access_log off;
  client_body_temp_path temp; proxy_temp_path temp; fastcgi_temp_path temp; uwsgi_temp_path temp; scgi_temp_path temp;
  upstream replicas { server %s max_fails=0; server %s max_fails=0; server %s max_fails=0; keepalive 64; }
  server {
    listen %s;
    location / {
      proxy_pass http://replicas;
      proxy_http_version 1.1;
      proxy_set_header Connection "";
      proxy_set_header Host $http_host;
      add_header X-Replica $upstream_addr;
    }
  }
}`
)

// fleet is three stateless replicas on one Redis, behind nginx, and the API that they call.
type fleet struct {
	endpoint  string
	addresses []string
	arguments []string
	stops     map[string]func() error

	mu        sync.Mutex
	delivered map[string]int // by path
	sentBy    map[string]int // by replica
}

func startFleet(t *testing.T) *fleet {
	nginx := needs.Program(t, "nginx")
	f := &fleet{stops: map[string]func() error{}, delivered: map[string]int{}, sentBy: map[string]int{}}
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		f.mu.Lock()
		defer f.mu.Unlock()
		f.delivered[r.URL.Path]++
		f.sentBy[r.FormValue("replica")]++
		fmt.Fprint(w, r.URL.Path)
	}))
	t.Cleanup(api.Close)
	dir := t.TempDir()
	card, config := filepath.Join(dir, "ledger.yaml"), filepath.Join(dir, "nginx.conf")
	writeFile(t, card, fmt.Sprintf(replicaCard, api.URL, sharedLimit))
	f.arguments = []string{"serve", card, "--strict", "--stateless", "--redis", redistest.Start(t).URL}
	for range 3 {
		address := freeAddress(t)
		f.addresses = append(f.addresses, address)
		f.startReplica(t, address)
	}

	front := freeAddress(t)
	writeFile(t, config, fmt.Sprintf(balancerConfig, f.addresses[0], f.addresses[1], f.addresses[2], front))
	balancer := exec.Command(nginx, "-p", dir, "-c", config, "-e", "stderr")
	balancer.Stderr = t.Output()
	start(t, balancer)
	awaitOK(t, "http://"+front+"/healthz")
	f.endpoint = "http://" + front + "/mcp"
	return f
}

func (f *fleet) startReplica(t *testing.T, address string) {
	replica := hookcard(t, append(f.arguments, "--http", address)...)
	replica.Env = append(replica.Env, "REPLICA="+address)
	f.stops[address] = start(t, replica)
	awaitOK(t, "http://"+address+"/healthz")
}

func (f *fleet) counts() (delivered, sentBy map[string]int) {
	f.mu.Lock()
	defer f.mu.Unlock()
	return maps.Clone(f.delivered), maps.Clone(f.sentBy)
}

func (f *fleet) sent(replica string) int {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.sentBy[replica]
}

// replicaRecorder notes which replica answered last.
type replicaRecorder struct {
	http.Transport
	last atomic.Pointer[string]
}

func (r *replicaRecorder) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := r.Transport.RoundTrip(request)
	if err == nil {
		r.last.Store(new(response.Header.Get("X-Replica")))
	}
	return response, err
}

func (f *fleet) connect(t *testing.T, revision string, options *mcp.ClientOptions) (*mcp.ClientSession, *replicaRecorder) {
	recorder := &replicaRecorder{Transport: http.Transport{MaxIdleConnsPerHost: callsAtOnce}}
	transport := &mcp.StreamableClientTransport{Endpoint: f.endpoint, HTTPClient: &http.Client{Transport: recorder}}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, options).Connect(t.Context(), transport, &mcp.ClientSessionOptions{ProtocolVersion: revision})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { session.Close() })
	return session, recorder
}

// callByID returns the text of the result, or of the error.
func callByID(t *testing.T, session *mcp.ClientSession, tool string, id int64) string {
	result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: tool, Arguments: map[string]int64{"id": id}})
	if err != nil {
		return err.Error()
	}
	if text, ok := result.Content[0].(*mcp.TextContent); ok {
		return text.Text
	}
	return fmt.Sprint(result.Content)
}

func TestARollingRestartLosesAndRepeatsNoCall(t *testing.T) {
	f := startFleet(t)
	var sessions []*mcp.ClientSession
	for _, revision := range []string{"2026-07-28", "2025-11-25"} { // each holds a stream open
		session, _ := f.connect(t, revision, &mcp.ClientOptions{ToolListChangedHandler: func(context.Context, *mcp.ToolListChangedRequest) {}})
		sessions = append(sessions, session)
	}
	var (
		made    atomic.Int64
		over    atomic.Bool
		callers sync.WaitGroup
	)
	finish := func() {
		over.Store(true)
		callers.Wait()
	}
	defer finish()
	for caller := range callsAtOnce {
		callers.Go(func() {
			for !over.Load() {
				id := made.Add(1)
				if got := callByID(t, sessions[caller%len(sessions)], "write", id); got != fmt.Sprint("/write/", id) {
					t.Errorf("call %d: %s", id, got)
					return
				}
			}
		})
	}
	awaitCallsOn := func(address string) {
		before := f.sent(address)
		eventually(t, "calls on "+address, func() bool { return f.sent(address) > before+callsAtOnce || t.Failed() })
	}
	for _, address := range f.addresses {
		awaitCallsOn(address)
		if err := f.stops[address](); err != nil {
			t.Errorf("%s ended with %v", address, err)
		}
		f.startReplica(t, address)
		awaitCallsOn(address)
	}
	finish()

	delivered, sentBy := f.counts()
	for id := range made.Load() {
		if times := delivered[fmt.Sprint("/write/", id+1)]; times != 1 {
			t.Errorf("call %d was delivered %d times", id+1, times)
		}
	}
	t.Logf("%d calls, by replica %v", made.Load(), sentBy)
}

func TestReplicasShareOneRateLimit(t *testing.T) {
	f := startFleet(t)
	session, _ := f.connect(t, "", nil)
	const callsEach = 5
	var refused atomic.Int64
	var callers sync.WaitGroup
	for caller := range int64(callsAtOnce) {
		callers.Go(func() {
			for n := range int64(callsEach) {
				if strings.HasPrefix(callByID(t, session, "limited", caller*callsEach+n), "Error: rate limit reached") {
					refused.Add(1)
				}
			}
		})
	}
	callers.Wait()
	if delivered, sentBy := f.counts(); len(delivered) != sharedLimit || refused.Load() != callsAtOnce*callsEach-sharedLimit || len(sentBy) < 2 {
		t.Errorf("%d delivered, by replica %v, and %d refused; want %d delivered and the rest refused", len(delivered), sentBy, refused.Load(), sharedLimit)
	}
}

func TestAnApprovalBegunOnOneReplicaEndsOnAnother(t *testing.T) {
	f := startFleet(t)
	var recorder *replicaRecorder
	asker := make(chan string, 1)
	session, recorder := f.connect(t, "2026-07-28", &mcp.ClientOptions{ElicitationHandler: func(context.Context, *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
		asker <- *recorder.last.Load()
		return &mcp.ElicitResult{Action: "accept", Content: map[string]any{"approve": true}}, nil
	}})
	if got := callByID(t, session, "refund", 7); got != "/refund/7" {
		t.Fatal(got)
	}
	began, ended := <-asker, *recorder.last.Load()
	if delivered, _ := f.counts(); delivered["/refund/7"] != 1 || began == ended {
		t.Errorf("asked by %q, ended by %q, delivered %v", began, ended, delivered)
	}
}
