package exec

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"strings"

	"github.com/hookcard/hookcard/exec/request"
	"github.com/hookcard/hookcard/exec/wire"
)

// Request returns the first request, credentials and all, or nil when there is none. Show only its [Call.Preview].
func (c *Call) Request() *wire.Request {
	first := c.first()
	if !first.rendered {
		return nil
	}
	return &first.request
}

// Preview returns the first request with its credentials masked, or nil when there is none.
func (c *Call) Preview() *wire.Request {
	first := c.first()
	if !first.rendered {
		return nil
	}
	return first.masked(first.bound)
}

// first returns the call that sends the first request.
func (c *Call) first() *Call {
	switch {
	case c.refusal != nil:
	case c.batch != nil:
		return c.batch[0].first()
	case c.tool.steps != nil:
		return c.firstStep(context.Background())
	case c.tool.sendsRequest() && c.tool.Source.Route.AllPages:
		return c.pageCall(c.tool.paging.Start())
	}
	return c
}

func (c *Call) masked(bound request.Bound) *wire.Request {
	preview := bound.Masked()
	// The model may have been told a credential in some other way.
	preview.Body = c.request.Redactor.Redact(preview.Body)
	c.redactURL(&preview.URL)
	for _, values := range preview.Header {
		values[0] = c.redact(values[0])
	}
	return preview
}

func (c *Call) redactURL(address *url.URL) {
	address.Path = c.redact(address.Path)
	address.RawPath = c.redact(address.RawPath)
	address.RawQuery = c.redact(address.RawQuery)
}

func (c *Call) redact(text string) string { return string(c.request.Redactor.Redact([]byte(text))) }

// Plan lists the steps that the call will run, each with its method and path. It is "" for a tool without steps.
func (c *Call) Plan() string {
	var plan strings.Builder
	writePlan(&plan, c.tool.steps, "")
	return c.redact(plan.String())
}

func writePlan(plan *strings.Builder, steps []step, indent string) {
	for i, s := range steps {
		source := s.tool.Source
		fmt.Fprintf(plan, "%s%d. %s", indent, i+1, s.tool.Name)
		if s.tool.sendsRequest() {
			fmt.Fprintf(plan, ": %s %s", source.Method, cmp.Or(source.Route.Path, "/"))
		}
		if s.condition != "" {
			fmt.Fprintf(plan, ", if %s", s.condition)
		}
		if s.until != "" {
			fmt.Fprintf(plan, ", until %s", s.until)
		}
		plan.WriteByte('\n')
		writePlan(plan, s.tool.steps, indent+"   ")
	}
}
