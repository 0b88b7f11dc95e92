package cards

import "github.com/hookcard/hookcard/cards/document"

// The values of Route.ExecutionMode.
const (
	ModeBlocking      = "blocking"
	ModeFireAndForget = "fire_and_forget"
	ModeBackground    = "background"
)

// The values of Route.ResponseType.
const (
	ResponseJSON   = "json"
	ResponseXML    = "xml"
	ResponseCSV    = "csv"
	ResponseNDJSON = "ndjson"
	ResponseSSE    = "sse"
	ResponseHTML   = "html"
	ResponseText   = "text"
	ResponseFile   = "file"
)

// IsTextResponse reports whether a ResponseType has the route's programs read the reply as a string.
func IsTextResponse(responseType string) bool {
	return responseType == ResponseText || responseType == ResponseHTML
}

// Route is one request that the model can make.
type Route struct {
	document.Origin
	Name                 string         `key:"name" required:"" doc:"Becomes the tool's name: Check Order gives check_order."`
	Description          string         `key:"description" doc:"What the route does."`
	WhenToUse            string         `key:"whenToUse" doc:"The rule by which the model chooses it."`
	ResponseDescription  string         `key:"responseDescription" doc:"What the reply holds."`
	Enabled              *bool          `key:"enabled" doc:"false switches the route off."`
	Returns              string         `key:"returns" doc:"The reply's shape, as in [{id, title, user{login}}]. Only search_tools shows it."`
	Listed               *bool          `key:"listed" doc:"false keeps the route for steps and logins: no model can list, find or call it."`
	Method               string         `key:"method" enum:"GET,POST,PUT,PATCH,DELETE" doc:"Default GET."`
	Path                 string         `key:"path" like:"endpoint,url,uri" doc:"Appended to baseUrl. May hold {{placeholders}}."`
	QueryParams          document.Pairs `key:"queryParams" like:"query,querystring" doc:"Query entries. One whose parameter is unfilled is left out."`
	Headers              document.Pairs `key:"headers" doc:"Headers for this route, over the card's."`
	ContentType          string         `key:"contentType" doc:"Chooses how the body is encoded: JSON (default), form, multipart, XML or text."`
	BodyTemplate         *document.Node `key:"bodyTemplate" like:"body,data,json,payload" doc:"The body, as text or as a mapping or list. Without it, the parameters placed nowhere else are the body."`
	AllowBody            bool           `key:"allowBody" doc:"Lets a GET or DELETE carry a body."`
	OmitUnfilled         *bool          `key:"omitUnfilled" doc:"Whether an unfilled member of the body is left out, or sent as null."`
	Parameters           []Parameter    `key:"parameters" like:"params,arguments,args,inputs" doc:"What the model fills in, and constants."`
	ExtraArguments       string         `key:"extraArguments" enum:"body,query" doc:"Where arguments that no parameter declares go. Without it they are refused."`
	Steps                []Step         `key:"steps" doc:"Routes of this card to run in order, in place of a request."`
	ReadOnly             *bool          `key:"readOnly" doc:"The route changes nothing. Default: true for GET."`
	Destructive          *bool          `key:"destructive" doc:"The route may destroy data. Default: true for a write."`
	Idempotent           *bool          `key:"idempotent" doc:"Sending it twice does no harm, so it may be retried. Default: true for a read."`
	IdempotencyHeader    string         `key:"idempotencyHeader" doc:"Sends one fresh key a call in this header, which makes a write safe to retry."`
	ExecutionMode        string         `key:"executionMode" enum:"blocking,fire_and_forget,background" doc:"Whether the model waits for the reply. Default blocking."`
	MaxRequestsPerMinute int            `key:"maxRequestsPerMinute" min:"0" doc:"A limit for this route, beside the card's."`
	Policy
	ResponseType    string         `key:"responseType" enum:"json,xml,csv,ndjson,sse,html,text,file" doc:"What the reply is, when its Content-Type does not say."`
	AllPages        bool           `key:"allPages" doc:"Gathers the items of every page into one list."`
	ResponseMapping document.Pairs `key:"responseMapping" doc:"Names and the JSONPath that fills each."`
	Transform       string         `key:"transform" doc:"A jq program over a successful JSON reply."`
	ResponseHeaders []string       `key:"responseHeaders" doc:"Reply headers to show the model, in the envelope."`
	KeepResult      bool           `key:"keepResult" doc:"Keeps a truncated reply for 15 minutes, for get_result."`
	DependsOn       []string       `key:"dependsOn" doc:"Routes to call first."`
	Triggers        []string       `key:"triggers" doc:"Routes to consider next."`
	Pinned          bool           `key:"pinned" doc:"Stays in the list under --search."`
	ResponseExample *document.Node `key:"responseExample" doc:"The reply under --mock when no mock matches."`
	Mocks           []Mock         `key:"mocks" doc:"Replies for --mock and hookcard test."`
	Tests           []Test         `key:"tests" doc:"Cases for hookcard test."`
}

// Step is one part of a route's steps.
type Step struct {
	document.Origin
	Call  string             `key:"call" like:"route,tool" required:"" doc:"The name of a route of the same card."`
	With  string             `key:"with" like:"arguments,args" doc:"A jq program over the tool's arguments that gives the step's. Default: those that the route has by the same name."`
	As    string             `key:"as" doc:"Names the step's result, which later programs read as $name."`
	If    string             `key:"if" like:"when" doc:"A jq condition over the arguments. Unless it holds, the step is skipped and its result is null."`
	Until string             `key:"until" doc:"A jq condition over the result. The read is repeated until it holds."`
	Every *document.Duration `key:"every" like:"interval" doc:"The pause between those reads. Default: what Retry-After says, or 1s."`
}

// Mock is a stored reply.
type Mock struct {
	document.Origin
	Name        string         `key:"name" doc:"For tests to choose it by."`
	When        *document.Node `key:"when" doc:"Arguments that must be equal for it to answer."`
	StatusCode  int            `key:"statusCode" like:"status" min:"100" max:"599" doc:"Default 200."`
	ContentType string         `key:"contentType" doc:"Default application/json."`
	Headers     document.Pairs `key:"headers" doc:"Further reply headers."`
	Body        *document.Node `key:"body" doc:"Text, or a value to send as JSON."`
}

// Test is one call and what must come of it.
type Test struct {
	document.Origin
	Name      string         `key:"name" doc:"Shown in the report."`
	Arguments *document.Node `key:"arguments" doc:"As the model would send them."`
	Mock      string         `key:"mock" doc:"The mock that answers. Default: the first that matches."`
	Expect    Expect         `key:"expect" doc:"What is checked."`
}

// Expect holds a test's checks. An absent field is not checked, except IsError.
type Expect struct {
	document.Origin
	Method         string         `key:"method" enum:"GET,POST,PUT,PATCH,DELETE" doc:"The request's method."`
	Path           string         `key:"path" doc:"The request's whole path, escaped."`
	Query          document.Pairs `key:"query" doc:"Entries that the query must have."`
	Headers        document.Pairs `key:"headers" doc:"Headers that the request must have."`
	Body           *document.Node `key:"body" doc:"The request's body: its text, or a value that its JSON or form must equal."`
	ResultContains []string       `key:"resultContains" doc:"Text that the model's result must hold."`
	IsError        bool           `key:"isError" doc:"The call must fail. Default false."`
}
