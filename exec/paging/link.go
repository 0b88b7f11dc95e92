package paging

import "strings"

// nextLink returns the target of the first link with the relation "next" (RFC 8288), or "".
func nextLink(headerValues []string) string {
	for _, rest := range headerValues {
		for {
			_, afterOpening, found := strings.Cut(rest, "<")
			if !found {
				break
			}
			target, parameters, closed := strings.Cut(afterOpening, ">")
			if !closed {
				break
			}
			var relations string
			relations, rest = readRelations(parameters)
			for relation := range strings.FieldsSeq(relations) {
				if strings.EqualFold(relation, "next") {
					return strings.TrimSpace(target)
				}
			}
		}
	}
	return ""
}

// readRelations reads one link's parameters. It returns the first rel, and what follows the link.
func readRelations(text string) (relations, rest string) {
	for {
		var isParameter bool
		text, isParameter = strings.CutPrefix(strings.TrimSpace(text), ";")
		if !isParameter {
			return relations, text
		}
		var name, value string
		name, text = cutBefore(text, "=;,")
		if afterEquals, hasValue := strings.CutPrefix(text, "="); hasValue {
			value, text = readValue(strings.TrimSpace(afterEquals))
		}
		if relations == "" && strings.EqualFold(strings.TrimSpace(name), "rel") {
			relations = strings.Trim(value, "' ") // some APIs write single quotes
		}
	}
}

// readValue reads a token or a quoted string.
func readValue(text string) (value, rest string) {
	if !strings.HasPrefix(text, `"`) {
		return cutBefore(text, ";,")
	}
	for at := 1; at < len(text); at++ {
		switch text[at] {
		case '\\':
			at++
		case '"':
			return text[1:at], text[at+1:]
		}
	}
	return text[1:], ""
}

func cutBefore(text, separators string) (before, rest string) {
	if at := strings.IndexAny(text, separators); at >= 0 {
		return text[:at], text[at:]
	}
	return text, ""
}
