package cards

import (
	"cmp"
	"time"

	"github.com/hookcard/hookcard/cards/document"
)

// Settings is a route's Policy over its card's, over the defaults.
type Settings struct {
	Timeout          time.Duration
	RetryOnError     bool
	MaxRetries       int
	RetryOnStatus    []int
	FollowRedirects  bool
	MaxResponseChars int // 0 when the card sets none: JSON and text have different defaults
	MaxResponseBytes int
	MaxPages         int
	HideErrors       bool
	ErrorWhen        string
	ResponseFormat   string // "auto", "compact" or "envelope"
	RequireApproval  bool
}

func settings(route, card *Policy) Settings {
	statuses := route.RetryOnStatus
	if statuses == nil {
		statuses = card.RetryOnStatus
	}
	return Settings{
		Timeout:          time.Duration(first(document.Duration(30*time.Second), route.Timeout, card.Timeout)),
		RetryOnError:     first(true, route.RetryOnError, card.RetryOnError),
		MaxRetries:       first(2, route.MaxRetries, card.MaxRetries),
		RetryOnStatus:    statuses,
		FollowRedirects:  first(false, route.FollowRedirects, card.FollowRedirects),
		MaxResponseChars: first(0, route.MaxResponseChars, card.MaxResponseChars),
		MaxResponseBytes: first(10<<20, route.MaxResponseBytes, card.MaxResponseBytes),
		MaxPages:         first(100, route.MaxPages, card.MaxPages),
		HideErrors:       cmp.Or(route.ErrorHandling, card.ErrorHandling) == "hide",
		ErrorWhen:        cmp.Or(route.ErrorWhen, card.ErrorWhen),
		ResponseFormat:   cmp.Or(route.ResponseFormat, card.ResponseFormat, "auto"),
		RequireApproval:  first(false, route.RequireApproval, card.RequireApproval),
	}
}

// first returns the first value that is given, else the fallback.
func first[T any](fallback T, given ...*T) T {
	if value := cmp.Or(given...); value != nil {
		return *value
	}
	return fallback
}
