package console

import (
	"sync"

	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/exec/wire"
	"github.com/hookcard/hookcard/internal/console/cardtext"
)

// source is one text of a card file. It does not change.
type source struct {
	text    string
	masked  string
	secrets []wire.Secret
	// tree is the masked text, parsed. It is nil when that fails.
	tree    func() *document.Node
	outline func() outline

	// These two are set for a file that is on disk.
	data    []byte
	version string
}

func newSource(text, masked string, secrets []wire.Secret) *source {
	s := &source{text: text, masked: masked, secrets: secrets}
	s.tree = sync.OnceValue(func() *document.Node {
		root, _ := cardtext.Tree("", masked)
		return root
	})
	s.outline = sync.OnceValue(func() outline {
		if s.tree() == nil {
			return outline{}
		}
		return outline{Cards: cardsIn(s.tree(), nil), Shared: cardtext.SharedPaths(masked)}
	})
	return s
}
