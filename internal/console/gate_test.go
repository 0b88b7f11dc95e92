package console

import (
	"cmp"
	"net/http"
	"strings"
	"testing"
)

func TestGate(t *testing.T) {
	f := start(t, "", map[string]string{"shop.yaml": shop})
	session := f.gate.cookie + "=" + f.gate.session
	for _, c := range []struct {
		name, request, cookie, host, header string
		want                                int
	}{
		{name: "the page", request: "GET /", cookie: session, want: 200},
		{name: "its request", request: "POST /api/catalog", cookie: session, header: "Origin " + f.origin, want: 200},
		{name: "through a tunnel", request: "GET /", cookie: session, host: "localhost:1", want: 200},
		{name: "the link", request: "GET /?token=" + f.gate.token, want: 303},
		{name: "no token", request: "GET /", want: 401},
		{name: "no token for a script", request: "GET /app.js", want: 401},
		{name: "no token for a request", request: "POST /api/catalog", want: 401},
		{name: "a wrong token", request: "GET /?token=x", want: 401},
		{name: "a wrong cookie", request: "POST /api/catalog", cookie: f.gate.cookie + "=x", want: 401},
		{name: "another origin", request: "POST /api/catalog", cookie: session, header: "Origin https://example.com", want: 403},
		{name: "another port", request: "POST /api/catalog", cookie: session, header: "Origin http://127.0.0.1:1", want: 403},
		{name: "an opaque origin", request: "POST /api/catalog", cookie: session, header: "Origin null", want: 403},
		{name: "embedded elsewhere", request: "GET /app.js", cookie: session, header: "Sec-Fetch-Site same-site", want: 403},
		{name: "a foreign host", request: "POST /api/catalog", cookie: session, host: "example.com", want: 403},
		{name: "a foreign host with the token", request: "GET /?token=" + f.gate.token, host: "localhost.example.com", want: 403},
	} {
		t.Run(c.name, func(t *testing.T) {
			method, path, _ := strings.Cut(c.request, " ")
			request, err := http.NewRequest(method, f.origin+path, strings.NewReader("{}"))
			must(t, err)
			request.Host = cmp.Or(c.host, request.Host)
			request.Header.Set("Cookie", c.cookie)
			if name, value, given := strings.Cut(c.header, " "); given {
				request.Header.Set(name, value)
			}
			response, err := http.DefaultTransport.RoundTrip(request)
			must(t, err)
			defer response.Body.Close()
			if response.StatusCode != c.want || !strings.HasPrefix(response.Header.Get("Content-Security-Policy"), "default-src 'none'") {
				t.Errorf("got %s with %v, want %d", response.Status, response.Header, c.want)
			}
			if cookies := response.Cookies(); (len(cookies) == 1 && cookies[0].HttpOnly) != (c.want == 303) {
				t.Errorf("got the cookies %v", cookies)
			}
		})
	}
}

func TestListensOnLoopbackOnly(t *testing.T) {
	for _, address := range []string{"0.0.0.0:0", "[::]:0", "192.0.2.1:0", "example.com:0"} {
		if _, err := listenOnLoopback(address); err == nil || !strings.Contains(err.Error(), "loopback only") {
			t.Errorf("%s gave %v", address, err)
		}
	}
}
