package cards

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/cards/lazyregexp"
)

var (
	// foreignNames are files of other tools that may look like the start of a card, or have comments in their JSON.
	foreignNames = []string{
		"package.json", "tsconfig*.json", "jsconfig*.json", "renovate.json", "devcontainer.json", "compose.*", "docker-compose*", "mkdocs.y*ml",
	}
	// foreignKeys mark files of other tools that share a key with cards, such as config or extends.
	foreignKeys = []string{"openapi", "swagger", "dependencies", "devDependencies", "scripts", "compilerOptions", "services", "apiVersion"}
	// cardKeys stand at the top of the shapes that [Read] knows, or of a route that lacks its card.
	cardKeys = []string{"config", "extends", "baseUrl", "routes", "tool_type", "arguments", "workflow", "edges", "method"}
)

// looksLikeCard matches a text that has routes, or both the keys extends and config. It need not parse.
var looksLikeCard = lazyregexp.New(`(?s)routes|\bextends"?:.*\bconfig"?:\s*[\s{]|\bconfig"?:.*\bextends"?:`)

// isForeign reports whether a file is plainly not a card. In doubt it is one, so that a typo gives a fault.
func isForeign(file *File, data []byte) bool {
	name := strings.ToLower(filepath.Base(file.Path))
	if slices.ContainsFunc(foreignNames, func(pattern string) bool { return matchesPattern(pattern, name) }) && !looksLikeCard().Match(data) {
		return true
	}
	if file.Err != nil {
		return false
	}
	if len(file.items) == 1 && file.items[0].Kind != document.Map {
		return false // YAML reads a card without the space after a colon as plain text
	}
	return len(file.items) > 0 && !slices.ContainsFunc(file.items, mayBeCard)
}

func mayBeCard(item *document.Node) bool {
	if item.Kind != document.Map {
		return false
	}
	config := item.Field("config")
	if hasAnyField(config, "baseUrl", "routes", "only") {
		return true
	}
	if hasAnyField(item, foreignKeys...) {
		return false
	}
	if shapeOf(item) != shapeCard {
		return true
	}
	hasOtherKey := false
	for _, member := range item.Children {
		if document.IsTypoOf(member.Key, cardKeys...) || hasAnyField(member, "baseUrl", "routes") {
			return true
		}
		hasOtherKey = hasOtherKey || !document.IsTypoOf(member.Key, "name", "description", "id", "$schema")
	}
	return !hasOtherKey
}

func hasAnyField(n *document.Node, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return n.Field(name) != nil })
}
