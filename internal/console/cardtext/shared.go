package cardtext

import (
	"strconv"
	"strings"
)

// SharedPaths returns the paths of the values that a YAML anchor shares with others. [Apply] cannot change what is in them.
func SharedPaths(text string) (paths [][]string) {
	if !strings.Contains(text, "*") {
		return nil
	}
	documents, _ := parse(text)
	var visit func(p *part, path []string)
	visit = func(p *part, path []string) {
		// An alias of a single value can be replaced, which changes nothing else.
		if p.isAliased || p.target != nil && len(p.target.children) > 0 {
			paths = append(paths, path)
			return
		}
		for i, child := range p.children {
			switch {
			case child.key == nil:
				visit(child, below(path, strconv.Itoa(i)))
			case child.key.node.Value != "<<":
				visit(child, below(path, child.key.node.Value))
			default:
				for _, merged := range resolved(child).children {
					if merged.key != nil && len(merged.children) > 0 && p.member(merged.key.node.Value) == nil {
						paths = append(paths, below(path, merged.key.node.Value))
					}
				}
			}
		}
	}
	visit(&part{children: documents}, nil)
	return paths
}
