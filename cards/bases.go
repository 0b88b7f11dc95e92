package cards

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/cards/lazyregexp"
)

// namedBases returns the paths that a file names as extends. It is generous, since a base that it misses is served whole:
// a key that is misspelt or wrongly indented counts, and so does the text of a file that makes no sense as it is.
func namedBases(file *File, data []byte) []string {
	var names []string
	for _, item := range file.items {
		names = append(names, extendsValues(item)...)
		names = append(names, extendsValues(item.Field("config"))...)
	}
	if file.Err != nil || slices.ContainsFunc(file.items, isIncomplete) {
		names = append(names, extendsValuesInText(data)...)
	}
	var paths []string
	for _, name := range names {
		path := basePath(file.Path, name)
		if name != "" && path != filepath.Clean(file.Path) && !slices.Contains(paths, path) {
			paths = append(paths, path)
		}
	}
	return paths
}

// basePath returns the path of the base that a file names.
func basePath(file, name string) string {
	name = filepath.FromSlash(strings.ReplaceAll(strings.TrimSpace(name), `\`, "/"))
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(filepath.Dir(file), name)
}

func extendsValues(n *document.Node) []string {
	var values []string
	for _, member := range n.Members() {
		if !document.IsTypoOf(member.Key, "extends", "inherits", "include") && member.Key != "base" {
			continue
		}
		for _, value := range append([]*document.Node{member}, member.Children...) {
			if value.Kind == document.String {
				values = append(values, value.Text)
			}
		}
	}
	return values
}

// isIncomplete is true of an item that can only work over a base, but has no extends.
func isIncomplete(item *document.Node) bool {
	if shape := shapeOf(item); shape != shapeCard {
		return shape == shapeNoMapping
	}
	config := item.Field("config")
	return item.Field("extends") == nil && (config.Field("baseUrl") == nil || config.Field("routes") == nil || config.Field("only") != nil)
}

// extendsInText matches the key in YAML or JSON, and the value up to its closing quote or the end of its line.
var extendsInText = lazyregexp.New(`(?i)\bextends?["'“”‘’]?[\s\x{a0}:=\[>|-]+["'“”‘’]?([^"'“”‘’\r\n,#\]}]+)`)

func extendsValuesInText(data []byte) []string {
	if text, err := document.UTF8("", data); err == nil {
		data = text
	}
	var values []string
	for _, match := range extendsInText().FindAllSubmatch(data, -1) {
		values = append(values, strings.ReplaceAll(string(match[1]), `\/`, "/"))
	}
	return values
}

// ProbableBase returns the file that a missing base's path is probably a typo for, or "".
func ProbableBase(missing string, files []string) string {
	stem := func(path string) string {
		name := filepath.Base(path)
		if IsCardFile(name) {
			return strings.TrimSuffix(name, filepath.Ext(name))
		}
		return name
	}
	wanted := stem(missing)
	stems := make([]string, len(files))
	for i, file := range files {
		stems[i] = stem(file)
	}
	nearest := document.Suggest(wanted, stems)
	if nearest == "" || len(wanted) < 3 && nearest != wanted { // any two short names are alike
		return ""
	}
	return files[slices.Index(stems, nearest)]
}

// LostBase is what a card tells of a base that cannot be used: the routes that it chooses or changes.
type LostBase struct {
	patterns []string
}

func (o ReadOptions) loseBase(card *document.Node) {
	if o.OnLostBase == nil {
		return
	}
	var lost LostBase
	for _, item := range itemsOfOnly(card.Field("config").Field("only")) {
		lost.patterns = append(lost.patterns, patternOf(item.Text))
	}
	for _, route := range routesOf(card) {
		if !hasAnyField(route, "path", "steps") {
			lost.patterns = append(lost.patterns, ToolName(nameOf(route)))
		}
	}
	o.OnLostBase(lost)
}

// MayHave reports whether a card with routes of these names could be the base, as it has at least half of those that were named.
func (l LostBase) MayHave(routeNames []string) bool {
	found := 0
	for _, pattern := range l.patterns {
		if slices.ContainsFunc(routeNames, func(name string) bool { return matchesPattern(pattern, ToolName(name)) }) {
			found++
		}
	}
	return found > 0 && 2*found >= len(l.patterns)
}
