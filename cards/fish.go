package cards

import (
	"cmp"
	"net/http"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/hookcard/hookcard/cards/credential"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/cards/template"
)

// fishTool is a Fish Audio webhook tool, as its API takes it and gives it back.
type fishTool struct {
	document.Origin
	ToolType       string         `key:"tool_type"`
	Name           string         `key:"name"`
	Description    string         `key:"description"`
	Arguments      []Parameter    `key:"arguments"`
	Method         string         `key:"method" enum:"GET,POST,PUT,PATCH,DELETE"`
	URL            string         `key:"url"`
	ContentType    string         `key:"content_type"`
	BodyTemplate   *document.Node `key:"body_template"`
	Headers        []fishHeader   `key:"headers"`
	TimeoutSeconds *int           `key:"timeout_seconds" min:"1" max:"300"`
	ErrorHandling  string         `key:"error_handling" enum:"passthrough,hide"`
	ExecutionMode  string         `key:"execution_mode" enum:"blocking,fire_and_forget,background"`
	Mocks          []Mock         `key:"mock_responses"`
	Enabled        *bool          `key:"enabled"` // ours, for the console's switch

	// These come with a tool that was read back, and mean nothing here.
	ToolID          *document.Node `key:"tool_id"`
	WorkspaceID     *document.Node `key:"workspace_id"`
	UsedBy          *document.Node `key:"used_by"`
	CreatedAt       *document.Node `key:"created_at"`
	UpdatedAt       *document.Node `key:"updated_at"`
	ExpectsResponse *document.Node `key:"expects_response"`
}

type fishHeader struct {
	document.Origin
	Name      string `key:"name"`
	Value     string `key:"value"`
	Kind      string `key:"kind" enum:"custom,authorization_bearer,authorization_basic"`
	HasSecret bool   `key:"has_secret"`
}

func readFishTool(n *document.Node, report *document.Report) []*Card {
	if kind := n.Field("tool_type"); kind != nil && !strings.EqualFold(kind.String(), "webhook") {
		report.Warn(kind.At, "a tool of type %q makes no HTTP call, so it is left out; only webhook tools are served", kind)
		return nil
	}
	before := report.Faults()
	var tool fishTool
	document.Decode(n, &tool, report)
	tool.checkLimits(report)
	card := &Card{
		Origin: tool.Origin,
		Name:   tool.Name,
		Config: Config{
			Origin:  renamed(n, "url", "baseUrl"),
			BaseURL: tool.URL,
			Routes:  []Route{tool.route(report)},
		},
	}
	card.check(report)
	card.Faulty = report.Faults() > before
	return []*Card{card}
}

// renamed returns an origin that finds one member of n under the name that cards give it.
func renamed(n *document.Node, field, cardField string) document.Origin {
	origin := document.Origin{Node: &document.Node{Kind: document.Map, At: n.At}}
	if member := n.Field(field); member != nil {
		origin.Node.Children = []*document.Node{{Key: cardField, At: member.At}}
	}
	return origin
}

func (t *fishTool) route(report *document.Report) Route {
	route := Route{
		Origin:        t.Origin,
		Name:          t.Name,
		Enabled:       t.Enabled,
		Description:   t.Description,
		Method:        cmp.Or(t.Method, http.MethodPost),
		ContentType:   t.ContentType,
		Parameters:    t.Arguments,
		ExecutionMode: t.ExecutionMode,
		Mocks:         t.Mocks,
		Policy: Policy{
			Timeout:       new(document.Duration(time.Duration(min(max(first(30, t.TimeoutSeconds), 1), 300)) * time.Second)),
			RetryOnError:  new(false),
			ErrorHandling: t.ErrorHandling,
		},
	}
	if t.BodyTemplate.String() != "" {
		route.BodyTemplate = t.BodyTemplate
	}
	if route.Method == http.MethodGet || route.Method == http.MethodDelete {
		if route.BodyTemplate != nil {
			report.Fault(t.At("body_template"), "a %s request has no body; remove body_template, or change the method", route.Method)
			route.BodyTemplate = nil
		}
		for i := range route.Parameters {
			route.Parameters[i].In = cmp.Or(route.Parameters[i].In, InQuery)
		}
	}
	for _, header := range t.Headers {
		if strings.HasPrefix(header.Kind, "authorization") {
			header.Name = "Authorization"
		}
		if header.HasSecret && header.Value == "" {
			report.Fault(header.At("value"), `header %q was read back without its secret; supply it, as in "value": "Bearer ${API_TOKEN}"`, header.Name)
		}
		value := template.EscapePlaceholders(header.Value)
		if header.HasSecret && value != "" && credential.OfName(header.Name) != credential.Yes {
			route.Parameters = append(route.Parameters, Parameter{Origin: header.Origin, Name: header.Name, In: InHeader, Secret: value})
		} else {
			route.Headers = append(route.Headers, document.Pair{Key: header.Name, Value: value, At: header.At("value")})
		}
	}
	return route
}

func (t *fishTool) checkLimits(report *document.Report) {
	limit := func(origin document.Origin, field string, most int) {
		if length := utf8.RuneCountInString(origin.Node.Field(field).String()); length > most {
			report.Fault(origin.At(field), "%s has %d characters, over Fish Audio's limit of %d; shorten it", field, length, most)
		}
	}
	limit(t.Origin, "name", 120)
	limit(t.Origin, "description", 2000)
	limit(t.Origin, "url", 4000)
	limit(t.Origin, "body_template", 100_000)
	for _, argument := range t.Arguments {
		limit(argument.Origin, "description", 500)
	}
	for _, mock := range t.Mocks {
		limit(mock.Origin, "body", 100_000)
	}
	if first(0, t.TimeoutSeconds) > 120 && t.ExecutionMode != ModeBackground {
		report.Fault(t.At("timeout_seconds"), "timeout_seconds is over the limit of 120; lower it, or use execution_mode background, which allows 300")
	}
}
