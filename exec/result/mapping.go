package result

import (
	"fmt"

	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/exec/rawjson"
)

// mapping is a responseMapping, in card order.
type mapping []mappedField

type mappedField struct {
	quotedName []byte
	path       *path
}

func compileMapping(pairs document.Pairs, r *document.Report) (m mapping) {
	for i, pair := range pairs {
		if i > 0 && pairs[i-1].Key == pair.Key {
			r.Fault(pair.At, "responseMapping %q has several paths; give each a name of its own", pair.Key)
		}
		parsed, err := parsePath(pair.Value)
		if err != nil {
			r.Fault(pair.At, "responseMapping: %v", err)
			continue
		}
		m = append(m, mappedField{document.AppendQuoted(nil, pair.Key), parsed})
	}
	return m
}

// apply returns the mapped fields, and whether any path fits the reply.
func (m mapping) apply(json []byte) (mapped []byte, fits bool, err error) {
	mapped = []byte{'{'}
	for _, field := range m {
		value, matched, err := field.path.find(json)
		if err != nil {
			return nil, false, fmt.Errorf("%s: %w", field.quotedName, err)
		}
		if matched || !field.path.singular {
			mapped = rawjson.AppendChild(mapped, field.quotedName, value)
		}
		fits = fits || matched
	}
	return append(mapped, '}'), fits, nil
}
