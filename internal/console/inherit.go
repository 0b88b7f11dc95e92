package console

import (
	"fmt"
	"slices"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/internal/console/cardtext"
)

// The form shows a card that extends another merged over its base, and an edit of that view is written as an override.

func extendsAny(n *document.Node) bool {
	return n.Field("extends") != nil || slices.ContainsFunc(n.Items(), extendsAny)
}

// mergedTree returns a text's tree in which each card that extends another has become the list of the cards that it gives.
// prepare gets the text of each base, so that it can be masked. The text must parse.
func mergedTree(path, text string, prepare func(base string) string) *document.Node {
	openBase := func(base string) *cards.File {
		data, err := cards.ReadFile(base)
		if err != nil {
			return &cards.File{Path: base, Err: err}
		}
		baseText, err := cardtext.Decode(base, data)
		if err != nil {
			return &cards.File{Path: base, Err: err}
		}
		return cards.Parse(base, []byte(prepare(baseText)))
	}
	loaded, _ := cards.Read(path, []byte(text), cards.ReadOptions{OpenBase: openBase}, new(document.Report)) // the faults come from the Runner
	root, _ := cardtext.Tree(path, text)
	var merge func(list *document.Node)
	merge = func(list *document.Node) {
		for i, item := range list.Items() {
			if item.Field("extends") == nil {
				merge(item)
				continue
			}
			given := &document.Node{Kind: document.List, At: item.At}
			for _, card := range loaded {
				if card.Node.At == item.At {
					given.Children = append(given.Children, card.Node)
				}
			}
			list.Children[i] = given
		}
	}
	merge(root)
	return root
}

// asOverride turns an edit of the merged tree into one of the extending card. Any other edit only has its rename carried.
// The bases are read as prepare leaves them.
func asOverride(path, text string, edit cardtext.Edit, prepare func(base string) string) (cardtext.Edit, error) {
	root, err := cardtext.Tree(path, text)
	if err != nil {
		return edit, err
	}
	for depth := 1; depth < len(edit.Path)-1; depth++ {
		own := cardtext.Find(root, edit.Path[:depth])
		if own.Field("extends") == nil {
			continue
		}
		cardPath := edit.Path[:depth+1]
		view := mergedTree(path, text, prepare)
		before := cardtext.Find(view, cardPath)
		if before == nil {
			return edit, fmt.Errorf("the base of this card cannot be used; fix extends in %s under Text", path)
		}
		if switchesOnAgainstBase(path, own, view, edit) {
			edit.Value = &document.Node{Kind: document.Bool, Text: "true"}
		}
		view = copyOf(view)
		if err := carryRename(copyOf(view), edit).InTree(view); err != nil {
			return edit, err
		}
		return cardtext.Edit{Path: edit.Path[:depth], Value: own}, override(own, before, cardtext.Find(view, cardPath), path)
	}
	return carryRename(root, edit), nil
}

// switchesOnAgainstBase reports whether an edit removes enabled from a route that the base has off, and so would leave it off.
func switchesOnAgainstBase(path string, own, view *document.Node, edit cardtext.Edit) bool {
	last := len(edit.Path) - 1
	if edit.Value != nil || edit.Path[last] != "enabled" || edit.Path[last-2] != "routes" {
		return false
	}
	name := cards.ToolName(cardtext.Find(view, edit.Path[:last]).Field("name").String())
	onlyExtends := document.Node{Kind: document.Map, Children: []*document.Node{own.Field("extends")}}
	inherited := mergedTree(path, onlyExtends.String(), func(base string) string { return base })
	return slices.ContainsFunc(cardsIn(inherited, nil), func(card cardOutline) bool {
		return slices.ContainsFunc(card.Routes, func(route routeOutline) bool { return route.Off && cards.ToolName(route.Name) == name })
	})
}

func copyOf(n *document.Node) *document.Node {
	copied := *n
	copied.Children = nil
	for _, child := range n.Children {
		copied.Children = append(copied.Children, copyOf(child))
	}
	return &copied
}

// override changes a mapping of the extending card, so that merging gives after where it gave before.
func override(own, before, after *document.Node, file string) error {
	member := (*document.Node).Field
	if slices.Contains([]string{"headers", "defaultheaders", "queryparams"}, document.Fold(own.Key)) {
		member = (*document.Node).Member
	}
	var keys []string
	for _, n := range slices.Concat(after.Members(), before.Members()) {
		if !slices.Contains(keys, n.Key) {
			keys = append(keys, n.Key)
		}
	}
	for _, key := range keys {
		old, wanted := member(before, key), member(after, key)
		if isSame(old, wanted) {
			continue
		}
		stated := member(own, key)
		isNew := stated == nil
		if isNew {
			stated = &document.Node{Key: key}
			own.Children = append(own.Children, stated)
		}
		var err error
		merging := mergingOf(key)
		switch {
		case merging == document.Map:
			stated.Kind = merging
			err = override(stated, old, wanted, file)
		case merging == document.List:
			stated.Kind = merging
			err = overrideItems(stated, old.Items(), wanted.Items(), file)
		case wanted != nil:
			*stated = document.Node{Key: stated.Key, Kind: wanted.Kind, Text: wanted.Text, Children: wanted.Children}
		case !isNew: // without the override, the base's value holds again
			own.Children = slices.DeleteFunc(own.Children, func(n *document.Node) bool { return n == stated })
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// mergingOf says whether a field is merged by key, by name as a list, or, with Null, not at all.
func mergingOf(key string) document.Kind {
	switch document.Fold(key) {
	case "config", "headers", "defaultheaders", "queryparams":
		return document.Map
	case "routes", "parameters":
		return document.List
	}
	return document.Null
}

func isSame(a, b *document.Node) bool { return (a == nil) == (b == nil) && a.String() == b.String() }

// overrideItems is override for routes and parameters. An edit adds one at the end, removes one, or changes them in place.
func overrideItems(own *document.Node, before, after []*document.Node, file string) error {
	if len(after) > len(before) {
		own.Children = append(own.Children, after[len(before):]...)
		return nil
	}
	for i, old := range before {
		if i < len(after) && isSame(old, after[i]) {
			continue
		}
		name := old.Field("name").String()
		isRemoved := len(after) < len(before)
		isInherited := slices.ContainsFunc(old.Children, func(n *document.Node) bool { return n.At.File != file })
		if isInherited && (isRemoved || after[i].Field("name").String() != name) {
			return fmt.Errorf("%q comes from the base, so it cannot be renamed or removed here; switch a route off, or give a parameter a constant value", name)
		}
		at := slices.IndexFunc(own.Children, func(n *document.Node) bool { return n.Field("name").String() == name })
		if at < 0 {
			at = len(own.Children)
			own.Children = append(own.Children, &document.Node{Kind: document.Map, Children: []*document.Node{{Kind: document.String, Key: "name", Text: name}}})
		}
		if isRemoved {
			own.Children = slices.Delete(own.Children, at, at+1)
			return nil
		}
		if err := override(own.Children[at], old, after[i], file); err != nil {
			return err
		}
	}
	return nil
}
