package exec

import (
	"cmp"
	"fmt"
	"os"
	"slices"

	"github.com/hookcard/hookcard/cards"
)

func (b *builder) isBase(key string) bool { return len(b.extenders[key]) > 0 }

// findExtenders finds the card files that others name as their base, also by way of files that are not listed.
func (b *builder) findExtenders(cardFiles []string) {
	b.extenders = map[string][]string{}
	b.guessed = map[string]bool{}
	meant := map[string]string{} // from a base's path to the file that it means
	queue := slices.Clone(cardFiles)
	for len(queue) > 0 {
		extender := queue[0]
		queue = queue[1:]
		for _, base := range b.open(extender).bases() {
			if meant[base] == "" {
				listed := b.listedAs(base, cardFiles)
				meant[base] = cmp.Or(listed, base)
				if listed == "" && cards.IsCardFile(base) && !b.open(base).parse().IsMissing() {
					queue = append(queue, base)
				}
			}
			if meant[base] != extender {
				b.extenders[meant[base]] = append(b.extenders[meant[base]], extender)
			}
		}
	}
}

// listedAs returns the card file that a base's path means, or "". For a path that leads nowhere, that is the file
// for which it is probably a typo, since that would otherwise be served whole.
func (b *builder) listedAs(base string, cardFiles []string) string {
	if slices.Contains(cardFiles, base) {
		return base
	}
	info, err := os.Stat(base)
	if err != nil {
		candidates := slices.DeleteFunc(slices.Clone(cardFiles), func(key string) bool { return len(b.open(key).bases()) > 0 })
		probable := cards.ProbableBase(base, candidates)
		b.guessed[probable] = true
		return probable
	}
	for _, key := range cardFiles {
		if other, err := os.Stat(key); err == nil && os.SameFile(info, other) {
			return key
		}
	}
	return ""
}

// checkCircles finds the faults of files that extend each other in a circle. Each is a base, so none is compiled otherwise.
func (b *builder) checkCircles(cardFiles []string) {
	for _, key := range cardFiles {
		if slices.Contains(b.allExtenders(key), key) {
			file := b.compiler.compileFile(b.open(key), b.open)
			file.tools = nil
			file.checkedOnly = true
			b.files[key] = file
		}
	}
}

// holdBackLostBases keeps a mistake in an extending card from serving its base whole.
// Such a card may no longer say which file that is, so each that it could be is held back until the card works.
func (b *builder) holdBackLostBases(cardFiles []string) {
	for _, key := range cardFiles {
		file := b.files[key]
		if file == nil || file.lostBases == nil && slices.ContainsFunc(file.tools, isSound) {
			continue
		}
		for former := range b.previous.extenders {
			if slices.Contains(b.previous.allExtenders(former), key) {
				b.holdBack(former, key)
			}
		}
		for _, other := range cardFiles {
			if b.mayBeLostBase(other, key) {
				b.holdBack(other, key)
			}
		}
	}
}

func isSound(tool *Tool) bool { return !tool.Withheld }

// mayBeLostBase is true of a file that came just as the card lost its base, as one that is renamed does,
// and of a plain card with the routes that the card names.
func (b *builder) mayBeLostBase(candidate, card string) bool {
	lostBases := b.files[card].lostBases
	file := b.files[candidate]
	if lostBases == nil || file == nil {
		return false
	}
	before := b.previous.files[card]
	if before != nil && before.lostBases == nil && b.previous.inputs[candidate] == nil {
		return true
	}
	names := make([]string, len(file.tools))
	for i, tool := range file.tools {
		names[i] = tool.Source.Route.Name
	}
	return len(file.bases) == 0 && slices.ContainsFunc(lostBases, func(lost cards.LostBase) bool { return lost.MayHave(names) })
}

// holdBack takes a file for the base of a card.
func (b *builder) holdBack(base, card string) {
	file := b.files[base]
	hasFaultToShow := file != nil && file.lostBases != nil
	if base == card || hasFaultToShow || slices.Contains(b.allExtenders(base), card) {
		return
	}
	b.guessed[base] = b.guessed[base] || !b.isBase(base)
	b.extenders[base] = append(b.extenders[base], card)
	delete(b.files, base)
}

func (b *builder) noteOnBase(key string) string {
	role := "is the base"
	if b.guessed[key] {
		role = "may be the missing base"
	}
	return fmt.Sprintf("%s is not served by itself, as it %s of %s", b.inputs[key].path, role, listSome(b.extenders[key]))
}
