package mcpserver

import (
	"bufio"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

func TestALongCallReportsProgressBeforeItsAnswer(t *testing.T) {
	t.Parallel()
	onEveryPath(t, setup{}, routes, func(t *testing.T, f *fixture, connect func(string) *client) {
		f.silence = time.Millisecond
		c := connect("{}")
		message := c.message("tools/call", callOf("wait", "{}"))
		if c.revision == modern {
			message = strings.Replace(message, `"_meta":{`, `"_meta":{"progressToken":"p",`, 1)
		} else {
			message = strings.Replace(message, `"params":{`, `"params":{"_meta":{"progressToken":"p"},`, 1)
		}
		c.send(message)
		for n := 1; n <= 2; n++ {
			same(t, gjson.Get(c.next().raw, "[method,params.progressToken,params.progress]").Raw, fmt.Sprintf(`["notifications/progress","p",%d]`, n))
		}
		f.release()
		answer := c.next()
		for answer.Method != "" {
			answer = c.next()
		}
		same(t, answer.text(), "done")
	})
}

func TestALongCallWithoutATokenIsKeptAlive(t *testing.T) {
	t.Parallel()
	// The second type is one that only mcp-go's own transport takes.
	for _, contentType := range []string{jsonType, jsonType + ";charset=UTF-8"} {
		f := newFixture(t, setup{}, routes)
		f.silence = time.Millisecond
		body := strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"wait"}}`)
		resp, err := http.Post(f.serve(HTTPOptions{Stateless: true}).url+"/mcp", contentType, body)
		if err != nil {
			t.Fatal(err)
		}
		same(t, resp.Header.Get("Content-Type"), eventStream)
		lines := bufio.NewScanner(resp.Body)
		lines.Scan()
		same(t, lines.Text(), ": keep-alive")
		f.release()
		var data []string
		for lines.Scan() {
			if event, isData := strings.CutPrefix(lines.Text(), "data: "); isData {
				data = append(data, decode(t, event).text())
			}
		}
		same(t, fmt.Sprint(data), "[done]")
		_ = resp.Body.Close()
	}
}
