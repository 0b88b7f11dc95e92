package result

import (
	"bytes"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/hookcard/hookcard/exec/format"
	"github.com/hookcard/hookcard/exec/shorten"
)

// ShortIDLength is that of the ids that [Delivery.KeepShort] returns.
const ShortIDLength = 8

// leastShortRoom is left for the body however long the notes are.
const leastShortRoom = 100

// shortLimits says, in characters, from what length a reply is shortened and to what.
type shortLimits struct{ above, to int }

var (
	shortRead  = shortLimits{above: 1000, to: 3000}
	shortWrite = shortLimits{above: 300, to: 400}
)

func (p *Plan) shortLimits() shortLimits {
	if p.isWrite {
		return shortWrite
	}
	return shortRead
}

// showShortText returns text with its notes, and of a long one only the start.
func (p *Plan) showShortText(value Value, keep Keep) []byte {
	limit := p.shortLimits().to
	whole := withNotes(value.Data, value.More, value.Note)
	if fits(whole, limit) || fits(value.Data, leastShortRoom) {
		return whole
	}
	start := fmt.Sprintf("shortened: the start of %d characters", utf8.RuneCount(value.Data))
	value.AddNote(start + whereKept(keep(value.Content)))
	room := limit - utf8.RuneCount(withNotes(nil, value.More, value.Note))
	return withNotes(firstChars(value.Data, max(leastShortRoom, room)), value.More, value.Note)
}

// showShort returns compact JSON, and of a long reply only what matters most.
func (p *Plan) showShort(w wrapper, content format.Content, keep Keep) []byte {
	limits := p.shortLimits()
	if fits(content.Data, limits.above) {
		return w.wrap(content.Data)
	}
	unshortened := w // it wraps the reply only when that is short, as wrapping copies it
	// The note depends on what is shown, so room is set aside for its longest form.
	most := shorten.Short{Items: len(content.Data), Shown: len(content.Data) - 1}
	w.shortened = shortNote(most, strings.Repeat("x", ShortIDLength))
	short := shorten.JSON(content.Data, max(leastShortRoom, limits.to-utf8.RuneCount(w.wrap(nil))))
	if bytes.Equal(short.JSON, content.Data) {
		return unshortened.wrap(content.Data)
	}
	w.shortened = shortNote(short, keep(content))
	return w.wrap(short.JSON)
}

func shortNote(short shorten.Short, id string) string {
	note := "in brief"
	switch {
	case short.Shown < short.Items:
		note = fmt.Sprintf("%d of %d items in brief", short.Shown, short.Items)
	case short.Items == 1:
		note = "1 item in brief"
	case short.Items > 0:
		note = fmt.Sprintf("%d items in brief", short.Items)
	}
	return note + whereKept(id)
}

func whereKept(id string) string {
	if id == "" {
		return "; the whole could not be kept"
	}
	return "; whole in result(id), id: " + id
}
