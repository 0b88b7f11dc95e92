package send

import (
	"testing"

	"github.com/hookcard/hookcard/cards"
)

func TestRequestArrivesAsGiven(t *testing.T) {
	a := newAPI(t, answer(201, `{"id":1}`, "Link", "next"))
	req := request(t, "POST", a.URL+"/a%2Fb/%C3%A9?q=a%20b&q=c", `{"n":1}`)
	req.Header.Set("Host", "shop.test")
	req.Header.Set("X-Trace", "1")
	reply := mustSend(t, planFor(t, cards.Route{Method: "POST"}), req)

	got := a.requests()[0]
	same(t, "request", got.Method+" "+got.Host+got.RequestURI+" "+got.body, `POST shop.test/a%2Fb/%C3%A9?q=a%20b&q=c {"n":1}`)
	same(t, "length", got.ContentLength, 7)
	same(t, "header", got.Header.Get("X-Trace"), "1")
	same(t, "status", reply.Status, 201)
	same(t, "body", string(reply.Body), `{"id":1}`)
	same(t, "reply header", reply.Header.Get("Link"), "next")
}
