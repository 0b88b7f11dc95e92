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
	Name    string `key:"name" doc:"A name for people. It does not affect tool names."`
	Extends string `key:"extends" like:"base,inherits,include" doc:"The card file that this one changes, relative to this one. That file is then not served by itself."`
	Config  Config `key:"config" required:"" doc:"The API and its routes."`

	// StartVariables are those that a HINOW workflow declares for its cards.
	StartVariables []string
	// FilteredBy names the files whose only has chosen among the routes of this card's bases.
	FilteredBy []string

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
	Query                bool     `key:"query" doc:"Offers jq_query for this card's reads, also without --search."`
	MaxRequestsPerMinute int      `key:"maxRequestsPerMinute" min:"0" doc:"Calls in any 60 seconds, over all routes and callers. 0 is no limit."`
	Only                 []string `key:"only" doc:"With extends: the base's routes to keep, by name or with * and ?. Those that this card names are kept too."`
	Routes               []Route  `key:"routes" like:"tools,endpoints,paths" required:"" isolate:"" doc:"Each route becomes a tool."`
}

// Policy holds the fields that may stand on a card and on a route. The route's win.
type Policy struct {
	Timeout          *document.Duration `key:"timeout" doc:"For one attempt, in milliseconds or with a unit (15s). Default 30000, at most 300 s."`
	RetryOnError     *bool              `key:"retryOnError" doc:"Retry after a network failure. Default true."`
	MaxRetries       *int               `key:"maxRetries" like:"retries" min:"0" max:"10" doc:"Attempts after the first. Default 2."`
	RetryOnStatus    []int              `key:"retryOnStatus" min:"400" max:"599" doc:"HTTP statuses that are retried too."`
	FollowRedirects  *bool              `key:"followRedirects" doc:"Follow up to 5 redirects. Only a GET goes to another origin, and without credentials. Default false."`
	MaxResponseChars *int               `key:"maxResponseChars" min:"1" doc:"The most that the model reads. Default 20000 for JSON and 5000 for text."`
	MaxResponseBytes *int               `key:"maxResponseBytes" min:"1" doc:"The largest reply, once decompressed. Default 10 MiB."`
	ErrorHandling    string             `key:"errorHandling" enum:"passthrough,hide" doc:"hide tells the model only that the call failed."`
	ErrorWhen        string             `key:"errorWhen" doc:"A jq condition that marks a 2xx reply as an error."`
	ResponseFormat   string             `key:"responseFormat" enum:"auto,compact,envelope" doc:"compact never indents; envelope gives status, ok and body."`
	RequireApproval  *bool              `key:"requireApproval" doc:"Ask the person before each request."`
	Paging           *Paging            `key:"paging" like:"pagination" doc:"How a read's list goes on over pages, or false for not at all. On config it binds the reads that have its parameter."`
	MaxPages         *int               `key:"maxPages" min:"1" doc:"The most pages that one list may take. Default 100."`
}
