package postman

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/internal/importer/draft"
	"github.com/hookcard/hookcard/internal/importer/openapi"
	"github.com/hookcard/hookcard/internal/importer/tree"
)

// maxMockBytes keeps saved replies from filling the card, which is read at every start.
const maxMockBytes = 64 << 10

// addReplies makes a mock of each saved reply, and takes returns from the first success that is JSON.
func (c *converter) addReplies() {
	saved := slices.Clone(c.item.node.Member("response").Items())
	// The first mock answers unless a test names another, so successes come first.
	slices.SortStableFunc(saved, func(a, b *document.Node) int { return statusOf(a)/100 - statusOf(b)/100 })
	names := map[string]int{}
	for _, reply := range saved {
		mock := mockOf(reply)
		if c.Returns == "" && mock.StatusCode < http.StatusMultipleChoices && mock.Body != nil && !mock.Body.IsScalar() {
			c.Returns = openapi.Returns(mock.Body)
		}
		if len(tree.Text(reply, "body")) > maxMockBytes {
			c.Note("its saved reply %q is over %d KiB, and is no mock", mock.Name, maxMockBytes>>10)
			continue
		}
		names[mock.Name]++
		if count := names[mock.Name]; count > 1 {
			mock.Name += " (" + strconv.Itoa(count) + ")"
		}
		c.Mocks = append(c.Mocks, mock)
	}
}

// statusOf returns a saved reply's status. One that was written by hand often has none.
func statusOf(reply *document.Node) int {
	status, err := strconv.ParseFloat(tree.Text(reply, "code"), 64)
	if err == nil && 200 <= status && status <= 599 {
		return int(status)
	}
	return http.StatusOK
}

// mockOf keeps no header but Content-Type: the others tell of one exchange, and hold its cookies.
func mockOf(reply *document.Node) cards.Mock {
	mock := cards.Mock{StatusCode: statusOf(reply)}
	mock.Name = cmp.Or(oneLine(tree.Text(reply, "name")), strconv.Itoa(mock.StatusCode))
	for _, header := range headersOf(reply).Children {
		value := strings.TrimSpace(tree.Text(header, "value"))
		if strings.EqualFold(tree.Text(header, "key"), "Content-Type") && draft.IsMediaType(value) {
			mock.ContentType = draft.MediaType(value)
		}
	}
	text := reply.Member("body").String()
	if text == "" {
		return mock
	}
	values, err := document.ParseJSON("", []byte(text))
	if err == nil && len(values) == 1 && !values[0].IsScalar() && draft.IsJSON(cmp.Or(mock.ContentType, draft.JSON)) {
		mock.Body = values[0]
	} else {
		mock.Body = document.Text(text)
		mock.ContentType = cmp.Or(mock.ContentType, "text/plain")
	}
	draft.RedactValue(mock.Body)
	return mock
}
