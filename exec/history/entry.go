package history

import (
	"bytes"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/exec"
	"github.com/hookcard/hookcard/exec/wire"
)

const (
	version = 1
	// maxChars is how much of the arguments and of the result is kept.
	maxChars = 1000
)

// Entry is one call, as it was read back.
type Entry struct {
	Version int       `json:"v"`
	Time    time.Time `json:"time"` // when the call began
	ID      string    `json:"id"`
	Tool    string    `json:"tool"`
	Caller  string    `json:"caller"`
	Mode    string    `json:"mode"`
	// Arguments is an object, or a string that holds its start when it was cut. A brief history has none.
	Arguments    jsontext.Value `json:"arguments"`
	Status       int            `json:"status"` // 0 without a reply
	Attempts     int            `json:"attempts"`
	Milliseconds float64        `json:"ms"`
	Outcome      exec.Outcome   `json:"outcome"`
	Result       string         `json:"result"`

	Line []byte `json:"-"` // as stored, without its line break
}

// ArgumentsWhole reports whether Arguments are those of the call, so that it can be made again.
func (e *Entry) ArgumentsWhole() bool {
	return e.Arguments.Kind() == '{' && !bytes.Contains(e.Arguments, []byte(wire.Redacted))
}

// parseEntry fails for a torn line, and for one that a later version wrote.
func parseEntry(line []byte) (e Entry, ok bool) {
	if json.Unmarshal(line, &e) != nil || e.Version != version {
		return e, false
	}
	e.Line = bytes.Clone(line)
	return e, true
}

// appendLine writes a record by hand: reflection would cost more than the rest of the history.
func appendLine(line []byte, r *exec.Record, brief bool) []byte {
	line = strconv.AppendInt(append(line, `{"v":`...), version, 10)
	line = r.Time.UTC().Truncate(time.Millisecond).AppendFormat(append(line, `,"time":"`...), time.RFC3339Nano)
	line = document.AppendQuoted(append(line, `","id":`...), r.ID)
	line = document.AppendQuoted(append(line, `,"tool":`...), r.Tool)
	line = document.AppendQuoted(append(line, `,"caller":`...), r.Caller)
	line = document.AppendQuoted(append(line, `,"mode":`...), r.Mode)
	if !brief {
		line = appendArguments(append(line, `,"arguments":`...), r.Arguments)
	}
	line = strconv.AppendInt(append(line, `,"status":`...), int64(r.Status), 10)
	line = strconv.AppendInt(append(line, `,"attempts":`...), int64(r.Attempts), 10)
	line = strconv.AppendFloat(append(line, `,"ms":`...), float64(r.Duration.Microseconds())/1000, 'f', -1, 64)
	line = document.AppendQuoted(append(line, `,"outcome":`...), r.Outcome)
	if brief && r.BadArguments {
		line = append(line, `,"result":"Error: invalid arguments"`...)
	} else if !brief || r.Outcome != exec.OutcomeOK {
		line = document.AppendQuoted(append(line, `,"result":`...), cut(r.Result))
	}
	return append(line, "}\n"...)
}

func appendArguments(line, arguments []byte) []byte {
	if len(arguments) == 0 || string(arguments) == "null" {
		return append(line, "{}"...)
	}
	const mostWorthCompacting = 16 * maxChars
	if len(arguments) <= mostWorthCompacting {
		whole, err := jsontext.AppendFormat(line, arguments)
		if err == nil && whole[len(line)] == '{' && utf8.RuneCount(whole[len(line):]) <= maxChars {
			return whole
		}
	}
	return document.AppendQuoted(line, cut(arguments))
}

// cut returns text, or if that has more than maxChars characters, its start and an ellipsis.
func cut(text []byte) []byte {
	if len(text) <= maxChars {
		return text
	}
	end := 0
	for chars := 1; chars < maxChars && end < len(text); chars++ {
		_, size := utf8.DecodeRune(text[end:])
		end += size
	}
	if _, last := utf8.DecodeRune(text[end:]); end+last == len(text) {
		return text
	}
	return append(text[:end:end], "…"...)
}
