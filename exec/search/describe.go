package search

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/hookcard/hookcard/cards/document"
)

const indent = "\n  "

// A detail says how many characters each part of a tool's text may take.
type detail struct {
	hasSignature bool
	optionals    int
	summary      int
	notes        int
	returns      int // a write gets a third, since little is done with its reply
}

// The details, from the most to the least.
var (
	best    = &detail{hasSignature: true, optionals: 170, summary: 240, notes: 170, returns: 240}
	leading = &detail{hasSignature: true, optionals: 120, summary: 120, notes: 90, returns: 120} // the best for a further clause
	signed  = &detail{hasSignature: true, optionals: 60, summary: 100}
	brief   = &detail{summary: 90}
)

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
	if d.hasSignature {
		arguments := d.usefulArguments()
		shown = fitArguments(arguments, d.optionals)
		text += "(" + joinArguments(arguments, shown) + ")"
	}
	text += " " + tags(d.Tool)
	about := route.Description
	if d.detail == best {
		about += "\n\n" + route.WhenToUse
	} else {
		about = firstSentence(cmp.Or(about, route.WhenToUse))
	}
	if summary := d.news(about, d.Source.Name, d.summary, 1); summary != "" {
		text += " " + summary
	}
	if d.notes > 0 {
		text += d.argumentNotes(shown) + d.reply()
	}
	return text
}

func tags(tool Tool) string {
	text := "[write"
	if tool.ReadOnly {
		text = "[read"
	}
	if tool.Paged {
		text += ", paged"
	}
	if tool.NeedsApproval {
		text += ", needs approval"
	}
	return text + "]"
}

// usefulArguments leaves out those that turn pages, and puts first those that the query mentions.
func (d *describer) usefulArguments() []argument {
	arguments, _ := allArguments(d.Tool)
	var asked, others []argument
	for _, a := range arguments {
		switch {
		case d.Paged && !a.required && d.turnsPages(a.name):
		case d.isAsked(a.name + " " + strings.Join(valuesOf(a.schema), " ")):
			asked = append(asked, a)
		default:
			others = append(others, a)
		}
	}
	return append(asked, others...)
}

func (d *describer) turnsPages(name string) bool {
	paging := cmp.Or(d.Source.Route.Paging, d.Source.Card.Config.Paging)
	if paging != nil && (paging.Parameter == name || paging.Largest.Member(name) != nil) {
		return true
	}
	return slices.Contains([]string{"page", "perpage", "pagesize", "limit", "offset", "cursor"}, document.Fold(name))
}

func (d *describer) isAsked(text string) bool {
	return slices.ContainsFunc(d.stems.nouns(text), func(term string) bool { return d.asked[term] })
}

// argumentNotes gives a line to each argument whose description says more than its name and type.
// Required arguments have room of their own, as no call is right without them.
func (d *describer) argumentNotes(shown []argument) string {
	notes := make([]string, len(shown))
	known := d.Source.Name + " " + firstSentence(d.Source.Route.Description)
	write := func(room int, isPicked func(argument) bool) (left int) {
		for i, a := range shown {
			if notes[i] != "" || !isPicked(a) {
				continue
			}
			label := indent + oneLine(a.name) + ": "
			if note := d.news(noteOf(a.schema), known+" "+a.short(), min(room-length(label), d.notes), 2); note != "" {
				notes[i] = label + note
				room -= length(notes[i])
			}
		}
		return room
	}
	write(3*d.notes, func(a argument) bool { return a.required })
	room := write(d.notes, func(a argument) bool { return d.isAsked(a.name) || saysHowToWrite(noteOf(a.schema)) })
	write(room-d.notes/2, func(argument) bool { return true })
	return strings.Join(notes, "")
}

// saysHowToWrite reports whether a note is about a value's form, which a model cannot guess.
func saysHowToWrite(note string) bool {
	note = strings.ToLower(note)
	return slices.ContainsFunc([]string{"separated", "encoded", "base64", "example", "e.g.", "one of", "yyyy"}, func(sign string) bool { return strings.Contains(note, sign) })
}

// noteOf returns what a schema says that its type does not show.
func noteOf(schema gjson.Result) string {
	note := schema.Get("description").Str
	for _, keyword := range []string{"default", "pattern", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "minLength", "maxLength", "minItems", "maxItems"} {
		if value := schema.Get(keyword); value.Exists() {
			note += "\n\n(" + keyword + " " + value.String() + ")"
		}
	}
	return note
}

// news returns the first sentences of text that fit in room, less those that have too few terms which known lacks.
func (d *describer) news(text, known string, room, leastTerms int) string {
	seen := setOf(d.stems.terms(known))
	var kept []string
	for sentence := range sentences(text) {
		fresh := 0
		for _, term := range d.stems.terms(sentence) {
			if !seen[term] && !isFiller(term) {
				fresh++
			}
			seen[term] = true
		}
		if fresh < leastTerms {
			continue
		}
		sentence = oneLine(sentence)
		room -= length(sentence) + len(" ")
		if room < 0 {
			break
		}
		kept = append(kept, sentence)
	}
	return strings.Join(kept, " ")
}

func isFiller(term string) bool {
	return isCommon(term) && term != "~not" && term != "~no" || vocabulary().generic[term] || vocabulary().filler[term]
}

func (d *describer) reply() string {
	room := d.returns
	if !d.ReadOnly {
		room /= 3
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
	arguments, _ := allArguments(tool)
	var parts []string
	for _, a := range arguments {
		parts = append(parts, a.text(unlimited))
	}
	var text strings.Builder
	text.WriteString(tool.Source.Name + "(" + strings.Join(parts, ", ") + ") " + tags(tool))
	separator := " "
	for paragraph := range strings.SplitSeq(tool.Source.Description(), "\n\n") {
		if paragraph = oneLine(paragraph); paragraph != "" {
			text.WriteString(separator + paragraph)
			separator = indent
		}
	}
	for _, a := range arguments {
		d.writeNotes(&text, a.name, a.schema)
	}
	if returns := oneLine(tool.Source.Route.Returns); returns != "" {
		text.WriteString(indent + "returns " + returns)
	}
	return text.String()
}

// writeNotes writes the note of an argument, and those of all that it holds.
func (d *describer) writeNotes(text *strings.Builder, path string, schema gjson.Result) {
	note := noteOf(schema)
	known := d.Source.Name + " " + path + " " + strings.Join(valuesOf(schema), " ")
	if d.news(note, known, unlimited, 1) != "" {
		text.WriteString(indent + oneLine(path+": "+note))
	}
	for _, m := range membersOf(schema) {
		d.writeNotes(text, path+"."+m.name, m.schema)
	}
	if items := schema.Get("items"); items.IsObject() {
		d.writeNotes(text, path+"[]", items)
	}
	for _, choice := range append(schema.Get("anyOf").Array(), schema.Get("oneOf").Array()...) {
		d.writeNotes(text, path, choice)
	}
}
