package cli

import (
	"maps"
	"net"
	"slices"

	"github.com/hookcard/hookcard/config"
	"github.com/hookcard/hookcard/mcpserver"
	"github.com/hookcard/hookcard/mcpserver/access"
)

func (a *app) accessOptions(loading config.Loading) access.Options {
	return access.Options{ClientsFile: loading.Clients, VarClaims: loading.VarClaim, VarHeaders: loading.VarHeader, Log: a.log}
}

// callerVariables returns the names that callers over HTTP can supply. Every command that loads cards needs them.
func (a *app) callerVariables(loading config.Loading) ([]string, error) {
	names := slices.AppendSeq(slices.Collect(maps.Keys(loading.VarClaim)), maps.Keys(loading.VarHeader))
	if loading.Clients == "" {
		return names, nil
	}
	gate, err := access.New(a.ctx, access.Options{ClientsFile: loading.Clients})
	if err != nil {
		return nil, err
	}
	return append(names, gate.Variables()...), nil
}

// transport checks the settings of stdio or HTTP before any card is loaded, and returns what serves.
func (c *serveCommand) transport(a *app) (serve func(*mcpserver.Server) error, err error) {
	if c.HTTP == "" {
		return func(server *mcpserver.Server) error { return server.ServeStdio(a.ctx, a.stdin, a.stdout) }, nil
	}
	address, err := net.ResolveTCPAddr("tcp", config.ListenAddress(c.HTTP))
	if err != nil {
		return nil, usagef("--http: %w", err)
	}
	options := a.accessOptions(c.Loading)
	options.Listening, options.NoAuth, options.Token, options.AllowOrigins = address, c.NoAuth, c.Token, c.AllowOrigin
	options.OIDCIssuer, options.OIDCAudience, options.PublicURL = c.OIDCIssuer, c.OIDCAudience, c.PublicURL
	gate, err := access.New(a.ctx, options)
	if err != nil {
		return nil, err
	}
	return func(server *mcpserver.Server) error {
		listener, err := net.ListenTCP("tcp", address)
		if err != nil {
			return err
		}
		return server.Serve(a.ctx, listener, mcpserver.HTTPOptions{Gate: gate, Stateless: c.Stateless, TLSCert: c.TLSCert, TLSKey: c.TLSKey})
	}, nil
}
