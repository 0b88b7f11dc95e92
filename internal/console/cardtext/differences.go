package cardtext

import (
	"slices"
	"strconv"

	"github.com/hookcard/hookcard/cards/document"
)

// differences returns the smallest edits that turn the value at a path into another.
func differences(path []string, old, wanted *document.Node) (edits []Edit) {
	whole := []Edit{{Path: path, Value: wanted, exact: true}}
	switch {
	case old.IsScalar() && wanted.Kind == document.String && old.Text == wanted.Text:
		return nil // the form has only text, so 2 typed over 2 stays a number
	case old.Kind != wanted.Kind:
		return whole
	case len(old.Children) == 0 || len(wanted.Children) == 0:
		if old.String() == wanted.String() {
			return nil
		}
		return whole
	case old.Kind == document.Map:
		if edits, ok := memberDifferences(path, old, wanted); ok {
			return edits
		}
		return whole
	case len(wanted.Children) < len(old.Children):
		return whole
	}
	for i, item := range wanted.Children {
		if i < len(old.Children) {
			edits = append(edits, differences(below(path, strconv.Itoa(i)), old.Children[i], item)...)
		} else {
			edits = append(edits, Edit{Path: below(path, "-"), Value: item, exact: true})
		}
	}
	return edits
}

// memberDifferences is differences for two mappings. It fails when their keys cannot be lined up.
func memberDifferences(path []string, old, wanted *document.Node) (edits []Edit, ok bool) {
	if repeatsKey(old) || repeatsKey(wanted) {
		return nil, false
	}
	var removals []Edit // they come last, or the mapping could be left empty and go too
	var previous []string
	rest := old.Children
	isGone := func() bool { return len(rest) > 0 && wanted.Member(rest[0].Key) == nil }
	for _, member := range wanted.Children {
		isNew := old.Member(member.Key) == nil
		for !isNew && isGone() {
			removals = append(removals, Edit{Path: below(path, rest[0].Key), exact: true})
			rest = rest[1:]
		}
		switch {
		case isNew && !isGone():
			edits = append(edits, Edit{Path: below(path, member.Key), Value: member, After: previous, exact: true})
		case !isNew && (len(rest) == 0 || rest[0].Key != member.Key):
			return nil, false
		default:
			edits = append(edits, differences(below(path, rest[0].Key), rest[0], member)...)
			if isNew {
				edits = append(edits, Edit{Path: below(path, rest[0].Key), newKey: member.Key, exact: true})
			}
			rest = rest[1:]
		}
		previous = []string{member.Key}
	}
	for _, member := range rest {
		removals = append(removals, Edit{Path: below(path, member.Key), exact: true})
	}
	return append(edits, removals...), true
}

func repeatsKey(mapping *document.Node) bool {
	return slices.ContainsFunc(mapping.Children, func(member *document.Node) bool { return mapping.Member(member.Key) != member })
}

func below(path []string, step string) []string { return append(slices.Clip(path), step) }
