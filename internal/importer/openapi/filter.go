package openapi

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/internal/importer/tree"
)

// choose applies Include and Exclude.
func (r *reader) choose(operations []operation) ([]operation, error) {
	if len(r.Include)+len(r.Exclude) == 0 {
		return operations, nil
	}
	labels := make([][]string, len(operations))
	for i, op := range operations {
		labels[i] = append(tree.Texts(op.node, "tags"), tree.Text(op.node, "operationId"), routeName(op), r.set.FitName(routeName(op)), op.path)
	}
	included, unused := matching(r.Include, labels)
	if len(unused) > 0 {
		return nil, fmt.Errorf("--include %q matches no tag, operation id or path%s", unused[0], suggestion(unused[0], labels))
	}
	excluded, unused := matching(r.Exclude, labels)
	for _, pattern := range unused {
		r.set.Note(fmt.Sprintf("--exclude %q matches no tag, operation id or path%s", pattern, suggestion(pattern, labels)))
	}
	var chosen []operation
	for i, op := range operations {
		if (included[i] || len(r.Include) == 0) && !excluded[i] {
			chosen = append(chosen, op)
		}
	}
	if len(chosen) == 0 {
		return nil, fmt.Errorf("--exclude leaves none of the %d operations; exclude less", len(operations))
	}
	return chosen, nil
}

// hidingMarker returns the extension by which the document keeps an operation from being a tool, or "".
// What the operation says wins over its path, and that over the document.
func (r *reader) hidingMarker(op operation) string {
	for _, owner := range []*document.Node{op.node, op.item, r.root} {
		mcp := owner.Member("x-mcp")
		speakeasy := owner.Member("x-speakeasy-mcp")
		switch {
		case tree.IsFalse(owner, "x-mcp"), tree.IsFalse(mcp, "enabled"), tree.IsTrue(mcp, "disabled"):
			return "x-mcp"
		case tree.IsTrue(owner, "x-speakeasy-ignore"):
			return "x-speakeasy-ignore"
		case tree.IsTrue(speakeasy, "disabled"):
			return "x-speakeasy-mcp"
		case tree.IsTrue(owner, "x-mcp"), tree.IsTrue(mcp, "enabled"), tree.IsFalse(speakeasy, "disabled"):
			return ""
		}
	}
	return ""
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
	if nearest := document.Nearest(pattern, slices.DeleteFunc(slices.Concat(labels...), func(l string) bool { return l == "" })); len(nearest) > 0 {
		return fmt.Sprintf("; did you mean %q?", nearest[0])
	}
	return ""
}
