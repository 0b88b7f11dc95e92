package send

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/exec/wire"
)

// identity is a self-signed certificate for 127.0.0.1, and its files.
type identity struct {
	tls.Certificate
	certFile, keyFile string
}

func newIdentity(t testing.TB) identity {
	t.Helper()
	public, private, _ := ed25519.GenerateKey(nil)
	template := &x509.Certificate{NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{{127, 0, 0, 1}}, Subject: pkix.Name{CommonName: rand.Text()}}
	cert, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	if err != nil {
		t.Fatal(err)
	}
	key, _ := x509.MarshalPKCS8PrivateKey(private)
	id := identity{
		certFile: writeFile(t, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: cert})),
		keyFile:  writeFile(t, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})),
	}
	if id.Certificate, err = tls.LoadX509KeyPair(id.certFile, id.keyFile); err != nil {
		t.Fatal(err)
	}
	return id
}

func writeFile(t testing.TB, data []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file.pem")
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func mutualAPI(t *testing.T, server, client identity, script ...http.HandlerFunc) *api {
	a := unstartedAPI(t, script...)
	a.Config.ErrorLog = log.New(io.Discard, "", 0)
	a.TLS = &tls.Config{Certificates: []tls.Certificate{server.Certificate}, ClientAuth: tls.RequireAndVerifyClientCert, ClientCAs: x509.NewCertPool()}
	a.TLS.ClientCAs.AddCert(client.Leaf)
	return a
}

func TestMutualTLS(t *testing.T) {
	server, client, stranger := newIdentity(t), newIdentity(t), newIdentity(t)
	sender := newSender(t, "127.0.0.1", nil)
	plan := func(files *cards.TLS) *Plan { return compile(t, sender, cards.Config{TLS: files}, cards.Route{}) }
	for _, protocol := range []int{1, 2} {
		a := mutualAPI(t, server, client, issue(3600), ok)
		a.EnableHTTP2 = protocol == 2
		a.StartTLS()

		req := request(t, "GET", a.URL, "")
		req.Auth = clientGrant(a).values()
		mustSend(t, plan(&cards.TLS{CAFile: server.certFile, CertFile: client.certFile, KeyFile: client.keyFile}), req)
		same(t, "protocol", a.requests()[1].ProtoMajor, protocol)

		for _, files := range []*cards.TLS{nil, {CAFile: stranger.certFile}} {
			_, attempts, failure := plan(files).Send(t.Context(), request(t, "GET", a.URL, ""), inAMinute())
			if attempts != 1 || failure == nil || !strings.Contains(failure.Detail, "tls.caFile") {
				t.Errorf("an unknown server: got %d attempts and %#v", attempts, failure)
			}
		}
		mustFail(t, plan(&cards.TLS{CAFile: server.certFile}), request(t, "GET", a.URL, ""), wire.Network)
		mustFail(t, plan(&cards.TLS{CAFile: server.certFile, CertFile: stranger.certFile, KeyFile: stranger.keyFile}), request(t, "GET", a.URL, ""), wire.Network)
		same(t, "requests", len(a.requests()), 2)
	}
}

func TestRefusedHandshakeIsExplainedAndNotRetried(t *testing.T) {
	server := newIdentity(t)
	a := mutualAPI(t, server, newIdentity(t), ok)
	a.TLS.MaxVersion = tls.VersionTLS12 // in 1.3 the alert races with the closing of the connection
	a.StartTLS()
	p := compile(t, newSender(t, "127.0.0.1", nil), cards.Config{TLS: &cards.TLS{CAFile: server.certFile}}, cards.Route{})
	_, attempts, failure := p.Send(t.Context(), request(t, "GET", a.URL, ""), inAMinute())
	if attempts != 1 || failure == nil || !strings.Contains(failure.Detail, "tls.certFile") {
		t.Errorf("got %d attempts and %#v", attempts, failure)
	}
}

// tlsAPI is an API that shows this certificate.
func tlsAPI(t *testing.T, id identity, script ...http.HandlerFunc) *api {
	a := unstartedAPI(t, script...)
	a.Config.ErrorLog = log.New(io.Discard, "", 0)
	a.TLS = &tls.Config{Certificates: []tls.Certificate{id.Certificate}}
	a.StartTLS()
	return a
}

func TestFingerprintAcceptsThatCertificateUnderAnyName(t *testing.T) {
	id := newIdentity(t)
	sum := sha256.Sum256(id.Leaf.Raw)
	asOpenSSL := "sha256 Fingerprint=" + strings.ReplaceAll(fmt.Sprintf("% X", sum), " ", ":")
	for _, written := range []string{fmt.Sprintf("%x", sum), fmt.Sprintf("% X", sum), asOpenSSL} {
		p := compile(t, newSender(t, "127.0.0.1", nil), cards.Config{TLS: &cards.TLS{Fingerprint: written}}, cards.Route{})
		a := tlsAPI(t, id, issue(3600), ok)
		a.URL = strings.Replace(a.URL, "127.0.0.1", "localhost", 1)
		mustSend(t, p, granted(t, a, clientGrant(a)))

		// The chain holds the pinned certificate, but the server has only its own key.
		other := newIdentity(t)
		other.Certificate.Certificate = append(other.Certificate.Certificate, id.Leaf.Raw)
		stranger := tlsAPI(t, other, ok)
		mustFail(t, p, request(t, "GET", stranger.URL, ""), wire.Network, "not the one in tls.fingerprint", fmt.Sprintf("%x", sha256.Sum256(other.Leaf.Raw)))
		same(t, "requests", len(stranger.requests()), 0)
	}
}

func TestCertificateAdviceLeavesOutWhatIsSet(t *testing.T) {
	id := newIdentity(t)
	a := tlsAPI(t, id, ok)
	for want, c := range map[string]struct{ caFile, host string }{
		"set tls.caFile":             {"", "127.0.0.1"},
		"no authority in tls.caFile": {newIdentity(t).certFile, "127.0.0.1"},
		"use a name":                 {id.certFile, "localhost"},
	} {
		p := compile(t, newSender(t, "127.0.0.1", nil), cards.Config{TLS: &cards.TLS{CAFile: c.caFile}}, cards.Route{})
		req := request(t, "GET", strings.Replace(a.URL, "127.0.0.1", c.host, 1), "")
		failure := mustFail(t, p, req, wire.Network, want, fmt.Sprintf("set tls.fingerprint to %x", sha256.Sum256(id.Leaf.Raw)))
		same(t, want, strings.Contains(failure.Detail, "set tls.caFile"), c.caFile == "")
	}
}

func TestHTTPSToAPlainPort(t *testing.T) {
	address := strings.Replace(newAPI(t, ok).URL, "http", "https", 1)
	mustFail(t, planFor(t, cards.Route{}), request(t, "GET", address, ""), wire.Network, "does not speak TLS")
}

func TestProblemsAtLoad(t *testing.T) {
	id, other := newIdentity(t), newIdentity(t)
	missing := filepath.Join(t.TempDir(), "missing.pem")
	for want, c := range map[string]struct {
		files   cards.TLS
		header  string
		warning bool
	}{
		"missing.pem cannot be read": {files: cards.TLS{CAFile: missing}, warning: true},
		"is empty":                   {files: cards.TLS{CAFile: writeFile(t, nil)}, warning: true},
		"holds no certificate":       {files: cards.TLS{CAFile: id.keyFile}},
		"both certFile and keyFile":  {files: cards.TLS{CertFile: id.certFile}},
		"does not match":             {files: cards.TLS{CertFile: id.certFile, KeyFile: other.keyFile}},
		"not a SHA-256":              {files: cards.TLS{Fingerprint: strings.Repeat("ab", 20)}},
		"not a header's name":        {header: "Idempotency Key"},
	} {
		var report document.Report
		tool := cards.NewTool(&cards.Card{Config: cards.Config{TLS: &c.files}}, &cards.Route{IdempotencyHeader: c.header})
		p := newSender(t, "127.0.0.1", nil).Compile(tool, os.ReadFile, &report)
		if len(report.Problems) != 1 || report.Problems[0].Warning != c.warning || !strings.Contains(report.Problems[0].Message, want) {
			t.Errorf("got %v, want %q", report.Problems, want)
		}
		if c.warning {
			mustFail(t, p, request(t, "GET", newAPI(t, ok).URL, ""), wire.NotConfigured, "tls.caFile", want)
		}
	}
}

// net/http moves a request to another connection when one has no stream left. That is no second delivery.
func TestWritesBeyondOneConnectionsStreams(t *testing.T) {
	const writes = 250
	var arrived, group sync.WaitGroup
	arrived.Add(writes)
	id := newIdentity(t)
	a := mutualAPI(t, id, id, ok, func(http.ResponseWriter, *http.Request) { arrived.Done(); arrived.Wait() })
	a.EnableHTTP2, a.Config.HTTP2 = true, &http.HTTP2Config{MaxConcurrentStreams: 100}
	a.StartTLS()
	p := compile(t, newSender(t, "127.0.0.1", nil), cards.Config{TLS: &cards.TLS{CAFile: id.certFile, CertFile: id.certFile, KeyFile: id.keyFile}}, post)
	mustSend(t, p, request(t, "POST", a.URL, "{}"))
	for range writes {
		req := request(t, "POST", a.URL, "{}")
		group.Go(func() {
			if _, _, failure := p.Send(t.Context(), req, inAMinute()); failure != nil {
				t.Error(failure)
				arrived.Done()
			}
		})
	}
	group.Wait()
	same(t, "deliveries", len(a.requests()), writes+1)
}
