package search

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// argumentNotes gives a line to each argument whose description says more than its name and type.
// Required arguments have room of their own, as no call is right without them.
func (d *describer) argumentNotes(shown []argument) string {
	notes := make([]string, len(shown))
	known := d.Source.Name + " " + firstSentence(d.Source.Route.Description) + " " + requiredNames(shown)
	write := func(room int, isPicked func(argument) bool) (left int) {
		for i, a := range shown {
			if notes[i] != "" || !isPicked(a) {
				continue
			}
			label := indent + oneLine(a.name) + ": "
			note := d.news(noteOf(a.schema, mainKeywords), known+" "+a.short(), min(room-length(label), 2*d.notes), 2)
			isRepeat := slices.ContainsFunc(notes, func(other string) bool { return strings.HasSuffix(other, note) })
			if note != "" && (a.required || !isRepeat) {
				notes[i] = label + note
				room -= length(notes[i])
			}
		}
		return room
	}
	write(3*d.notes, func(a argument) bool { return a.required })
	room := write(d.notes, func(a argument) bool { return a.isAsked || saysHowToWrite(noteOf(a.schema, nil)) })
	if d.detail == best {
		write(room, func(argument) bool { return true })
	}
	return strings.Join(notes, "")
}

// saysHowToWrite reports whether a note is about a value's form, which a model cannot guess.
func saysHowToWrite(note string) bool {
	note = strings.ToLower(note)
	return slices.ContainsFunc([]string{"separated", "encoded", "base64", "example", "e.g.", "one of", "yyyy"}, func(sign string) bool { return strings.Contains(note, sign) })
}

// The keywords of a schema that its type does not show.
var (
	mainKeywords  = []string{"default", "pattern", "maximum", "maxLength", "maxItems"}
	otherKeywords = []string{"minimum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "minLength", "minItems", "uniqueItems"}
)

// noteOf returns a schema's description, and then those keywords that it has as one more sentence.
func noteOf(schema gjson.Result, keywords []string) string {
	var limits []string
	for _, keyword := range keywords {
		if value := schema.Get(keyword); value.Exists() {
			limits = append(limits, keyword+" "+value.String())
		}
	}
	note := schema.Get("description").Str
	if limits != nil {
		note += "\n\n(" + strings.Join(limits, ", ") + ")"
	}
	return note
}

// news returns the first sentences of text that fit in room, less those with fewer than leastTerms terms that known lacks.
func (d *describer) news(text, known string, room, leastTerms int) string {
	seen := setOf(d.stems.terms(known))
	kept := ""
	for sentence := range sentences(text) {
		if d.countNew(sentence, seen) < leastTerms {
			continue
		}
		longer := appendSentence(kept, oneLine(sentence))
		if length(longer) > room {
			break
		}
		kept = longer
	}
	return kept
}

// countNew counts the terms of text that tell something and are not yet seen, and adds them to seen.
func (d *describer) countNew(text string, seen map[string]bool) int {
	count := 0
	for _, term := range d.stems.terms(text) {
		if !seen[term] && !isFiller(term) {
			count++
		}
		seen[term] = true
	}
	return count
}

func isFiller(term string) bool {
	return isCommon(term) && term != "~not" && term != "~no" || vocabulary().generic[term] || vocabulary().filler[term]
}

// writeNotes writes the note of an argument, and those of all that it holds. The argument's name is its whole path.
func (d *describer) writeNotes(text *strings.Builder, a argument) {
	note := noteOf(a.schema, slices.Concat(mainKeywords, otherKeywords))
	seen := setOf(d.stems.terms(d.Source.Name + " " + a.name + " " + strings.Join(a.allowed(), " ")))
	if d.countNew(note, seen) > 0 {
		text.WriteString(indent + oneLine(a.name+": "+note))
	}
	for _, m := range membersOf(a.schema) {
		m.name = a.name + "." + m.name
		d.writeNotes(text, m)
	}
	if items := a.schema.Get("items"); items.IsObject() {
		d.writeNotes(text, argument{name: a.name + "[]", schema: items})
	}
	for _, choice := range choicesOf(a.schema) {
		d.writeNotes(text, argument{name: a.name, schema: choice})
	}
}
