package cardtext

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hookcard/hookcard/cards/lazyregexp"
)

var (
	markPattern = fmt.Sprintf("%s[0-9a-f]{%d}", markPrefix, markDigits)
	oneMark     = lazyregexp.New(markPattern)
	// A credential of several lines has a mark on each, and one may be the default of a variable.
	hiddenText = lazyregexp.New(fmt.Sprintf(`\$\{[^{}]*?:-[^{}]*?%[1]s[^{}]*\}|%[1]s(?:\s+%[1]s)*`, markPattern))
)

// ReplaceHidden puts a ${NAME} in place of each credential of a masked value that has an unwanted mark.
// A variable that has such a credential as its default only loses the default.
func ReplaceHidden(masked string, isUnwanted func(mark string) bool, nameFor func(hidden string) string) string {
	if !strings.Contains(masked, markPrefix) {
		return masked
	}
	return hiddenText().ReplaceAllStringFunc(masked, func(hidden string) string {
		if !slices.ContainsFunc(oneMark().FindAllString(hidden, -1), isUnwanted) {
			return hidden
		}
		if variable, _, hasDefault := strings.Cut(hidden, ":-"); hasDefault {
			return variable + "}"
		}
		return "${" + nameFor(hidden) + "}"
	})
}
