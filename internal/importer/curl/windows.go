package curl

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/hookcard/hookcard/cards/lazyregexp"
)

const envVariable = `(?i)\$env:(\w+)|\$\{env:(\w+)\}|\$\(\s*\$env:(\w+)\s*\)`

// A command does not say which shell it is for. These patterns match what only one of them would be given.
var (
	windowsSign = lazyregexp.New("curl\\.exe|(?i:\\$\\{?env:)| [`^]\\s*\\n")
	// cmdSetting is a %NAME% that is no pattern for SQL's LIKE.
	cmdSetting = lazyregexp.New(`%[A-Z_]*(?:_|TOKEN|KEY|SECRET|PASSWORD|URL)[A-Z_\d]*%`)
	// escapingCaret tells a browser's command, which has one before each special character, from a^b in a value.
	escapingCaret = lazyregexp.New(`\^[^\w\s]`)
	// cmdVariable leaves out percent-encoding such as %E2FOO%20.
	cmdVariable        = lazyregexp.New(`%([A-Za-z_]\w{2,})%([[:xdigit:]]{2})?`)
	powerShellVariable = lazyregexp.New(envVariable)
	// quotedOrVariable matches quoted text whole, as a variable is text in single quotes unless they stand in double ones.
	quotedOrVariable = lazyregexp.New(`\s'[^']*'|\s"(?:[^"\\]|\\.)*"|` + envVariable)
	hereString       = lazyregexp.New(`(?s) @'\n(.*?)\n'@| @"\n(.*?)\n"@`)
	backtickJSON     = lazyregexp.New("\"[\\s{[]+\\\\?`\"")
	escapedJSON      = lazyregexp.New(`^[\s{[]+(?:\\"|""\w)`)
)

func isFromWindows(script string) bool { return windowsSign().MatchString(script) }

func isFromCmd(script string) bool {
	_, command, _ := strings.Cut(script, "curl")
	first, _, _ := strings.Cut(command, "\n")
	if strings.HasSuffix(strings.TrimSpace(first), " ^") || strings.Contains(first, ` ^"`) {
		return true
	}
	hasOtherSyntax := strings.ContainsAny(script, "$`") || strings.Contains(script, " '") || strings.Contains(script, "\\\n")
	return !hasOtherSyntax && (isFromWindows(script) || cmdSetting().MatchString(script))
}

// fromCmd undoes the escaping of cmd.exe, where ^ protects the next character and $ is nothing special.
func fromCmd(script string) string {
	script = withCmdVariables(strings.NewReplacer("$", `\$`, "`", "\\`").Replace(script))
	replacements := []string{"^\n\n", "\n", "^\n", "\\\n", " &\n", "\n"}
	if escapingCaret().MatchString(script) {
		replacements = append(replacements, "^^", "^", "^", "")
	}
	return strings.NewReplacer(replacements...).Replace(script)
}

// withCmdVariables writes %NAME% as ${NAME}.
func withCmdVariables(script string) string {
	return cmdVariable().ReplaceAllStringFunc(script, func(written string) string {
		match := cmdVariable().FindStringSubmatch(written)
		if match[2] != "" || match[1] != strings.ToUpper(match[1]) {
			return written
		}
		return "${" + match[1] + "}"
	})
}

// fromPowerShell writes $env:NAME as ${NAME}, and the backticks that escape quotes in JSON as backslashes.
func fromPowerShell(script string) string {
	if backtickJSON().MatchString(script) {
		script = strings.NewReplacer("\\`\"", `\"`, "`\"", `\"`, "`$", `\$`).Replace(script)
	}
	script = hereString().ReplaceAllStringFunc(script, fromHereString)
	return quotedOrVariable().ReplaceAllStringFunc(script, func(written string) string {
		if strings.HasSuffix(written, "'") {
			return written
		}
		return powerShellVariable().ReplaceAllString(written, "$${${1}${2}${3}}")
	})
}

// fromHereString writes @'…'@ or @"…"@ as a quoted word on the same lines. Left as it is, curl would take it for a file's name.
func fromHereString(written string) string {
	match := hereString().FindStringSubmatch(written)
	quoted := "'" + strings.ReplaceAll(match[1], "'", `'\''`) + "'"
	if strings.HasSuffix(written, `"@`) {
		quoted = `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(match[2]) + `"`
	}
	return " \\\n" + quoted + "\\\n"
}

// withWindowsQuotes returns the parts of a word with the quotes that bash would drop, and Windows keeps.
// There, a doubled quote stands for one, and curl.exe itself reads \" as a quote.
func (s *shell) withWindowsQuotes(parts []syntax.WordPart) []syntax.WordPart {
	isJSON := opensDoubledJSON(parts)
	var fixed []syntax.WordPart
	var previous string
	isEscaped := false
	for i, part := range parts {
		quote := quoteOf(part)
		if quote != "" && quote == previous && (s.isWindows || isJSON) {
			fixed = append(fixed, &syntax.SglQuoted{Value: quote})
		}
		previous = quote
		if text, ok := part.(*syntax.SglQuoted); ok && !text.Dollar {
			isEscaped = isEscaped || i == 0 && escapedJSON().MatchString(text.Value)
			if isEscaped {
				part = &syntax.SglQuoted{Value: asCurlExeReads(text.Value)}
			}
		}
		fixed = append(fixed, part)
	}
	return fixed
}

// opensDoubledJSON reports whether a word starts as "{""name"": does.
func opensDoubledJSON(parts []syntax.WordPart) bool {
	first, ok := parts[0].(*syntax.DblQuoted)
	if !ok || len(first.Parts) != 1 || len(parts) < 3 {
		return false
	}
	text, ok := first.Parts[0].(*syntax.Lit)
	return ok && strings.ContainsAny(text.Value, "{[") && strings.Trim(text.Value, "{[ \t\n") == ""
}

func quoteOf(part syntax.WordPart) string {
	switch part.(type) {
	case *syntax.SglQuoted:
		return "'"
	case *syntax.DblQuoted:
		return `"`
	}
	return ""
}

// asCurlExeReads undoes the escaping of quotes on a Windows command line.
func asCurlExeReads(text string) string {
	if strings.HasPrefix(strings.TrimLeft(text, "{[ \t\n"), `""`) {
		return strings.ReplaceAll(text, `""`, `"`)
	}
	return strings.NewReplacer(`\\\"`, `\"`, `\"`, `"`).Replace(text)
}
