package cards

import "github.com/hookcard/hookcard/cards/document"

// The values of Route.ExecutionMode.
const (
	ModeBlocking      = "blocking"
	ModeFireAndForget = "fire_and_forget"
	ModeBackground    = "background"
)

// Route is one request that the model can make.
type Route struct {
	document.Origin
	Name                 string         `key:"name" required:"" doc:"Becomes the tool's name: Check Order gives check_order."`
	Description          string         `key:"description" doc:"What the route does."`
	WhenToUse            string         `key:"whenToUse" doc:"The rule by which the model chooses it."`
	ResponseDescription  string         `key:"responseDescription" doc:"What the reply holds."`
	Enabled              *bool          `key:"enabled" doc:"false switches the route off."`
	Method               string         `key:"method" enum:"GET,POST,PUT,PATCH,DELETE" doc:"Default GET."`
	Path                 string         `key:"path" like:"endpoint,url,uri" doc:"Appended to baseUrl. May hold {{placeholders}}."`
	QueryParams          document.Pairs `key:"queryParams" like:"query,querystring" doc:"Query entries. One whose parameter is unfilled is left out."`
	Headers              document.Pairs `key:"headers" doc:"Headers for this route, over the card's."`
	ContentType          string         `key:"contentType" doc:"Chooses how the body is encoded: JSON (default), form, multipart, XML or text."`
	BodyTemplate         *document.Node `key:"bodyTemplate" like:"body,data,json,payload" doc:"The body, as text or as a mapping or list. Without it, the parameters placed nowhere else are the body."`
	AllowBody            bool           `key:"allowBody" doc:"Lets a GET or DELETE carry a body."`
	OmitUnfilled         *bool          `key:"omitUnfilled" doc:"Whether an unfilled member of the body is left out, or sent as null."`
	Parameters           []Parameter    `key:"parameters" like:"params,arguments,args,inputs" doc:"What the model fills in, and constants."`
	ReadOnly             *bool          `key:"readOnly" doc:"The route changes nothing. Default: true for GET."`
	Destructive          *bool          `key:"destructive" doc:"The route may destroy data. Default: true for a write."`
	Idempotent           *bool          `key:"idempotent" doc:"Sending it twice does no harm, so it may be retried. Default: true for a read."`
	IdempotencyHeader    string         `key:"idempotencyHeader" doc:"Sends one fresh key a call in this header, which makes a write safe to retry."`
	ExecutionMode        string         `key:"executionMode" enum:"blocking,fire_and_forget,background" doc:"Whether the model waits for the reply. Default blocking."`
	MaxRequestsPerMinute int            `key:"maxRequestsPerMinute" min:"0" doc:"A limit for this route, beside the card's."`
	Policy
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

// The values of Parameter.Type.
const (
	TypeString  = "string"
	TypeNumber  = "number"
	TypeInteger = "integer"
	TypeBoolean = "boolean"
	TypeArray   = "array"
	TypeObject  = "object"
	TypeAny     = "any"
	TypeFile    = "file"
)

// The values of Parameter.In.
const (
	InPath   = "path"
	InQuery  = "query"
	InHeader = "header"
	InCookie = "cookie"
	InBody   = "body"
	InNone   = "none"
)

// The values of Parameter.Style.
const (
	StyleRepeat     = "repeat"
	StyleComma      = "comma"
	StyleSpace      = "space"
	StylePipe       = "pipe"
	StyleBrackets   = "brackets"
	StyleDeepObject = "deepObject"
	StyleJSON       = "json"
	StyleLabel      = "label"
	StyleMatrix     = "matrix"
)

// Parameter is one value of a request.
type Parameter struct {
	document.Origin
	Name         string           `key:"name" required:"" doc:"Letters, digits, _ . and -, at most 64."`
	Type         string           `key:"type" enum:"string,number,integer,boolean,array,object,any,file" doc:"Default string."`
	In           string           `key:"in" enum:"path,query,header,cookie,body,none" doc:"Where it goes when no placeholder names it."`
	Key          string           `key:"key" doc:"Its name on the wire, when that differs."`
	Required     *bool            `key:"required" like:"optional,mandatory" doc:"Default true, unless it has a defaultValue."`
	Description  string           `key:"description" doc:"What it is, for the model."`
	HowToObtain  string           `key:"howToObtain" doc:"Where the model gets it."`
	Example      *document.Node   `key:"example" doc:"A value to show the model."`
	DefaultValue *document.Node   `key:"defaultValue" doc:"Sent when the model gives none, but never in a PATCH body."`
	ValidValues  []*document.Node `key:"validValues" like:"enum,options,choices,values" doc:"The only values that are accepted."`
	Nullable     bool             `key:"nullable" doc:"An explicit null is sent in the body."`
	Value        *document.Node   `key:"value" doc:"A constant. The model does not see the parameter."`
	Secret       string           `key:"secret" secret:"" doc:"A credential for a header, as ${NAME}. The model does not see the parameter."`
	Style        string           `key:"style" enum:"repeat,comma,space,pipe,brackets,deepObject,json,label,matrix" doc:"How a list or object is written. label and matrix are for paths."`
	Explode      bool             `key:"explode" doc:"In a path or header, writes an object as name=value, and repeats a label's or matrix's prefix."`
	Escape       string           `key:"escape" enum:"double,backslash" doc:"How a quote in the value is written when the placeholder stands between quotes."`
	KeepSlashes  bool             `key:"keepSlashes" doc:"In a path, / is kept."`
	Filename     string           `key:"filename" doc:"For a file: its name in a multipart body. May hold {{placeholders}}."`
	MediaType    string           `key:"mediaType" doc:"The Content-Type of its multipart part, or of a file sent as the body."`
	Schema       *document.Node   `key:"schema" doc:"JSON Schema keywords, shown to the model and enforced."`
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
