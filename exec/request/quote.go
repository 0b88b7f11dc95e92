package request

import "strings"

const quotes = "'\"`"

var encodedQuotes = strings.NewReplacer("%27", "'", "%22", `"`, "%60", "`", "%5C", `\`, "%5c", `\`)

// withQuotes notes on each slot the quote that it stands between, as in a filter: Name eq '{{name}}'.
func (t text) withQuotes() text {
	if len(t) < 3 {
		return t
	}
	fixed := func(i int) string {
		if i < 0 || i == len(t) || !t[i].isLiteral() {
			return ""
		}
		return encodedQuotes.Replace(t[i].text)
	}
	var open byte
	var inside []int // the slots since the quote opened
	for i := range t {
		if t[i].slot != nil {
			inside = append(inside, i)
			// Its neighbours decide even when an apostrophe earlier on has upset the count.
			if before, after := fixed(i-1), fixed(i+1); strings.IndexAny(after, quotes) == 0 && strings.HasSuffix(before, after[:1]) {
				t[i].quote = after[0]
			}
		}
		for rest := fixed(i); rest != ""; rest = rest[1:] {
			switch c := rest[0]; {
			case open == 0 && strings.IndexByte(quotes, c) >= 0:
				open = c
				inside = nil
			case open != 0 && c == '\\' && len(rest) > 1:
				rest = rest[1:]
			case open != 0 && c == open:
				for _, j := range inside {
					if t[j].quote == 0 {
						t[j].quote = open
					}
				}
				open = 0
			}
		}
	}
	return t
}

// quoted returns a value as it must be written for it not to end the quotes round it.
func (r *rendering) quoted(value string, p *piece, at place) string {
	if p.quote == 0 {
		return value
	}
	quote := string(p.quote)
	switch {
	case p.slot.param.Escape == "double":
		return strings.ReplaceAll(value, quote, quote+quote)
	case p.slot.param.Escape == "backslash":
		return strings.ReplaceAll(strings.ReplaceAll(value, `\`, `\\`), quote, `\`+quote)
	case at.inURL && strings.ContainsAny(value, quote+`\`):
		r.problems.add(p.slot, "stands between quotes in a filter, so it cannot hold %s or a backslash", quote)
	}
	return value
}
