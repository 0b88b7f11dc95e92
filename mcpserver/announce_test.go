package mcpserver

import (
	"strings"
	"testing"
)

const (
	listChanged = "notifications/tools/list_changed"
	addedRoute  = "    - {name: added, description: Is new., path: /added}\n"
)

func TestAChangedListIsAnnouncedOnce(t *testing.T) {
	t.Parallel()
	f := newFixture(t, setup{}, routes)
	subscribed, unsubscribed := f.stdio().begin(modern, "{}"), f.stdio().begin(modern, "{}")
	same(t, subscribed.request("subscriptions/listen", listenParams).Method, "notifications/subscriptions/acknowledged")
	listening := []*client{f.stdio().begin(legacy, "{}"), subscribed}
	for _, s := range []*site{f.serve(HTTPOptions{}), f.serve(HTTPOptions{Stateless: true})} {
		for _, revision := range []string{legacy, legacy, modern} {
			c := s.client().begin(revision, "{}")
			c.subscribe()
			listening = append(listening, c.client)
		}
	}

	f.reload(strings.Replace(routes, "/wait", "/elsewhere", 1))
	f.reload(routes + addedRoute)
	for _, c := range listening {
		notification := c.next()
		same(t, notification.Method, listChanged)
		same(t, strings.Contains(notification.raw, `"io.modelcontextprotocol/subscriptionId":1`), c.revision == modern)
	}
	for _, c := range append(listening, unsubscribed) {
		same(t, c.request("tools/list", "").tools(), "echo wait media refund added")
		same(t, len(c.inbox), 0)
	}
}

func TestAStdioSubscriptionEnds(t *testing.T) {
	t.Parallel()
	f := newFixture(t, setup{}, routes)
	c := f.stdio()
	c.begin(modern, "{}")
	same(t, c.request("subscriptions/listen", `"notifications":{}`).Method, "notifications/subscriptions/acknowledged")
	same(t, string(c.next().ID), "1")

	c.request("subscriptions/listen", listenParams)
	c.send(cancellation(2))
	eventually(t, "the listener to go", func() bool { return f.listenerCount() == 0 })

	c.request("subscriptions/listen", listenParams)
	c.in.Close()
	same(t, string(c.next().ID), "3")
	same(t, await(t, c.done), nil)
}

func (s *Server) listenerCount() int {
	s.listenersMu.Lock()
	defer s.listenersMu.Unlock()
	return len(s.listeners)
}
