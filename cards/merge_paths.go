package cards

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/cards/template"
)

// rebaseCard returns a base's card with its relative paths as the extending card would write them.
// folder leads from that card to the base.
func rebaseCard(card *document.Node, folder string) *document.Node {
	card = mapTexts(card, func(n *document.Node) string { return rebaseReferences(n.Text, folder) })
	config := card.Field("config")
	tls := config.Field("tls")
	if tls == nil {
		return card
	}
	rebased := mapTexts(tls, func(n *document.Node) string {
		if n.Text == "" || !strings.HasSuffix(document.Fold(n.Key), "file") {
			return n.Text
		}
		return rebasePath(n.Text, folder)
	})
	return withMember(card, config, withMember(config, tls, rebased))
}

func rebaseReferences(text, folder string) string {
	if !strings.Contains(text, "${file:") {
		return text
	}
	for _, slot := range slices.Backward(template.Find(text)) {
		if slot.Kind == template.File {
			start := slot.Start + len("${file:")
			text = text[:start] + strings.Replace(text[start:], slot.Text, rebasePath(slot.Text, folder), 1)
		}
	}
	return text
}

func rebasePath(path, folder string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.ToSlash(filepath.Join(folder, path))
}

// mapTexts returns n with each string replaced by what change makes of it. What stays the same is shared.
func mapTexts(n *document.Node, change func(*document.Node) string) *document.Node {
	result := n
	if n.Kind == document.String {
		if text := change(n); text != n.Text {
			result = new(*n)
			result.Text = text
		}
	}
	for i, child := range n.Children {
		mapped := mapTexts(child, change)
		if mapped == child {
			continue
		}
		if result == n {
			result = withChildren(n, slices.Clone(n.Children))
		}
		result.Children[i] = mapped
	}
	return result
}
