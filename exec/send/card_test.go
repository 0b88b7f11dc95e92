package send

import (
	"cmp"
	"os"
	"strings"
	"testing"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
	rendering "github.com/hookcard/hookcard/exec/request"
	"github.com/hookcard/hookcard/exec/wire"
)

// loadedTool is the first route of a card, compiled as the Runner does it.
type loadedTool struct {
	t         *testing.T
	rendering *rendering.Plan
	*Plan
	variables map[string]string
}

func readCard(t *testing.T, sender *Sender, baseURL, config string) (*loadedTool, []document.Problem) {
	t.Helper()
	var report document.Report
	text := "name: Shop\nconfig:\n  baseUrl: " + baseURL + "\n  " + strings.ReplaceAll(config, "\n", "\n  ")
	found, _ := cards.Read("/my cards/shop.yaml", []byte(text), cards.ReadOptions{}, &report)
	env := &rendering.Environment{
		Getenv:     func(name string) string { return map[string]string{"API_PASSWORD": "correct-horse-9"}[name] },
		ReadFile:   os.ReadFile,
		IsVariable: func(name string) bool { return name == "user" },
	}
	tool := cards.NewTool(found[0], &found[0].Config.Routes[0])
	loaded := &loadedTool{t: t, rendering: rendering.Compile(tool, env, &report), Plan: sender.Compile(tool, os.ReadFile, &report)}
	var faults []document.Problem
	for _, problem := range report.Sorted() {
		if !problem.Warning {
			faults = append(faults, problem)
		}
	}
	return loaded, faults
}

func loadCard(t *testing.T, sender *Sender, a *api, config string) *loadedTool {
	t.Helper()
	tool, faults := readCard(t, cmp.Or(sender, newSender(t, "127.0.0.1", nil)), a.URL, config)
	if faults != nil {
		t.Fatal(faults)
	}
	tool.firstWait = 0
	return tool
}

func (l *loadedTool) request() *wire.Request {
	l.t.Helper()
	bound, failure := l.rendering.Bind(rendering.Input{Variables: [2]map[string]string{l.variables}})
	req := &wire.Request{Redactor: (*wire.Redactor)(nil).With(l.rendering.Secrets()...)}
	if failure == nil {
		failure = bound.Request(req)
	}
	if failure != nil {
		l.t.Fatal(failure)
	}
	return req
}

func (l *loadedTool) mustSend() wire.Reply {
	l.t.Helper()
	return mustSend(l.t, l.Plan, l.request())
}

func (l *loadedTool) mustFail(kind wire.FailureKind, parts ...string) wire.Failure {
	l.t.Helper()
	return mustFail(l.t, l.Plan, l.request(), kind, parts...)
}

func TestAuthFaultsAreShownAtTheirLine(t *testing.T) {
	const person = "auth:\n  type: oauth2_login\n  clientId: app\n  issuer: https://login.test\n  "
	const login = "auth:\n  type: login\n  route: in\n  "
	const routes = "\nroutes:\n  - name: t\n  - name: in\n"
	for _, c := range []struct {
		config string
		line   int
		want   string
	}{
		{"auth:\n  type: login\n  route: missing" + routes, 6, `no route "missing"`},
		{"auth: {type: login}" + routes, 4, "needs route"},
		{login + routes + "    parameters: [{name: otp, in: query}]", 11, "a login takes no arguments"},
		{login + routes + "    steps: [{call: t}]", 11, "cannot have steps"},
		{login + "token: '.a |'" + routes, 7, "token is a jq program"},
		{login + "expiresIn: $unknown" + routes, 7, "expiresIn is a jq program"},
		{login + "header: X-Session" + routes, 7, "add token"},
		{login + "token: .a\n  header: a b" + routes, 8, "valid header"},
		{"auth:\n  type: bearer\n  token: a\n  header: X-Key" + routes, 7, "belong to auth of type login"},
		{"auth: {type: oauth2_login, clientId: app}" + routes, 4, "needs issuer"},
		{"auth: {type: oauth2_login, clientId: app, authUrl: 'https://login.test'}" + routes, 4, "needs tokenUrl"},
		{person + "redirectUrl: https://example.com/back" + routes, 8, "address of this machine"},
		{person + "authUrl: file:///etc/passwd" + routes, 8, "authUrl must be"},
		{person + "params: {state: fixed}" + routes, 8, "sets state itself"},
		{person + "params: {scope: a}\n  scopes: [b]" + routes, 8, "keep one"},
		{"auth: {type: aws_sigv4, service: s3, accessKey: a, secretKey: b}" + routes, 4, "needs region"},
		{"auth:\n  type: oauth2_jwt\n  tokenUrl: https://login.test\n  issuer: me\n  privateKey: -----BEGIN PRIVATE KEY----- MIIE -----END PRIVATE KEY-----" + routes, 8, "with its line breaks"},
		{"auth:\n  type: oauth2_jwt\n  serviceAccount: key.json" + routes, 6, "not a JSON key"},
	} {
		_, faults := readCard(t, newSender(t, "", nil), "https://api.test", c.config)
		if len(faults) != 1 || faults[0].Line != c.line || !strings.Contains(faults[0].Message, c.want) {
			t.Errorf("%s\n got %v\nwant %q on line %d", c.config, faults, c.want, c.line)
		}
	}
}

func TestEachAttemptAndRedirectIsSignedForItself(t *testing.T) {
	a := newAPI(t, hangUp, redirectTo("/moved"), ok)
	loadCard(t, nil, a, `followRedirects: true
auth: {type: aws_sigv4, region: eu-west-1, service: s3, accessKey: AKIDEXAMPLE, secretKey: "${API_PASSWORD}", sessionToken: "${SESSION:-}"}
routes: [{name: t, path: "/bucket/a+b c"}]`).mustSend()

	sent := a.requests()
	same(t, "path", sent[0].RequestURI, "/bucket/a%2Bb%20c")
	for _, r := range sent {
		same(t, "signed", strings.Contains(r.Header.Get("Authorization"), "/eu-west-1/s3/aws4_request, SignedHeaders=host;x-amz-content-sha256;x-amz-date, "), true)
	}
	same(t, "the redirect's is its own", sent[2].Header.Get("Authorization") != sent[1].Header.Get("Authorization"), true)
}
