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

// shortLimits says, in characters, from what length a reply is shortened and to what.
type shortLimits struct{ above, to int }

var (
	shortRead  = shortLimits{above: 1000, to: 3000}
	shortWrite = shortLimits{above: 300, to: 400}
)

// showShort returns compact JSON, and of a long reply only what matters most.
func (p *Plan) showShort(w wrapper, content format.Content, keep Keep) []byte {
	limits := shortRead
	if p.isWrite {
		limits = shortWrite
	}
	whole := w.wrap(content.Data)
	if fits(content.Data, limits.above) {
		return whole
	}
	// The note depends on what is shown, so room is set aside for its longest form.
	const leastRoom = 100
	most := shorten.Short{Items: len(content.Data), Shown: len(content.Data) - 1}
	w.shortened = shortNote(most, strings.Repeat("x", ShortIDLength))
	short := shorten.JSON(content.Data, max(leastRoom, limits.to-utf8.RuneCount(w.wrap(nil))))
	if bytes.Equal(short.JSON, content.Data) {
		return whole
	}
	w.shortened = shortNote(short, keep(content))
	return w.wrap(short.JSON)
}

func shortNote(short shorten.Short, id string) string {
	note := "in brief"
	switch {
	case short.Shown < short.Items:
		note = fmt.Sprintf("%d of %d items in brief", short.Shown, short.Items)
	case short.Items > 0:
		note = fmt.Sprintf("%d items in brief", short.Items)
	}
	if id == "" {
		return note + "; too large to keep"
	}
	return note + "; whole in result(id), id: " + id
}
