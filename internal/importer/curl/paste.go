package curl

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/hookcard/hookcard/cards/lazyregexp"
)

// prompt matches what a terminal prints before a command.
const prompt = `(?:[$%>] +|PS[^>\n]*> *|[A-Z]:\\[^>\n]*> *)`

var opening = sync.OnceValue(func() *regexp.Regexp {
	const before = `\s|#.*|` + "```.*" + `|` + prompt + `?(?:(?:export |set "?|\$(?:[eE]nv:)?)?\w+ *=.*\n|(?:echo|cat|printf) .*\|)`
	return regexp.MustCompile(`(?m)\A(?:` + before + `)*` + prompt + `?(?:\w+=\S* +)*(?:sudo )?(?:/\S*/)?curl(?:\.exe)?[\s\x{a0}]`)
})

// Recognise reports whether text opens with a curl command.
func Recognise(text []byte) bool { return opening().Match(text[:min(len(text), 64<<10)]) }

var promptedCommand = lazyregexp.New(`(?m)^([ \t]*` + prompt + `)(?:curl|export )`)

// asBash undoes what copying from a page, a terminal or Windows does to a command, and keeps its lines where they are.
func asBash(script string) string {
	script = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(script)
	script = promptedCommand().ReplaceAllStringFunc(script, func(opening string) string {
		width := len(promptedCommand().FindStringSubmatch(opening)[1])
		return strings.Repeat(" ", width) + opening[width:]
	})
	if isFromCmd(script) {
		return fromCmd(script)
	}
	lines := strings.Split(script, "\n")
	isContinued := false
	for i, line := range lines {
		line = withoutPageMarks(line, isContinued)
		trimmed := strings.TrimRight(line, " \t\u00a0")
		isContinued = slices.ContainsFunc([]string{`\`, " `"}, func(ending string) bool { return strings.HasSuffix(trimmed, ending) })
		if isContinued {
			line = trimmed[:len(trimmed)-1] + `\`
		} else if trimmed == "EOF" { // a space after it would leave a here-document open
			line = trimmed
		}
		lines[i] = line
	}
	return fromPowerShell(strings.Join(lines, "\n"))
}

// withoutPageMarks removes a code fence, the prompt of a continued line, and spaces that do not break.
func withoutPageMarks(line string, isContinued bool) string {
	text := strings.TrimLeft(line, " \t\u00a0")
	indent := strings.Repeat(" ", len([]rune(line))-len([]rune(text)))
	switch afterPrompt := strings.TrimLeft(text, ">"); {
	case strings.HasPrefix(line, "```"):
		return ""
	case isContinued && strings.HasPrefix(afterPrompt, " ") && strings.HasPrefix(strings.TrimSpace(afterPrompt), "-"):
		return indent + strings.Repeat(" ", len(text)-len(afterPrompt)) + afterPrompt
	case isContinued:
		return indent + text
	case strings.HasPrefix(text, "curl\u00a0"): // a page that has one there has them for all its spaces
		return strings.ReplaceAll(line, "\u00a0", " ")
	}
	return line
}
