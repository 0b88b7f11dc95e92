package search

import (
	"cmp"
	"slices"
	"strings"
)

// innerCost is how many members of an object are worth as much as one more member inside one of them.
const innerCost = 12

// A member is one part of a reply's shape, such as user{login} in [{id, user{login}}].
type member struct {
	label    string
	brackets string // "{}", "[]" or none
	parent   *member
	children []*member

	rank float64 // the lowest are kept
	step float64 // what each further child adds to its rank
	kept bool
}

// cutShape shortens a shape to about room characters, at whole members. It keeps the first ones, the outer ones and those
// that isWanted picks. It returns false for text that is too long and is not a shape.
func cutShape(shape string, room int, isWanted func(label string) bool) (string, bool) {
	if length(shape) <= room {
		return shape, true
	}
	members := parseShape(shape)
	if members == nil {
		return "", false
	}
	root := members[0]
	rankMembers(root, isWanted)
	slices.SortStableFunc(members, func(a, b *member) int { return cmp.Compare(a.rank, b.rank) })
	for _, m := range members {
		cost := length(m.label) + 2*len(m.brackets) + len(",")
		if cost > room {
			break
		}
		m.kept = m.label != ellipsis
		room -= cost
	}
	if !root.kept {
		return "", false
	}
	return root.String(), true
}

// parseShape returns the members, each before its children, or nil if the text is not one shape.
func parseShape(text string) []*member {
	const deepest = 32
	current := &member{}
	members := []*member{current}
	depth := 0
	start := 0
	for i, r := range text {
		if !strings.ContainsRune("{[,]}", r) {
			continue
		}
		label := strings.TrimSpace(text[start:i])
		start = i + 1
		if current.brackets == "" {
			current.label = label
		} else if label != "" || r == '{' || r == '[' {
			return nil
		}
		switch {
		case r == '{' || r == '[':
			current.brackets = map[rune]string{'{': "{}", '[': "[]"}[r]
			current = current.addChild()
			members = append(members, current)
			depth++
		case current.parent == nil || depth > deepest:
			return nil
		case r == ',':
			current = current.parent.addChild()
			members = append(members, current)
		default:
			current = current.parent
			depth--
			if !strings.ContainsRune(current.brackets, r) {
				return nil
			}
		}
	}
	if current.parent != nil || start < len(text) {
		return nil
	}
	return members
}

func (m *member) addChild() *member {
	child := &member{parent: m}
	m.children = append(m.children, child)
	return child
}

// rankMembers never ranks a member before its parent.
func rankMembers(m *member, isWanted func(label string) bool) {
	m.step = 1
	if m.parent != nil {
		m.step = m.parent.step
		if m.label != "" {
			m.step *= innerCost
		}
	}
	for place, child := range m.children {
		child.rank = m.rank + float64(place)*m.step
		if isLink(child.label) {
			child.rank += float64(len(m.children)) * m.step
		}
		if isWanted(child.label) {
			child.rank = m.rank
		}
		rankMembers(child, isWanted)
	}
}

func isLink(label string) bool {
	label = strings.ToLower(label)
	return strings.HasSuffix(label, "url") || strings.HasSuffix(label, "href")
}

func (m *member) String() string {
	if m.brackets == "" {
		return m.label
	}
	var parts []string
	for _, child := range m.children {
		if child.kept {
			parts = append(parts, child.String())
		}
	}
	if len(parts) < len(m.children) {
		parts = append(parts, ellipsis)
	}
	return m.label + m.brackets[:1] + strings.Join(parts, ",") + m.brackets[1:]
}
