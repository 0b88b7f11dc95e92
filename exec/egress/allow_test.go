package egress

import (
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/hookcard/hookcard/internal/property"
)

func newGuard(t rapid.TB, o Options) *Guard {
	t.Helper()
	g, err := New(o)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

// passes asks the policy about a host that resolves to address. Nothing is dialled.
func passes(t rapid.TB, g *Guard, host, port, address string, exposed bool) bool {
	t.Helper()
	d, err := newDestination(host, port)
	if err != nil {
		t.Fatal(err)
	}
	return g.checkAddress(d, netip.MustParseAddr(address), exposed) == nil
}

func TestAllowList(t *testing.T) {
	for _, c := range []struct {
		allow, host, port, address string
		want                       bool
	}{
		{"", "api.test", "443", "8.8.8.8", true},
		{"", "api.test", "443", "10.0.0.1", false},
		{"api.test", "api.test", "443", "10.0.0.1", true},
		{" other.test ,\n API.Test. ,", "Api.TEST.", "80", "10.0.0.1", true},
		{"api.test", "x.api.test", "443", "10.0.0.1", false},
		{"api.test:8443", "api.test", "8443", "10.0.0.1", true},
		{"api.test:8443", "api.test", "443", "10.0.0.1", false},
		{"*.corp.test", "a.b.corp.test", "443", "10.0.0.1", true},
		{"*.corp.test", "corp.test", "443", "10.0.0.1", false},
		{"*.corp.test", "evilcorp.test", "443", "10.0.0.1", false},
		{"*.corp.test:81", "a.corp.test", "80", "10.0.0.1", false},
		{"*.corp.test", "fd00::1%a.corp.test", "80", "fd00::1", false},
		{"bücher.test", "xn--bcher-kva.test", "443", "10.0.0.1", true},
		{"my_service", "my_service", "80", "172.18.0.2", true},
		{"10.0.0.1", "api.test", "443", "10.0.0.1", true},
		{"10.0.0.1", "api.test", "443", "::ffff:10.0.0.1", true},
		{"10.0.0.1:80", "api.test", "443", "10.0.0.1", false},
		{"10.0.0.0/24", "api.test", "443", "10.0.0.255", true},
		{"10.0.0.7/24", "api.test", "443", "10.0.1.0", false},
		{"::ffff:10.0.0.0/104", "api.test", "443", "10.9.9.9", true},
		{"::1", "localhost", "80", "::1", true},
		{"[::1]", "localhost", "80", "::1", true},
		{"[::1]:80", "localhost", "81", "::1", false},
		{"fd00::/8", "api.test", "443", "fd00::1", true},
		{"::/0", "api.test", "443", "10.0.0.1", false},

		{"0.0.0.0/0, 169.254.0.0/16, api.test", "api.test", "80", "169.254.169.254", false},
		{"169.254.0.0/16", "api.test", "80", "169.254.1.2", false},
		{"100.64.0.0/10", "api.test", "80", "100.100.100.200", false},
		{"fd00::/8", "api.test", "80", "fd00:ec2::254", false},
		{"::/0", "api.test", "80", "64:ff9b::169.254.169.254", false},
		{"169.254.169.254", "api.test", "80", "169.254.169.254", true},
		{"169.254.169.254/32", "api.test", "80", "169.254.169.254", true},
		{"169.254.169.254:81", "api.test", "80", "169.254.169.254", false},
		{"fe80::1", "api.test", "80", "fe80::1%eth0", true},
	} {
		if got := passes(t, newGuard(t, Options{Allow: c.allow}), c.host, c.port, c.address, false); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

var malformed = []string{
	"*", "*.", "**.test", "a.*.test", "*test", ".test", "a..test", "http://api.test", "api.test/v1", "a.test b.test", "a.test;b.test",
	"api.test:", "api.test:0", "api.test:65536", "api.test:http", ":80", "10.0.0", "10.0.0.256", "010.0.0.1", "10.0.0.*", "*.0.0.1",
	"10.0.0.1-9", "10.0.0.0/33", "10.0.0.0/8:80", "[::1", ":::1", "user@api.test", `"api.test"`,
}

func TestMalformedEntriesAreNamed(t *testing.T) {
	for _, entry := range malformed {
		_, err := New(Options{Allow: "ok.test," + entry})
		if want := fmt.Sprintf("AGENT_EGRESS_ALLOW: entry %q", entry); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestCheckLiteral(t *testing.T) {
	for _, c := range []struct {
		options    Options
		url        string
		credential bool
		want       string
	}{
		{Options{}, "https://api.test/x", true, ""},
		{Options{}, "http://api.test/x", false, ""},
		{Options{}, "http://10.0.0.1:8080/secret", false, "10.0.0.1 is a private address; to allow it, add 10.0.0.1:8080 to"},
		{Options{}, "https://[::ffff:7f00:1]/secret", false, "is a loopback address; to allow it, add [::ffff:7f00:1]:443 to"},
		{Options{}, "http://App.LOCALHOST./secret", false, "app.localhost resolves to a loopback address"},
		{Options{Allow: "::1"}, "http://localhost", true, ""},
		{Options{Allow: "127.0.0.1"}, "http://localhost", true, ""},
		{Options{Allow: "0.0.0.0/0"}, "http://169.254.169.254/secret", false, "cloud metadata"},
		{Options{}, "http://api.test/secret", true, "over plain http://"},
		{Options{}, "http://8.8.8.8/secret", true, "over plain http://"},
		{Options{Allow: "api.test"}, "http://api.test", true, ""},
		{Options{Allow: "10.0.0.0/8"}, "http://api.test", true, ""}, // it may resolve into the range
		{Options{Allow: "api.test", HTTPSOnly: true}, "http://api.test/secret", false, "--https-only"},
		{Options{HTTPSOnly: true}, "https://api.test", false, ""},
		{Options{}, "ftp://api.test", false, "must start with"},
		{Options{}, "https://api.test:99999", false, "port"},
	} {
		u, _ := url.Parse(c.url)
		err := newGuard(t, c.options).CheckLiteral(u, c.credential)
		_, refused := errors.AsType[*Refusal](err)
		if text := fmt.Sprint(err); refused != (c.want != "") || !strings.Contains(text, c.want) || strings.Contains(text, "secret") {
			t.Errorf("%s: got %v, want %q", c.url, err, c.want)
		}
	}
}

func TestRangeAllowsWhatItContainsAndNoMore(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		prefix := netip.PrefixFrom(drawIPv4(t), rapid.IntRange(0, 31).Draw(t, "bits"))
		addr, exposed := drawIPv4(t), rapid.Bool().Draw(t, "exposed")
		v := classify(addr)
		want := v == public && !exposed || prefix.Contains(addr) && !v.needsExactEntry()
		if got := passes(t, newGuard(t, Options{Allow: prefix.String()}), "api.test", "80", addr.String(), exposed); got != want {
			t.Fatalf("%s with %s on the list: got %v", addr, prefix, got)
		}
	})
}

func TestSuffixMatchesWholeLabels(t *testing.T) {
	name := rapid.StringMatching(`[abA]{1,2}(\.[abA]{1,2}){0,2}`)
	property.Check(t, func(t *rapid.T) {
		suffix, host := name.Draw(t, "suffix"), name.Draw(t, "host")
		hostLabels := strings.Split(host, ".")
		extra := len(hostLabels) - len(strings.Split(suffix, "."))
		want := extra > 0 && strings.EqualFold(strings.Join(hostLabels[extra:], "."), suffix)
		if got := passes(t, newGuard(t, Options{Allow: "*." + suffix}), host, "80", "10.0.0.1", false); got != want {
			t.Fatalf("%s with *.%s on the list: got %v", host, suffix, got)
		}
	})
}

func FuzzAllowList(f *testing.F) {
	for _, seed := range append([]string{"api.test:80,*.corp.test", "0.0.0.0/0,::/0", "[fe80::1%eth0]:80", "::ffff:0:0/96", "ａ。test"}, malformed...) {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		list, err := parseAllowList(text)
		if err != nil {
			return
		}
		g := &Guard{allow: list}
		const address = "169.254.169.254"
		namesIt := strings.Contains(text, address) || strings.Contains(strings.ToLower(text), "a9fe:a9fe")
		if passes(t, g, "api.test", "80", address, false) && !namesIt {
			t.Errorf("%q opens the metadata address", text)
		}
		for _, entry := range list.names {
			if strings.Trim(entry.name, ".") == "" {
				t.Errorf("%q matches every name", text)
			}
		}
		for _, entry := range list.ranges {
			if !entry.prefix.IsValid() {
				t.Errorf("%q gives a range that matches nothing", text)
			}
		}
	})
}
