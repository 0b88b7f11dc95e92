package jq

import (
	"errors"
	"fmt"
	"strings"

	"github.com/itchyny/gojq"
)

// Error is a fault of a program. Its message quotes no value, since a card's program may be
// what keeps those values from the model.
type Error struct {
	Message string
	// WithValues is jq's own message.
	WithValues string
}

func (e *Error) Error() string { return e.Message }

// Explain returns an error's message with the values that it concerns.
func Explain(err error) string {
	if fault, ok := errors.AsType[*Error](err); ok {
		return fault.WithValues
	}
	return err.Error()
}

func newError(err error, program string) *Error {
	message := fmt.Sprintf("%.1000s", err.Error())
	if raised, ok := errors.AsType[gojq.ValueError](err); ok {
		text, _ := raised.Value().(string)
		if text != "" && strings.Contains(program, `"`+text+`"`) {
			return &Error{Message: message, WithValues: message}
		}
		return &Error{Message: "the program raised an error", WithValues: message}
	}
	return &Error{Message: withoutValues(message), WithValues: message}
}

// withoutValues cuts one of gojq's messages where its first value starts.
func withoutValues(message string) string {
	const misapplied = " cannot be applied to"
	if function, _, found := strings.Cut(message, misapplied); found && !strings.Contains(function, ": ") {
		function, _, _ = strings.Cut(function, "(")
		return function + misapplied + " its input"
	}
	if end := strings.IndexAny(message, `"'@([{0123456789`); end >= 0 {
		message = message[:end]
	}
	return strings.TrimRight(message, ": -")
}

func newSyntaxError(err error, program string) *Error {
	message := fmt.Sprintf("%.300s", err.Error())
	if syntax, ok := errors.AsType[*gojq.ParseError](err); ok {
		const shown = 30
		end := min(syntax.Offset, len(program))
		message += ", at the end of: " + strings.ToValidUTF8(program[max(0, end-shown):end], "")
	}
	return &Error{Message: message, WithValues: message}
}
