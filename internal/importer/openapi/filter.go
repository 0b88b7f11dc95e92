package openapi

import (
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/internal/importer/draft"
	"github.com/hookcard/hookcard/internal/importer/tree"
)

// choose applies Include and Exclude.
func (r *reader) choose(operations []operation) ([]operation, error) {
	patterns := draft.Filter{Include: r.Include, Exclude: r.Exclude, Subject: "tag, operation id or path"}
	return draft.Choose(r.set, patterns, operations, func(op operation) []string {
		name := routeName(op)
		return append(tree.Texts(op.node, "tags"), tree.Text(op.node, "operationId"), name, r.set.FitName(name), op.path)
	})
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
