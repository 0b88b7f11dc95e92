package result

import (
	"fmt"

	"github.com/hookcard/hookcard/cards/document"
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

// apply returns the mapped fields, or json itself when no path matches: a wrong mapping must not hide the data.
func (m mapping) apply(json []byte) ([]byte, error) {
	if len(m) == 0 {
		return json, nil
	}
	out, anyMatched := []byte{'{'}, false
	for _, field := range m {
		value, matched, err := field.path.find(json)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", field.quotedName, err)
		}
		if matched || !field.path.singular {
			out = appendChild(out, field.quotedName, value)
		}
		anyMatched = anyMatched || matched
	}
	if !anyMatched {
		return json, nil
	}
	return append(out, '}'), nil
}
