package search

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

const longestNote = 220

// argumentNotes gives a line to each argument whose description says more than its name and type.
// Required arguments have room of their own, as no call is right without them.
func (d *describer) argumentNotes(shown []argument) string {
	notes := make([]string, len(shown))
	known := d.Source.Name + " " + firstSentence(d.Source.Route.Description) + " " + requiredNames(shown)
	write := func(room int, noteFor func(argument) string) (left int) {
		for i, a := range shown {
			if notes[i] != "" {
				continue
			}
			label := indent + oneLine(a.name) + ": "
			note := d.news(noteFor(a), known+" "+a.short(), min(room-length(label), longestNote), 2)
			isRepeat := slices.ContainsFunc(notes, func(other string) bool { return strings.HasSuffix(other, note) })
			if note != "" && (a.required || !isRepeat) {
				notes[i] = label + note
				room -= length(notes[i])
			}
		}
		return room
	}
	write(3*d.notes, requiredNote)
	room := write(d.notes, d.urgentNote)
	if d.detail == best {
		write(room, ownNote)
	}
	return strings.Join(notes, "")
}

func requiredNote(a argument) string {
	if !a.required {
		return ""
	}
	return noteOf(a.schema, mainKeywords)
}

// urgentNote is that of an argument which the query mentions, or whose form a model cannot guess.
func (d *describer) urgentNote(a argument) string {
	note := noteOf(a.schema, mainKeywords)
	if d.isAsked(a.name) || saysHowToWrite(note) {
		return note
	}
	return ""
}

// ownNote is what the card itself says, without the sentences that every argument of its type gets.
func ownNote(a argument) string {
	if a.parameter == nil {
		return ""
	}
	return a.parameter.Description + "\n\n" + a.parameter.HowToObtain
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
	for word := range strings.FieldsFuncSeq(text, isSeparator) {
		parts := d.stems.terms(word)
		if len(parts) > 1 {
			parts = parts[:len(parts)-1] // the compound says no more than its parts
		}
		for _, term := range parts {
			if !seen[term] && !isFiller(term) {
				count++
			}
			seen[term] = true
		}
	}
	return count
}

func isFiller(term string) bool {
	return isCommon(term) && term != "~not" && term != "~no" || vocabulary().generic[term] || vocabulary().filler[term]
}

// writeNotes writes the note of an argument, and those of all that it holds. The argument's name is its whole path.
func (d *describer) writeNotes(text *strings.Builder, a argument) {
	note := noteOf(a.schema, slices.Concat(mainKeywords, otherKeywords))
	seen := setOf(d.stems.terms(d.Source.Name + " " + firstSentence(d.Source.Route.Description) + " " + a.name + " " + strings.Join(a.allowed(), " ")))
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
