// Package cards is the model of a card file: reading it, finding its faults, and the name,
// description and schema of the tool that each route becomes.
//
// Start with [Read]. The fields are declared once, here: decoding, the unknown-key check, writing
// and [JSONSchema] all derive from the struct tags (see package document).
package cards

import "github.com/hookcard/hookcard/cards/document"

// Card describes one HTTP API.
type Card struct {
	document.Origin
	Name   string `key:"name" doc:"A name for people. It does not affect tool names."`
	Config Config `key:"config" required:"" doc:"The API and its routes."`

	// StartVariables are those that a HINOW workflow declares for its cards.
	StartVariables []string

	prefixed map[string]bool // the route names that toolPrefix is put before
}

// Config is what the routes of a card share.
type Config struct {
	document.Origin
	BaseURL        string         `key:"baseUrl" required:"" doc:"Where the API is. Each route's path is appended to it."`
	Description    string         `key:"description" doc:"A note for whoever edits the card. The model does not see it."`
	Enabled        *bool          `key:"enabled" doc:"false switches every route off."`
	ToolPrefix     string         `key:"toolPrefix" doc:"Put before each tool name, with an underscore."`
	Auth           Auth           `key:"auth" doc:"How every request is authenticated."`
	TLS            *TLS           `key:"tls" doc:"A private certificate authority, and a client certificate."`
	Signing        *Signing       `key:"signing" doc:"Signs each request as Standard Webhooks specifies."`
	DefaultHeaders document.Pairs `key:"defaultHeaders" doc:"Headers for every route."`
	Policy
	MaxRequestsPerMinute int     `key:"maxRequestsPerMinute" min:"0" doc:"Calls in any 60 seconds, over all routes and callers. 0 is no limit."`
	Routes               []Route `key:"routes" like:"tools,endpoints,paths" required:"" isolate:"" doc:"Each route becomes a tool."`
}

// Policy holds the fields that may stand on a card and on a route. The route's win.
type Policy struct {
	Timeout          *document.Duration `key:"timeout" doc:"For one attempt, in milliseconds or with a unit (15s). Default 30000, at most 300 s."`
	RetryOnError     *bool              `key:"retryOnError" doc:"Retry after a network failure. Default true."`
	MaxRetries       *int               `key:"maxRetries" like:"retries" min:"0" max:"10" doc:"Attempts after the first. Default 2."`
	RetryOnStatus    []int              `key:"retryOnStatus" min:"400" max:"599" doc:"HTTP statuses that are retried too."`
	FollowRedirects  *bool              `key:"followRedirects" doc:"Follow up to 5 redirects within the same origin. Default false."`
	MaxResponseChars *int               `key:"maxResponseChars" min:"1" doc:"The most that the model reads. Default 20000 for JSON and 5000 for text."`
	MaxResponseBytes *int               `key:"maxResponseBytes" min:"1" doc:"The largest reply, once decompressed. Default 10 MiB."`
	ErrorHandling    string             `key:"errorHandling" enum:"passthrough,hide" doc:"hide tells the model only that the call failed."`
	ErrorWhen        string             `key:"errorWhen" doc:"A jq condition that marks a 2xx reply as an error."`
	ResponseFormat   string             `key:"responseFormat" enum:"auto,compact,envelope" doc:"compact never indents; envelope gives status, ok and body."`
	RequireApproval  *bool              `key:"requireApproval" doc:"Ask the person before each request."`
}

// The values of Auth.Type.
const (
	AuthNone              = "none"
	AuthBearer            = "bearer"
	AuthAPIKey            = "api_key"
	AuthBasic             = "basic"
	AuthCustomHeader      = "custom_header"
	AuthClientCredentials = "oauth2_client_credentials"
	AuthJWT               = "oauth2_jwt"
	AuthRefreshToken      = "oauth2_refresh_token"
)

// Auth is how requests are authenticated. Fields tagged secret are credentials.
type Auth struct {
	document.Origin
	Type              string         `key:"type" enum:"none,bearer,api_key,basic,custom_header,oauth2_client_credentials,oauth2_jwt,oauth2_refresh_token" doc:"The scheme, which decides the other fields."`
	Token             string         `key:"token" secret:"" doc:"bearer: the token."`
	APIKey            string         `key:"apiKey" like:"key,value" secret:"" doc:"api_key: the key."`
	APIKeyName        string         `key:"apiKeyName" like:"name,header,headername" doc:"api_key: the name of its header or query entry."`
	APIKeyLocation    string         `key:"apiKeyLocation" like:"in,location" enum:"header,query" doc:"api_key: where it goes. Default header."`
	Username          string         `key:"username" doc:"basic: the user."`
	Password          string         `key:"password" secret:"" doc:"basic: the password."`
	CustomHeaderName  string         `key:"customHeaderName" doc:"custom_header: the header's name."`
	CustomHeaderValue string         `key:"customHeaderValue" secret:"" doc:"custom_header: its whole value."`
	TokenURL          string         `key:"tokenUrl" doc:"OAuth2: the token endpoint."`
	ClientID          string         `key:"clientId" doc:"OAuth2: the client."`
	ClientSecret      string         `key:"clientSecret" secret:"" doc:"OAuth2: the client's secret."`
	RefreshToken      string         `key:"refreshToken" secret:"" doc:"oauth2_refresh_token: the first refresh token. Later ones are saved in the state folder."`
	Scopes            []string       `key:"scopes" doc:"OAuth2: the scopes to ask for."`
	Params            document.Pairs `key:"params" doc:"oauth2_client_credentials: further form fields, such as audience."`
	Issuer            string         `key:"issuer" doc:"oauth2_jwt: the iss claim."`
	Subject           string         `key:"subject" doc:"oauth2_jwt: the sub claim. Default: the issuer."`
	Audience          string         `key:"audience" doc:"oauth2_jwt: the aud claim. Default: tokenUrl."`
	PrivateKey        string         `key:"privateKey" secret:"" doc:"oauth2_jwt: the RSA key, in PEM."`
	KeyID             string         `key:"keyId" doc:"oauth2_jwt: the kid header."`
	ServiceAccount    string         `key:"serviceAccount" secret:"" doc:"oauth2_jwt: a Google service account's JSON key, in place of the other fields."`
}

// TLS names PEM files, relative to the card.
type TLS struct {
	document.Origin
	CAFile   string `key:"caFile" doc:"Certificates to trust for this API."`
	CertFile string `key:"certFile" doc:"The client certificate, for mutual TLS."`
	KeyFile  string `key:"keyFile" doc:"The client certificate's key."`
}

// Signing lets the endpoint verify who calls.
type Signing struct {
	document.Origin
	Secret string `key:"secret" required:"" secret:"" doc:"The shared secret: whsec_ and base64."`
}
