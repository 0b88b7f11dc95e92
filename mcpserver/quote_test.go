package mcpserver

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/hookcard/hookcard/internal/property"

	"github.com/hookcard/hookcard/cards/document"
)

func TestAppendTextAgreesWithTheGeneralEncoder(t *testing.T) {
	texts := rapid.OneOf(rapid.SliceOf(rapid.Byte()), rapid.SliceOf(rapid.SampledFrom([]byte("\"\\\n\r\ta{"))), rapid.Map(rapid.String(), func(s string) []byte { return []byte(s) }))
	property.Check(t, func(t *rapid.T) {
		text := texts.Draw(t, "text")
		if got, want := string(appendText([]byte("x"), text)), string(document.AppendQuoted([]byte("x"), text)); got != want {
			t.Fatalf("got %s; want %s", got, want)
		}
	})
}
