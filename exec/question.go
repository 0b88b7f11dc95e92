package exec

import (
	"fmt"
	"strings"

	"github.com/hookcard/hookcard/exec/request"
)

const (
	// maxQuestionBytes keeps a question within what a client can show.
	maxQuestionBytes = 20_000
	// leastPartBytes is shown of each call in a batch, however many there are.
	leastPartBytes = 2000
)

// Question asks for approval of the call, and shows what it will send.
func (c *Call) Question() string {
	parts := c.parts()
	room := max(maxQuestionBytes/len(parts), leastPartBytes)
	var shown []string
	for _, part := range parts {
		shown = append(shown, part.show(room))
	}
	var question string
	switch {
	case c.tool.steps != nil && len(parts) > 1:
		question = fmt.Sprintf("Allow %s to run these steps %d times?\n\n%s\n%s", c.tool.Name, len(parts), c.Plan(), strings.Join(shown, ""))
	case c.tool.steps != nil:
		question = fmt.Sprintf("Allow %s to run these steps?\n\n%s\n%s", c.tool.Name, c.Plan(), shown[0])
	case len(parts) > 1:
		question = fmt.Sprintf("Allow %s to send these %d requests?\n\n%s", c.tool.Name, len(parts), strings.Join(shown, "\n"))
	default:
		question = fmt.Sprintf("Allow %s to send this request?\n\n%s", c.tool.Name, shown[0])
	}
	return strings.ToValidUTF8(question, "\uFFFD")
}

// show returns a call's request, or the arguments of its steps, in about this many bytes.
func (c *Call) show(room int) string {
	shown := c.showBound(c.bound)
	if len(shown) > room {
		shown = c.showBound(c.bound.Abridged())
	}
	if hidden := len(shown) - room; hidden > 0 {
		shown = fmt.Sprintf("%s\n[%d more bytes are sent that are not shown here]\n", shown[:room], hidden)
	}
	return shown
}

func (c *Call) showBound(bound request.Bound) string {
	if !c.rendered {
		return "Arguments: " + c.redact(string(c.stepArguments(bound))) + "\n"
	}
	preview := c.masked(bound)
	preview.Header.Del("User-Agent")
	preview.Header.Del("Accept")
	return request.Show(preview)
}
