package send

import (
	"context"
	"path/filepath"
	"strings"
	"time"

	"mvdan.cc/sh/v3/syntax"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/exec/auth"
	"github.com/hookcard/hookcard/exec/wire"
)

const (
	// providerTimeout holds whatever a card allows its API, since to give up early could lose a rotated token.
	providerTimeout  = 30 * time.Second
	maxProviderBytes = 1 << 20
)

// authClient is the [auth.Client] of a plan. It gives a scheme's requests the same guard, limits and wording as any other.
type authClient struct {
	plan    *Plan
	apiHost string
}

// Login returns the person's login that the values of an oauth2_login card describe. apiHost is the name in its baseUrl.
func (p *Plan) Login(values *wire.Auth, apiHost string) (*auth.Login, error) {
	if p.unreadable != nil {
		return nil, p.unreadable
	}
	return p.sender.keyring.Login(values, authClient{plan: p, apiHost: apiHost})
}

func (c authClient) SendToProvider(ctx context.Context, req *wire.Request) (wire.Reply, error) {
	config := forOtherHost(c.plan.tls)
	if c.plan.tls.Fingerprint != "" && req.URL.Hostname() == c.apiHost { // an appliance that issues its own tokens
		config = c.plan.tls
	}
	transport, err := c.plan.sender.guard.Transport(config)
	if err != nil {
		return wire.Reply{}, err
	}
	req.Header.Set("Accept", "application/json")
	req.Header.Set("User-Agent", userAgent)
	req.HasCredential = true

	scope := newAttemptScope(ctx, providerTimeout, false)
	defer scope.end()
	trip := roundTrip{scope: scope, transport: transport, limit: maxProviderBytes}
	reply, err := trip.do(req)
	if err != nil {
		return wire.Reply{}, explain(scope, err, req.URL.Host, config)
	}
	return reply, nil
}

func (c authClient) SendLogin(ctx context.Context, req *wire.Request, session auth.Credential) (wire.Reply, error) {
	tool := cards.NewTool(c.plan.tool.Card, c.plan.loginRoute)
	plan := &Plan{sender: c.plan.sender, tool: tool, tls: c.plan.tls, transport: c.plan.transport}
	req.HasCredential = true
	login, err := plan.newCall(req, time.Time{})
	if err != nil {
		return wire.Reply{}, err
	}
	login.credential = session
	login.attempt(ctx)
	if login.reply.Status == 0 { // unlike a write, a login is judged by the page that it redirects to
		return wire.Reply{}, login.err
	}
	return login.reply, nil
}

func (c authClient) LoginCommand() string {
	tool := c.plan.tool
	path := tool.Card.At("config").File
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	// A tool's name picks its card from the file. The card's own name may be missing, or not unique.
	words := append([]string{"hookcard", "login", path, tool.Name}, c.plan.sender.LoginFlags...)
	for i, word := range words {
		if quoted, err := syntax.Quote(word, syntax.LangPOSIX); err == nil {
			words[i] = quoted
		}
	}
	return strings.Join(words, " ")
}
