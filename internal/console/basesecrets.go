package console

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/internal/console/cardtext"
)

// baseSecrets keeps the credentials that are written in a base out of the card that extends it, which may be shared more widely.
// An override repeats a value whole, so where it would repeat a credential it gets a variable.
type baseSecrets struct {
	masker *cardtext.Masker
	file   string
	own    string // the extending file's masked text
	bases  string // the masked texts of its bases
	// variables are the names that were given, by the marks that they stand for.
	variables map[string]string
	notes     []string
}

// mask masks the text of a base, and remembers its marks.
func (b *baseSecrets) mask(base string) string {
	masked, _ := b.masker.Mask(base)
	b.bases += masked
	return masked
}

// leaveOut replaces the marks that only a base has, in a value that is about to be written. key is the nearest that the value has.
func (b *baseSecrets) leaveOut(n *document.Node, key string) {
	key = cmp.Or(n.Key, key)
	n.Key = b.replaceIn(n.Key, "key")
	n.Text = b.replaceIn(n.Text, key)
	for _, child := range n.Children {
		if child.Key == "value" { // a constant is known by its parameter's name
			child.Text = b.replaceIn(child.Text, cmp.Or(n.Field("name").String(), key))
		}
		b.leaveOut(child, key)
	}
}

func (b *baseSecrets) replaceIn(text, key string) string {
	return cardtext.ReplaceHidden(text, b.isOnlyInBase, func(marks string) string { return b.variableFor(marks, key) })
}

func (b *baseSecrets) isOnlyInBase(mark string) bool {
	return strings.Contains(b.bases, mark) && !strings.Contains(b.own, mark)
}

// variableFor returns a name that no other credential of these files goes by.
func (b *baseSecrets) variableFor(marks, key string) string {
	if name, isGiven := b.variables[marks]; isGiven {
		return name
	}
	fileName := strings.TrimSuffix(filepath.Base(b.file), filepath.Ext(b.file))
	stem := strings.ToUpper("card_" + cards.ToolName(fileName+" "+key))
	taken := b.own + b.bases + strings.Join(b.notes, "")
	name := stem
	for n := 2; strings.Contains(taken, "${"+name+"}") || strings.Contains(taken, "${"+name+":"); n++ {
		name = fmt.Sprintf("%s_%d", stem, n)
	}
	b.variables[marks] = name
	b.notes = append(b.notes, fmt.Sprintf("${%s} stands for a credential of the base, which is not copied into %s. Set that variable, or type over it.", name, b.file))
	return name
}
