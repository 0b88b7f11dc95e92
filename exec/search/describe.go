package search

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hookcard/hookcard/cards/document"
)

const indent = "\n  "

// A detail says how many characters each part of a tool's text may take.
type detail struct {
	types     int // of one required argument; 0 leaves the signature out
	optionals int
	summary   int
	notes     int
	returns   int

	writeReturns int // in place of returns, as little is done with a write's reply
}

// The details, from the most to the least.
var (
	best    = &detail{types: requiredType, optionals: 170, summary: 200, notes: 150, returns: 200, writeReturns: 70}
	leading = &detail{types: 180, optionals: 130, summary: 120, notes: 70, returns: 130} // the best for a further clause
	signed  = &detail{types: 90, optionals: 50, summary: 90}
	finding = &detail{types: 90, summary: 90} // what finds a leading match's id
	brief   = &detail{summary: 90}
)

func (d *detail) saysMoreThan(other *detail) bool {
	return d.types > other.types || d.optionals > other.optionals
}

// A describer writes one tool's lines of an answer.
type describer struct {
	Tool
	*detail
	asked map[string]bool // the query's terms
	stems stemmer
}

func (d *describer) describe() string {
	route := d.Source.Route
	text := d.Source.Name
	var shown []argument
	if d.types > 0 {
		arguments := d.usefulArguments()
		shown = fitArguments(arguments, d.optionals)
		text += "(" + joinArguments(arguments, shown) + ")"
	}
	about := firstSentence(cmp.Or(route.Description, route.WhenToUse))
	room := d.summary
	if d.detail == best {
		room = max(room, min(length(about)+1, 2*room)) // one long sentence is better than none
		about = route.Description + "\n\n" + route.WhenToUse
	}
	summary := d.news(about, d.Source.Name+" "+requiredNames(shown), room, 1)
	text = strings.TrimSpace(text + " " + tags(d.Tool, d.types > 0) + " " + summary)
	if d.notes > 0 {
		text += d.argumentNotes(shown) + d.reply()
	}
	return text
}

func requiredNames(arguments []argument) string {
	var names []string
	for _, a := range arguments {
		if a.required {
			names = append(names, a.name)
		}
	}
	return strings.Join(names, " ")
}

func tags(tool Tool, hasSignature bool) string {
	text := "[write"
	if tool.ReadOnly {
		text = "[read"
	}
	if tool.Paged && hasSignature {
		text += ", paged"
	}
	if tool.NeedsApproval {
		text += ", needs approval"
	}
	return text + "]"
}

// usefulArguments leaves out those that turn pages, and makes room for those that the call is likely to give.
func (d *describer) usefulArguments() []argument {
	arguments := slices.DeleteFunc(allArguments(d.Tool), func(a argument) bool { return d.Paged && !a.required && d.turnsPages(a.name) })
	for i, a := range arguments {
		if a.required {
			arguments[i].room = d.types
		} else if d.isLikely(a) {
			arguments[i].room = d.types * 2 / 3
		}
	}
	return arguments
}

func (d *describer) isLikely(a argument) bool {
	if d.detail == finding {
		return isNameArgument(a.name)
	}
	return isUsual(a.name) || d.isAsked(a.name) || slices.ContainsFunc(a.allowed(), d.isAsked)
}

// isUsual reports whether few calls do without an argument, though documents often make it optional.
func isUsual(name string) bool {
	return slices.Contains([]string{"name", "title", "body", "text", "content", "message", "state", "status", "q", "query", "data"}, strings.ToLower(name))
}

func (d *describer) turnsPages(name string) bool {
	paging := cmp.Or(d.Source.Route.Paging, d.Source.Card.Config.Paging)
	if paging != nil && (paging.Parameter == name || paging.Largest.Member(name) != nil) {
		return true
	}
	return slices.Contains([]string{"page", "perpage", "pagesize", "pagetoken", "limit", "offset", "cursor"}, document.Fold(name))
}

// isAsked reports whether the query has every noun of a name.
func (d *describer) isAsked(name string) bool {
	nouns := d.stems.nouns(name)
	return len(nouns) > 0 && !slices.ContainsFunc(nouns, func(term string) bool { return !d.asked[term] })
}

func (d *describer) reply() string {
	room := d.returns
	if !d.ReadOnly {
		room = d.writeReturns
	}
	returns := oneLine(cmp.Or(d.Source.Route.Returns, d.Source.Route.ResponseDescription))
	shape, ok := cutShape(returns, room, d.isAsked)
	if !ok {
		shape = d.news(returns, "", room, 1)
	}
	if shape == "" {
		return ""
	}
	return indent + "returns " + shape
}

// describeInFull leaves out nothing but the notes that only repeat an argument's name.
func describeInFull(tool Tool) string {
	d := describer{Tool: tool, stems: stemmer{}}
	arguments := allArguments(tool)
	var parts []string
	for _, a := range arguments {
		parts = append(parts, a.text(unlimited))
	}
	var text strings.Builder
	text.WriteString(tool.Source.Name + "(" + strings.Join(parts, ", ") + ") " + tags(tool, true))
	separator := " "
	for paragraph := range strings.SplitSeq(tool.Source.Description(), "\n\n") {
		paragraph = oneLine(paragraph)
		if paragraph != "" {
			text.WriteString(separator + paragraph)
			separator = indent
		}
	}
	for _, a := range arguments {
		d.writeNotes(&text, a)
	}
	if returns := oneLine(tool.Source.Route.Returns); returns != "" {
		text.WriteString(indent + "returns " + returns)
	}
	return text.String()
}
