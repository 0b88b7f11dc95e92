// Package paging knows how a list goes on over pages: it tells one page from the whole, and gathers them all.
package paging

import (
	"cmp"
	"strconv"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/exec/jq"
	"github.com/hookcard/hookcard/exec/rawjson"
)

// Plan is how one route pages. Without a paging field, it goes by the Link and total headers.
// It is safe for concurrent use.
type Plan struct {
	parameter string
	by        string // "" unless it counts
	first     int
	tryZero   bool
	largest   []byte // a JSON object

	next, items, total jq.Program // empty for none
	// declared is set when the card has a paging field for the route, and shared when that stands on config.
	declared, shared bool
	off              bool

	maxPages, maxBytes int
}

// Compile checks a tool's paging fields. takes reports whether the tool has an argument of a name.
// The Plan must not be used if a fault was reported.
func Compile(tool *cards.Tool, takes func(name string) bool, report *document.Report) *Plan {
	p := &Plan{maxPages: tool.MaxPages, maxBytes: tool.MaxResponseBytes, off: !tool.ReadOnly}
	if card := tool.Card; tool.Route == &card.Config.Routes[0] {
		checkShared(&card.Config, report)
	}
	own := tool.Route.Paging
	fields := cmp.Or(own, tool.Card.Config.Paging)
	switch {
	case !tool.ReadOnly:
		checkWrite(tool.Route, report)
	case fields == nil:
	case fields.Off:
		p.off = true
		if tool.Route.AllPages {
			report.Fault(tool.Route.At("allPages"), "allPages needs pages, and paging is false; remove one of the two")
		}
	case fields.Parameter == "" || takes(fields.Parameter):
		p.shared = own == nil
		p.compile(fields, takes, report)
	case own != nil:
		report.Fault(own.At("parameter"), "paging.parameter is %q, which the model cannot give this route; declare it under parameters, with required: false", own.Parameter)
	}
	return p
}

// checkShared warns of names in a card's paging that no route has. With such a parameter, pages would pass for whole lists.
func checkShared(config *cards.Config, report *document.Report) {
	shared := config.Paging
	if shared == nil {
		return
	}
	check := func(at document.Position, what, name string) {
		for i := range config.Routes {
			if config.Routes[i].Parameter(name) != nil {
				return
			}
		}
		report.Warn(at, "%s %q, which no route has, so it applies to none; correct it, or declare it under a route's parameters", what, name)
	}
	if shared.Parameter != "" {
		check(shared.At("parameter"), "paging.parameter is", shared.Parameter)
	}
	for _, argument := range shared.Largest.Members() {
		check(argument.At, "paging.largest names", argument.Key)
	}
}

func checkWrite(route *cards.Route, report *document.Report) {
	const fault = "%s is for reads, and this route is a write; if it changes nothing, add readOnly: true"
	if route.AllPages {
		report.Fault(route.At("allPages"), fault, "allPages")
	} else if route.Paging != nil && !route.Paging.Off {
		report.Fault(route.At("paging"), fault, "paging")
	}
}

func (p *Plan) compile(fields *cards.Paging, takes func(string) bool, report *document.Report) {
	p.declared = true
	p.parameter = fields.Parameter
	p.by = fields.By
	p.tryZero = fields.TryZero
	if fields.First != nil {
		p.first = *fields.First
	} else if p.by == cards.ByPage {
		p.first = 1
	}
	p.next = jq.ProgramAt(fields.At("next"), "paging.next", fields.Next, report)
	p.items = jq.ProgramAt(fields.At("items"), "paging.items", fields.Items, report)
	p.total = jq.ProgramAt(fields.At("total"), "paging.total", fields.Total, report)

	switch {
	case p.by != "" && p.parameter == "":
		report.Fault(fields.At("by"), "paging counts by %s, but names no parameter to count in; add one, such as parameter: %[1]s", p.by)
	case p.by != "" && p.next != "":
		report.Fault(fields.At("next"), "paging has both by and next; keep by to count, or next for a cursor")
	case p.parameter != "" && p.by == "" && p.next == "":
		report.Fault(fields.At("parameter"), "paging does not say what goes into %s; add by: page, by: offset, or next with the jq for a cursor", p.parameter)
	}
	if fields.Largest != nil {
		p.compileLargest(fields.Largest, takes, report)
	}
}

func (p *Plan) compileLargest(largest *document.Node, takes func(string) bool, report *document.Report) {
	if largest.Kind != document.Map {
		report.Fault(largest.At, "paging.largest is not a mapping; write arguments, such as {limit: 100}")
		return
	}
	p.largest = []byte{'{'}
	for _, argument := range largest.Children {
		if takes(argument.Key) {
			p.largest = rawjson.AppendChild(p.largest, rawjson.Quote(argument.Key), argument.AppendJSON(nil))
		} else if !p.shared {
			report.Fault(argument.At, "paging.largest names %q, which the model cannot give this route; correct or remove it", argument.Key)
		}
	}
	p.largest = append(p.largest, '}')
}

// Declared reports whether the card says how the route pages.
func (p *Plan) Declared() bool { return p.declared }

// Parameter returns the one that takes the cursor or the count, or "".
func (p *Plan) Parameter() string { return p.parameter }

// Largest returns the arguments to add, as a JSON object, when all pages are read. It may be nil.
func (p *Plan) Largest() []byte { return p.largest }

// Position says how to ask for a page. Its zero value is the call as it was made.
type Position struct {
	Arguments []byte // a JSON object that goes over the call's own
	URL       string // as the API gave it
}

func (p Position) isZero() bool { return p.Arguments == nil && p.URL == "" }

func (p *Plan) at(count int) Position {
	return Position{Arguments: rawjson.Object(p.parameter, strconv.AppendInt(nil, int64(count), 10))}
}

// Start returns where the reading of all pages begins.
func (p *Plan) Start() Position {
	if p.by == "" {
		return Position{}
	}
	return p.at(p.first)
}
