package cli

import (
	"maps"
	"net"
	"slices"
	"strings"
	"sync"

	"github.com/hookcard/hookcard/config"
	"github.com/hookcard/hookcard/exec"
	"github.com/hookcard/hookcard/mcpserver"
	"github.com/hookcard/hookcard/mcpserver/access"
)

// transport checks the settings of stdio or HTTP before any card is loaded. It returns the
// runner's options, which depend on who may call, and what serves.
func (c *serveCommand) transport(a *app) (options exec.Options, serve func(*mcpserver.Server) error, err error) {
	loading := c.Loading
	loading.Clients = "" // the gate reads it, once, so the two cannot see different versions
	options, err = a.runnerOptions(c.Paths, loading)
	if err != nil {
		return options, nil, err
	}
	if c.HTTP == "" {
		return options, func(server *mcpserver.Server) error { return server.ServeStdio(a.ctx, a.stdin, a.stdout) }, c.refuseHTTPSettings()
	}

	address, err := net.ResolveTCPAddr("tcp", config.ListenAddress(c.HTTP))
	if err != nil {
		return options, nil, usagef("--http: %w; write a port, or host:port", err)
	}
	gate, err := access.New(a.ctx, access.Options{
		Listening: address, NoAuth: c.NoAuth, Token: c.Token, ClientsFile: c.Clients,
		OIDCIssuer: c.OIDCIssuer, OIDCAudience: c.OIDCAudience, OIDCScopes: c.OIDCScopes, PublicURL: c.PublicURL,
		VarClaims: c.VarClaim, VarHeaders: c.VarHeader, AllowOrigins: c.AllowOrigin, Log: a.log,
	})
	if err != nil {
		return options, nil, err
	}
	options.CallerVariables = gate.Variables()
	if c.Metrics != "" && c.Clients != "" {
		metricsOf(&options).FollowClients(gate.ClientFaults)
	}
	return options, func(server *mcpserver.Server) error {
		redactSecretsOf(gate, server.Runner())
		a.logSharedLogins(server.Runner())
		a.logMissingVariables(gate, server.Runner(), c.Loading)
		listener, err := net.ListenTCP("tcp", address)
		if err != nil {
			return err
		}
		return server.Serve(a.ctx, listener, mcpserver.HTTPOptions{Gate: gate, Stateless: c.Stateless, TLSCert: c.TLSCert, TLSKey: c.TLSKey})
	}, nil
}

// logSharedLogins warns of each card that signs in as a person, also when a reload brings it.
func (a *app) logSharedLogins(runner *exec.Runner) {
	logNew := a.newWarnings(runner.SharedLogins)
	runner.OnReload(logNew)
	logNew()
}

// refuseHTTPSettings keeps anyone from believing that they narrow or guard stdio.
func (c *serveCommand) refuseHTTPSettings() error {
	given := map[string]bool{
		"--clients": c.Clients != "", "--var-claim": len(c.VarClaim) > 0, "--var-header": len(c.VarHeader) > 0,
		"--oidc-issuer": c.OIDCIssuer != "", "--oidc-audience": c.OIDCAudience != "", "--oidc-scopes": len(c.OIDCScopes) > 0,
		"--public-url": c.PublicURL != "", "--tls-cert": c.TLSCert != "", "--tls-key": c.TLSKey != "",
		"--allow-origin": len(c.AllowOrigin) > 0, "--no-auth": c.NoAuth, "--stateless": c.Stateless,
	}
	maps.DeleteFunc(given, func(_ string, isGiven bool) bool { return !isGiven })
	if len(given) == 0 {
		return nil
	}
	return usagef("%s would do nothing on stdio; add --http, or leave out the flag and its variable", strings.Join(slices.Sorted(maps.Keys(given)), ", "))
}

// newWarnings returns a function that logs those of the present warnings that were not there at its last run.
func (a *app) newWarnings(present func() []string) func() {
	var mu sync.Mutex
	var logged []string
	return func() {
		mu.Lock()
		defer mu.Unlock()
		warnings := present()
		for _, warning := range warnings {
			if !slices.Contains(logged, warning) {
				a.log.Warn(warning)
			}
		}
		logged = warnings
	}
}
