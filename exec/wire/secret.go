package wire

import (
	"fmt"
	"io"
	"log/slog"
)

// Mask stands for a credential or a ${…} value wherever a request is shown.
const Mask = "***"

// Secret is a credential. It prints, logs and marshals as Mask; convert it to string to use it.
type Secret string

// Format implements [fmt.Formatter] for every verb.
func (Secret) Format(f fmt.State, _ rune) { _, _ = io.WriteString(f, Mask) }

// LogValue implements [slog.LogValuer].
func (Secret) LogValue() slog.Value { return slog.StringValue(Mask) }

// MarshalText implements [encoding.TextMarshaler].
func (Secret) MarshalText() ([]byte, error) { return []byte(Mask), nil }
