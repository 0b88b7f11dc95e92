package cli

import "strings"

// explainParseError words the parser's error for a command line. The parser tells its errors apart only by their text.
func explainParseError(command string, err error) error {
	// An enum lists "" only so that its flag can be left out.
	message := strings.Replace(err.Error(), `must be one of "",`, "must be one of ", 1)
	flag, isUnknownFlag := strings.CutPrefix(message, "unknown flag --")
	if command != "call" || !isUnknownFlag {
		return usagef("%s; see hookcard --help", message)
	}
	name, _, hasSuggestion := strings.Cut(flag, ", did you mean")
	joint := "; if"
	if hasSuggestion {
		joint = " If"
	}
	return usagef("%s%s it is an argument of the tool, write %s=VALUE; see hookcard call --help", message, joint, name)
}
