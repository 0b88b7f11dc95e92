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
	ellipsis = "…"
)

// Entry is one call, as it was read back.
type Entry struct {
	Version int       `json:"v"`
	Time    time.Time `json:"time"` // when the call began
	ID      string    `json:"id"`
	Tool    string    `json:"tool"`
	Caller  string    `json:"caller"`
	Mode    string    `json:"mode"`
	// Card, Method, Host and Path tell where the call's first request went. A built-in tool has none of them,
	// and a brief history has no Path, since a path holds arguments.
	Card     string `json:"card"`
	Method   string `json:"method"`
	Host     string `json:"host"`
	Path     string `json:"path"`
	Mock     bool   `json:"mock"`
	Requests int    `json:"requests"` // not counting retries
	Chars    int    `json:"chars"`    // of the whole result that the model got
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

// lineWriter writes records by hand: reflection would cost more than the rest of the history.
// It is reused, one record at a time.
type lineWriter struct {
	masker
	line []byte
}

// write returns a record's line, which is valid until the next write.
func (w *lineWriter) write(r *exec.Record, brief bool) []byte {
	w.learn(r.Arguments, r.SecretArguments)
	w.line = strconv.AppendInt(append(w.line[:0], `{"v":`...), version, 10)
	w.text("time", r.Time.UTC().Truncate(time.Millisecond).Format(time.RFC3339Nano))
	w.text("id", r.ID)
	w.text("tool", r.Tool)
	w.text("caller", r.Caller)
	w.text("mode", r.Mode)
	w.optionalText("card", r.Card)
	w.optionalText("method", r.Method)
	w.optionalText("host", r.Host)
	if !brief {
		w.optionalText("path", string(w.excerpt([]byte(r.Path))))
		w.arguments(r.Arguments)
	}
	if r.Mock {
		w.line = append(w.key("mock"), "true"...)
	}
	w.number("status", r.Status)
	w.number("attempts", r.Attempts)
	w.optionalNumber("requests", r.Requests)
	w.optionalNumber("chars", r.Chars)
	w.line = strconv.AppendFloat(w.key("ms"), float64(r.Duration.Microseconds())/1000, 'f', -1, 64)
	w.text("outcome", string(r.Outcome))
	if brief && r.BadArguments {
		w.text("result", "Error: invalid arguments")
	} else if !brief || r.Outcome != exec.OutcomeOK {
		w.line = document.AppendQuoted(w.key("result"), w.excerpt(r.Result))
	}
	w.line = append(w.line, "}\n"...)
	return w.line
}

// key returns the line with the start of a further member.
func (w *lineWriter) key(name string) []byte {
	return append(append(append(w.line, `,"`...), name...), `":`...)
}

func (w *lineWriter) text(name, value string) { w.line = document.AppendQuoted(w.key(name), value) }

func (w *lineWriter) number(name string, value int) {
	w.line = strconv.AppendInt(w.key(name), int64(value), 10)
}

func (w *lineWriter) optionalText(name, value string) {
	if value != "" {
		w.text(name, value)
	}
}

func (w *lineWriter) optionalNumber(name string, value int) {
	if value != 0 {
		w.number(name, value)
	}
}

// arguments writes an object when it is short enough, and otherwise a string that holds its start.
func (w *lineWriter) arguments(arguments []byte) {
	const mostWorthCompacting = 16 * maxChars
	line := w.key("arguments")
	if len(arguments) == 0 || string(arguments) == "null" {
		arguments = []byte("{}")
	}
	if len(arguments) <= mostWorthCompacting {
		whole, err := jsontext.AppendFormat(line, w.withoutEchoes(w.withoutMembers(arguments)))
		if err == nil && whole[len(line)] == '{' && utf8.RuneCount(whole[len(line):]) <= maxChars {
			w.line = whole
			return
		}
	}
	w.line = document.AppendQuoted(line, w.excerpt(arguments))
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
	return append(text[:end:end], ellipsis...)
}
