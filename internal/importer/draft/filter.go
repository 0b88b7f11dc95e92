package draft

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hookcard/hookcard/cards/document"
)

// Filter is --include and --exclude.
type Filter struct {
	Include, Exclude []string
	Subject          string // what a pattern is matched against, for messages: "folder, request or path"
}

// Choose returns the operations that the filter keeps, going by the labels of each.
func Choose[T any](set *Set, f Filter, operations []T, labelsOf func(T) []string) ([]T, error) {
	if len(f.Include)+len(f.Exclude) == 0 {
		return operations, nil
	}
	labels := make([][]string, len(operations))
	for i, operation := range operations {
		labels[i] = labelsOf(operation)
	}
	included, unused := matching(f.Include, labels)
	if len(unused) > 0 {
		return nil, fmt.Errorf("--include %q matches no %s%s", unused[0], f.Subject, suggestion(unused[0], labels))
	}
	excluded, unused := matching(f.Exclude, labels)
	for _, pattern := range unused {
		set.Note(fmt.Sprintf("--exclude %q matches no %s%s", pattern, f.Subject, suggestion(pattern, labels)))
	}
	var chosen []T
	for i, operation := range operations {
		if (included[i] || len(f.Include) == 0) && !excluded[i] {
			chosen = append(chosen, operation)
		}
	}
	if len(chosen) == 0 {
		return nil, fmt.Errorf("--exclude leaves none of the %d operations; exclude less", len(operations))
	}
	return chosen, nil
}

// matching says which operations have a label that some pattern matches, and which patterns match none.
func matching(patterns []string, labels [][]string) (matched []bool, unused []string) {
	matched = make([]bool, len(labels))
	for _, pattern := range patterns {
		// Unlike in path.Match, * crosses slashes, so that /admin/* is all that lies below /admin.
		expression := strings.NewReplacer(`\*`, ".*", `\?`, ".").Replace(regexp.QuoteMeta(strings.ToValidUTF8(strings.TrimSpace(pattern), "?")))
		glob := regexp.MustCompile("(?is)^" + expression + "$")
		isUsed := false
		for i := range labels {
			if slices.ContainsFunc(labels[i], glob.MatchString) {
				matched[i] = true
				isUsed = true
			}
		}
		if !isUsed {
			unused = append(unused, pattern)
		}
	}
	return matched, unused
}

func suggestion(pattern string, labels [][]string) string {
	known := slices.DeleteFunc(slices.Concat(labels...), func(label string) bool { return label == "" })
	if meant := document.Suggest(pattern, known); meant != "" {
		return fmt.Sprintf("; did you mean %q?", meant)
	}
	return ""
}
