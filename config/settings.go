// Package config declares hookcard's settings and reads them from the environment.
//
// Each field is declared once: its var tag names its variable, and its other tags make its flag.
package config

// Process holds the settings of every command.
type Process struct {
	EnvFile   string `var:"HOOKCARD_ENV_FILE" placeholder:"FILE" help:"Add the variables of this file, settings included."`
	LogLevel  string `var:"HOOKCARD_LOG_LEVEL" enum:"debug,info,warn,error" default:"info" placeholder:"LEVEL" help:"debug, info (the default), warn or error."`
	LogFormat string `var:"HOOKCARD_LOG_FORMAT" enum:"text,json" default:"text" placeholder:"FORMAT" help:"text (the default) or json."`
}

// Loading holds what decides which tools there are, and where they may send.
type Loading struct {
	Cards       string `var:"HOOKCARD_CARDS" kong:"-" help:"Stands for PATH. Several are separated as in the system's PATH."`
	EgressAllow string `var:"AGENT_EGRESS_ALLOW" kong:"-" help:"The private names, addresses and ranges that requests may go to."`

	Var       map[string]string `var:"HOOKCARD_VAR" envKeyValSeparator:"=" mapsep:"none" placeholder:"NAME=VALUE" help:"Fill {{NAME}} in every card, and hide a parameter of that name."`
	Agent     string            `var:"HOOKCARD_AGENT" placeholder:"ID" help:"The agent, by id or name, whose view of a HINOW workflow is served."`
	Tools     []string          `var:"HOOKCARD_TOOLS" placeholder:"GLOB" help:"Only the tools whose names match."`
	ReadOnly  bool              `var:"HOOKCARD_READ_ONLY" help:"Only the tools that change nothing."`
	HTTPSOnly bool              `var:"HOOKCARD_HTTPS_ONLY" name:"https-only" help:"Refuse every http:// destination."`
	Mock      bool              `var:"HOOKCARD_MOCK" help:"Answer from the cards' mocks: send nothing, need no credential."`

	Clients   string            `var:"HOOKCARD_CLIENTS" placeholder:"FILE" help:"Who may call over HTTP, with the tools and variables of each."`
	VarClaim  map[string]string `var:"HOOKCARD_VAR_CLAIM" envKeyValSeparator:"=" mapsep:"none" placeholder:"NAME=CLAIM" help:"Fill {{NAME}} from a claim of the caller's OIDC token."`
	VarHeader map[string]string `var:"HOOKCARD_VAR_HEADER" envKeyValSeparator:"=" mapsep:"none" placeholder:"NAME=HEADER" help:"Fill {{NAME}} from a request header. This trusts the client."`
}

// CardSettings returns l. A command has this method if it loads cards, since it then embeds Loading.
func (l Loading) CardSettings() Loading { return l }

// Listing holds what changes the list of tools without changing the cards.
type Listing struct {
	Search   bool `var:"HOOKCARD_SEARCH" help:"Offer search_tools, call_tool and jq_query in place of every tool."`
	Blocking bool `var:"HOOKCARD_BLOCKING" help:"Wait for every reply, whatever the route's executionMode."`
}

// StateFolder holds where the history and saved tokens are.
type StateFolder struct {
	StateDir string `var:"HOOKCARD_STATE_DIR" placeholder:"DIR" help:"The folder of the history and saved tokens. Default: hookcard in XDG_STATE_HOME."`
}

// LocalState holds what is saved on this machine.
type LocalState struct {
	StateFolder
	History string `var:"HOOKCARD_HISTORY" enum:",full,brief,off" default:"" placeholder:"MODE" help:"full, brief or off. Default: brief with --http, else full."`
}

// State holds what outlasts a call.
type State struct {
	LocalState
	Redis string `var:"HOOKCARD_REDIS" placeholder:"URL" help:"Share rate windows, approvals, results and tokens through Redis or Valkey."`
}

// Server holds the settings of serve alone.
type Server struct {
	Token string `var:"HOOKCARD_TOKEN" kong:"-" help:"The bearer token that HTTP clients must send. It has no flag, as other users can read a command line."`

	Strict      bool   `var:"HOOKCARD_STRICT" help:"Refuse to start when a card has a fault."`
	MaxInFlight int    `var:"HOOKCARD_MAX_IN_FLIGHT" placeholder:"N" help:"Calls at once, beyond which one fails. Default: 1024 with --http, else no limit."`
	Metrics     string `var:"HOOKCARD_METRICS" placeholder:"ADDR" help:"Serve Prometheus metrics at /metrics on this address."`

	HTTP         string   `var:"HOOKCARD_HTTP" name:"http" placeholder:"ADDR" help:"Serve streamable HTTP at /mcp, not stdio. A bare port means loopback."`
	NoAuth       bool     `var:"HOOKCARD_NO_AUTH" help:"Serve beyond loopback without authentication."`
	AllowOrigin  []string `var:"HOOKCARD_ALLOW_ORIGIN" placeholder:"ORIGIN" help:"Let web pages of this origin call."`
	Stateless    bool     `var:"HOOKCARD_STATELESS" help:"Keep no sessions, so that any replica can serve any request."`
	TLSCert      string   `var:"HOOKCARD_TLS_CERT" name:"tls-cert" placeholder:"FILE" help:"Serve HTTPS with this certificate."`
	TLSKey       string   `var:"HOOKCARD_TLS_KEY" name:"tls-key" placeholder:"FILE" help:"The certificate's key."`
	OIDCIssuer   string   `var:"HOOKCARD_OIDC_ISSUER" name:"oidc-issuer" placeholder:"URL" help:"Accept this issuer's access tokens."`
	OIDCAudience string   `var:"HOOKCARD_OIDC_AUDIENCE" name:"oidc-audience" placeholder:"AUD" help:"The audience that tokens must have. Default: the public URL and /mcp."`
	OIDCScopes   []string `var:"HOOKCARD_OIDC_SCOPES" name:"oidc-scopes" placeholder:"SCOPE" help:"The scopes that clients are told to ask for at login."`
	PublicURL    string   `var:"HOOKCARD_PUBLIC_URL" name:"public-url" placeholder:"URL" help:"Where clients reach this server, less /mcp."`
}
