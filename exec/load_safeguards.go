package exec

import (
	"maps"
	"slices"
	"time"

	"github.com/hookcard/hookcard/cards"
)

// safeguardPause is how long a file must be still before a change that takes a safeguard away is believed.
// A save that pauses before its last lines looks just like such a change.
const safeguardPause = 2 * time.Second

// loosenedFiles returns the clean paths of the files that may have made next allow what before held back.
func loosenedFiles(before, next *load) []string {
	var suspects []string
	for key, file := range next.files {
		if len(file.tools) == 0 {
			continue
		}
		suspects = append(suspects, before.allExtenders(key)...) // it was a base, and is now served by itself
		old := before.files[key]
		if old == nil || old == file {
			continue
		}
		if file.filters < old.filters || losesRouteSafeguard(old.tools, file.tools) {
			suspects = append(suspects, key)
			suspects = slices.AppendSeq(suspects, maps.Keys(file.bases))
		}
	}
	return suspects
}

// countFilters returns the number of only lists that the least filtered of these cards has passed.
func countFilters(all []*cards.Card) int {
	if len(all) == 0 {
		return 0
	}
	fewest := len(all[0].FilteredBy)
	for _, card := range all {
		fewest = min(fewest, len(card.FilteredBy))
	}
	return fewest
}

// losesRouteSafeguard reports whether a route that remains has lost requireApproval, enabled: false or listed: false.
func losesRouteSafeguard(before, next []*Tool) bool {
	// Routes go by their own names, as toolPrefix may be among the lines that are missing.
	earlier := make(map[string][]*Tool, len(before))
	for _, tool := range before {
		earlier[tool.Source.Route.Name] = append(earlier[tool.Source.Route.Name], tool)
	}
	for _, tool := range next {
		now := tool.Source
		namesakes := earlier[now.Route.Name]
		if len(namesakes) == 0 {
			continue
		}
		was := namesakes[0].Source
		earlier[now.Route.Name] = namesakes[1:]
		if now.Enabled && (!was.Enabled || now.Listed && !was.Listed || was.RequireApproval && !now.RequireApproval) {
			return true
		}
	}
	return false
}
