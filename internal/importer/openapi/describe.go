package openapi

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/credential"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/internal/importer/draft"
)

// describe returns a description, followed by what the schema says in keywords that are not carried over.
func (in *inliner) describe(description string, s *schema, limit int, fallback *document.Node) string {
	if limit == 0 {
		return ""
	}
	description = in.prose(description, limit)
	if s.deprecated && !strings.Contains(strings.ToLower(description), "deprecated") {
		description = sentences("Deprecated.", description)
	}
	switch s.format {
	case formatBase64:
		description = sentences(description, "In base64.")
	case "unix-time":
		description = sentences(description, "Seconds since 1970.")
	}
	isTold := strings.Contains(strings.ToLower(description), "default") && strings.Contains(description, fallback.String())
	if fallback != nil && !isTold {
		description = sentences(description, fmt.Sprintf("Default: %s.", fallback))
	}
	return description
}

func isStandardFormat(format string) bool {
	return slices.Contains([]string{formatDateTime, "date", "time", "duration", "email", "hostname", "ipv4", "ipv6", "uri", "uuid"}, format)
}

// showable returns the example or default of a parameter or member if it is short, says something and holds no credential.
func showable(name, place string, value *document.Node) *document.Node {
	const longest = 200
	if value == nil || !fitsIn(value, new(longest)) || slices.Contains([]string{"", "[]", "{}", "string"}, value.String()) {
		return nil
	}
	verdict := credential.OfField(name)
	switch place {
	case cards.InCookie:
		verdict = credential.OfCookie(name)
	case cards.InHeader:
		verdict = credential.OfName(name)
	}
	if value.Kind != document.Bool && verdict.Holds(value.Text) || draft.HoldsCredential(value) {
		return nil
	}
	return value
}

func fitsIn(value *document.Node, room *int) bool {
	*room -= len(value.Key) + len(value.Text) + 2
	return *room >= 0 && value.Kind != document.Unquoted &&
		!slices.ContainsFunc(value.Children, func(child *document.Node) bool { return !fitsIn(child, room) })
}
