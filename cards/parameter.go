package cards

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/cards/template"
)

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

// The values of Parameter.WhenUnfilled.
const (
	UnfilledOmit  = "omit"
	UnfilledEmpty = "empty"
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
	WhenUnfilled string           `key:"whenUnfilled" enum:"omit,empty" doc:"For an optional that shares a query value or header with other text: omit drops the entry, and empty keeps the text."`
	Compute      string           `key:"compute" doc:"A jq program over the arguments that gives the value. The model does not see the parameter."`
	Listed       *bool            `key:"listed" doc:"false leaves an optional parameter out of the tool's schema. The model can still send it."`
}

// Kind returns the parameter's type: its own, else its schema's. A constant, a computed value and a union of types take any.
func (p *Parameter) Kind() string {
	if kind := cmp.Or(p.Type, p.Schema.Member("type").String()); kind != "" {
		return kind
	}
	if p.Value != nil || p.Compute != "" || isUnionBeyondStrings(p.Schema) {
		return TypeAny
	}
	return TypeString
}

// IsFixed reports whether the card gives or computes the value, so that the model does not see the parameter.
func (p *Parameter) IsFixed() bool { return p.Value != nil || p.Secret != "" || p.Compute != "" }

// IsListed reports whether the tool's schema shows the parameter, when it is the model's to fill.
func (p *Parameter) IsListed() bool { return first(true, p.Listed) }

// IsRequired reports whether a call must fill the parameter.
func (p *Parameter) IsRequired() bool { return first(true, p.Required) && !p.hasDefault() }

func (p *Parameter) hasDefault() bool { return p.DefaultValue.String() != "" }

// WireName returns the name under which the parameter is sent.
func (p *Parameter) WireName() string { return cmp.Or(p.Key, p.Name) }

// Default returns defaultValue in the parameter's type. It does not exist when there is none.
func (p *Parameter) Default() gjson.Result {
	if !p.hasDefault() {
		return gjson.Result{}
	}
	value, _ := ConvertNode(p.Kind(), p.DefaultValue)
	return value
}

// Allows reports whether validValues admits a value of the parameter's type. For a list, they bind its items.
func (p *Parameter) Allows(value gjson.Result) bool {
	if len(p.ValidValues) == 0 {
		return true
	}
	isValid := func(value gjson.Result) bool {
		return slices.ContainsFunc(p.ValidValues, func(valid *document.Node) bool { return Matches(valid, value) })
	}
	return isValid(value) || value.IsArray() && !slices.ContainsFunc(value.Array(), func(item gjson.Result) bool { return !isValid(item) })
}

func (p *Parameter) check(report *document.Report) {
	if p.Node != nil && p.Node.Kind != document.Map {
		return
	}
	if p.Name == "" {
		report.Fault(p.At("name"), "Parameter name is required; add one")
	} else if !template.IsName(p.Name) {
		report.Fault(p.At("name"), "parameter name %q is one that clients reject; use up to 64 letters, digits, _ . and -, and put the API's own name in key", p.Name)
	}
	p.checkFixed(report)
	if !p.IsListed() && p.IsRequired() && !p.IsFixed() {
		report.Fault(p.At("listed"), "parameter %q is required, so the model must see it; write required: false, or remove listed", p.Name)
	}
	if p.Schema != nil {
		p.checkSchema(report)
	}
	kind := p.Kind()
	if text := p.DefaultValue.String(); strings.Contains(text, "${") {
		report.Warn(p.At("defaultValue"), "defaultValue is shown to the model and sent as it is written; for a value from the environment, use value")
	}
	if p.hasDefault() {
		if value, ok := ConvertNode(kind, p.DefaultValue); !ok {
			report.Fault(p.At("defaultValue"), "defaultValue %q is not of type %s; correct it or the type", p.DefaultValue, kind)
		} else if !p.Allows(value) {
			report.Fault(p.At("defaultValue"), "defaultValue %q is not among validValues; add it there or choose another", p.DefaultValue)
		}
	}
	for _, valid := range p.ValidValues {
		if _, ok := ConvertNode(kind, valid); !ok && kind != TypeArray {
			report.Fault(valid.At, "valid value %s is not of type %s; correct it or the type", valid.AppendJSON(nil), kind)
		}
	}
}

func (p *Parameter) checkFixed(report *document.Report) {
	switch {
	case p.Node.Field("value") != nil && p.Value.String() == "":
		report.Fault(p.At("value"), "constant parameter %q needs a value; give it one, or remove value so that the model fills it", p.Name)
	case p.Node.Field("secret") != nil && p.Secret == "":
		report.Fault(p.At("secret"), "secret parameter %q names no secret; write secret: ${NAME}", p.Name)
	case p.Value != nil && p.Secret != "":
		report.Fault(p.At("secret"), "parameter %q has both value and secret; keep one", p.Name)
	case p.Node.Field("compute") != nil && p.Compute == "":
		report.Fault(p.At("compute"), "computed parameter %q has no program; write one in jq, or remove compute so that the model fills it", p.Name)
	case p.Compute != "" && (p.Value != nil || p.Secret != ""):
		report.Fault(p.At("compute"), "parameter %q is both computed and a constant; keep one", p.Name)
	case p.Secret != "" && p.In != InHeader:
		report.Fault(p.At("secret"), "secret parameter %q is only allowed in headers; write in: header, or use auth", p.Name)
	case p.Secret != "" && p.Node.Field("secret") != nil && !strings.Contains(p.Secret, "{"):
		report.Warn(p.At("secret"), "secret is sent as it is written; to take it from the environment, write ${NAME}")
	}
}
