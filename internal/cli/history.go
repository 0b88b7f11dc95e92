package cli

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/hookcard/hookcard/config"
	"github.com/hookcard/hookcard/exec/history"
)

// defaultHistoryRows keeps a full history, of some 200,000 calls, from flooding a terminal.
const defaultHistoryRows = 50

type historyCommand struct {
	Tool   string `placeholder:"NAME" help:"Only the calls of this tool."`
	Failed bool   `help:"Only the calls that failed or were cancelled."`
	Follow bool   `short:"f" help:"Go on printing calls as they end."`
	Last   *uint  `short:"n" placeholder:"N" help:"Only the last N calls. Default: 50, or all with --json."`
	JSON   bool   `name:"json" help:"Print each call in full, as one line of JSON."`
	config.StateFolder
}

func (*historyCommand) Help() string {
	return `Shows the calls of every hookcard that shares the state folder, oldest first.

Example:

  hookcard history --failed --follow`
}

func (c *historyCommand) Run(a *app) error {
	dir, err := c.Dir()
	if err != nil {
		return err
	}
	filter := history.Filter{Tool: c.Tool, Failed: c.Failed}
	out := bufio.NewWriter(a.stdout)
	shown := 0
	show := func(e history.Entry) error {
		shown++
		if c.JSON {
			return printJSONEntry(out, e)
		}
		return printEntry(out, e, shown == 1)
	}

	end, err := c.readPast(dir, filter, show)
	if err != nil {
		return fmt.Errorf("cannot show the history: %w", err)
	}
	if err := out.Flush(); err != nil {
		return err
	}
	if !c.Follow {
		if shown == 0 && !c.JSON {
			fmt.Fprintf(a.stderr, "No calls to show from %s.\n", dir)
		}
		return nil
	}
	return history.Follow(a.ctx, dir, end, filter, func(e history.Entry) error {
		if err := show(e); err != nil {
			return err
		}
		return out.Flush()
	})
}

func (c *historyCommand) readPast(dir string, filter history.Filter, show func(history.Entry) error) (history.Cursor, error) {
	limit := defaultHistoryRows
	if c.Last != nil {
		limit = int(min(*c.Last, 1<<30))
	} else if c.JSON {
		return history.Read(dir, history.Cursor{}, filter, show)
	}
	entries, end, err := history.Newest(dir, filter, limit)
	for _, e := range slices.Backward(entries) {
		if err := show(e); err != nil {
			return end, err
		}
	}
	return end, err
}

// printEntry has fixed widths, since the rows that --follow will print cannot be measured.
func printEntry(out io.Writer, e history.Entry, withHeading bool) error {
	const row = "%-19s  %-24s  %-9s  %4s  %7s  %6s  %s\n"
	if withHeading {
		fmt.Fprintf(out, row, "TIME", "TOOL", "OUTCOME", "HTTP", "MS", "CHARS", "CALL")
	}
	_, err := fmt.Fprintf(out, row, e.Time.Local().Format(time.DateTime), oneLine(e.Tool), oneLine(string(e.Outcome)), numberOrDash(e.Status),
		strconv.FormatFloat(e.Milliseconds, 'f', 1, 64), numberOrDash(e.Chars), oneLine(describeCall(&e)))
	return err
}

func numberOrDash(number int) string {
	if number == 0 {
		return "-"
	}
	return strconv.Itoa(number)
}

// describeCall says who called, what was asked and what came of it.
func describeCall(e *history.Entry) string {
	var parts []string
	if e.Caller != "" {
		parts = append(parts, e.Caller+":")
	}
	if e.Method != "" {
		parts = append(parts, e.Method, clip(cmp.Or(e.Path, e.Host), 40))
	}
	if e.Requests > 1 {
		parts = append(parts, fmt.Sprintf("(%d requests)", e.Requests))
	}
	if e.Mock {
		parts = append(parts, "(mock)")
	}
	if len(e.Arguments) > 0 {
		parts = append(parts, clip(string(e.Arguments), 60))
	}
	if e.Result != "" {
		parts = append(parts, "→", clip(strings.Join(strings.Fields(e.Result), " "), 100))
	}
	return strings.Join(parts, " ")
}

// printJSONEntry escapes the control characters that JSON allows in a string but a terminal obeys.
func printJSONEntry(out io.Writer, e history.Entry) error {
	line := make([]byte, 0, len(e.Line)+1)
	for _, r := range string(e.Line) {
		if r > '~' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			line = fmt.Appendf(line, `\u%04x`, r)
		} else {
			line = utf8.AppendRune(line, r)
		}
	}
	_, err := out.Write(append(line, '\n'))
	return err
}
