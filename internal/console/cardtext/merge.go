package cardtext

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/diff"
)

// Diff returns the hunks of a unified diff, without the header that names the files.
func Diff(old, changed string) string {
	unified := string(diff.Diff("", []byte(endingLine(old)), "", []byte(endingLine(changed))))
	_, hunks, found := strings.Cut(unified, "\n@@")
	if !found {
		return ""
	}
	return "@@" + hunks
}

func endingLine(text string) string {
	if text == "" {
		return ""
	}
	return strings.TrimSuffix(text, "\n") + "\n"
}

// replacement puts text in place of the lines from start up to end, counted from 0.
type replacement struct {
	start, end int
	text       string
}

// Merge returns base with the changes of both versions. It fails when they change the same lines.
func Merge(base, mine, theirs string) (merged string, ok bool) {
	all := append(replacements(base, mine), replacements(base, theirs)...)
	slices.SortFunc(all, func(a, b replacement) int { return cmp.Or(a.start-b.start, a.end-b.end) })
	all = slices.Compact(all)
	lines := slices.Collect(strings.Lines(endingLine(base)))
	var out strings.Builder
	done := 0
	for i, r := range all {
		// Which of two insertions at one place comes first cannot be known.
		if r.start < done || i > 0 && r.end == all[i-1].start {
			return "", false
		}
		out.WriteString(strings.Join(lines[done:r.start], ""))
		out.WriteString(r.text)
		done = r.end
	}
	return out.String() + strings.Join(lines[done:], ""), true
}

func replacements(old, changed string) (found []replacement) {
	at := 0
	inChange := false
	for line := range strings.Lines(Diff(old, changed)) {
		switch line[0] {
		case '@':
			first, _, _ := strings.Cut(strings.TrimPrefix(line, "@@ -"), ",")
			number, _ := strconv.Atoi(first)
			at = max(number-1, 0)
			inChange = false
		case ' ':
			at++
			inChange = false
		default:
			if !inChange {
				found = append(found, replacement{start: at, end: at})
				inChange = true
			}
			last := &found[len(found)-1]
			if line[0] == '+' {
				last.text += line[1:]
			} else {
				at++
				last.end = at
			}
		}
	}
	return found
}
