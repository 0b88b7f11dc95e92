package auth

import (
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/hookcard/hookcard/exec/wire"
)

func signed(t *testing.T, service, secretKey string, now time.Time, method, address, body string, header http.Header) *wire.Request {
	t.Helper()
	parsed, err := url.Parse(address)
	if err != nil {
		t.Fatal(err)
	}
	values := map[string]wire.Secret{"region": "us-east-1", "service": wire.Secret(service), "accessKey": "AKIDEXAMPLE", "secretKey": wire.Secret(secretKey)}
	req := &wire.Request{Method: method, URL: *parsed, Header: http.Header{"Accept": {"not signed"}}, Body: []byte(body)}
	for name := range header {
		req.Header.Set(name, header.Get(name))
	}
	if err := (awsSigner{&wire.Auth{Values: values}}).sign(req, now); err != nil {
		t.Fatal(err)
	}
	return req
}

func signatureOf(req *wire.Request) string {
	_, signature, _ := strings.Cut(req.Header.Get("Authorization"), "Signature=")
	return signature
}

var suiteTime = time.Date(2015, 8, 30, 12, 36, 0, 0, time.UTC)

const suiteKey = "wJalrXUtnFEMI/K7MDENG+bPxRfiCYEXAMPLEKEY"

// The signatures are those that AWS publishes in its Signature Version 4 test suite.
func TestPublishedSignatures(t *testing.T) {
	const vanilla = "5fa00fa31553b73ebf1942676e86291e8372ff2a2260956d9b8aae1d763fbf31"
	for _, c := range []struct{ method, target, body, want string }{
		{"GET", "/", "", vanilla},
		{"GET", "", "", vanilla},
		{"GET", "/example1/example2/../..", "", vanilla},
		{"GET", "//example//", "", "9a624bd73a37c9a373b5312afbebe7a714a789de108f0bdfe846570885f57e84"},
		{"GET", "/?Param2=value2&Param1=value1", "", "b97d918cfa904a5beff61c982a1b6f458b799221646efd99d3219ec94cdf2500"},
		{"GET", "/?%E1%88%B4=bar", "", "2cdec8eed098649ff3a119c94853b13c643bcf08f8b0a1d91e12c9027818dd04"},
		{"POST", "/", "", "5da7c1a2acd57cee7505fc6676e4e544621c30862966e37dddb68e92efbe5d6b"},
		{"POST", "/", "Param1=value1", "ff11897932ad3f4e8b18135d722051e5ac45fc38421b1da7b9d196a0fe09473a"},
	} {
		header := http.Header{}
		if c.body != "" {
			header.Set("Content-Type", "application/x-www-form-urlencoded")
		}
		req := signed(t, "service", suiteKey, suiteTime, c.method, "https://example.amazonaws.com"+c.target, c.body, header)
		if got := signatureOf(req); got != c.want {
			t.Errorf("%s %s: got %s, want %s", c.method, c.target, got, c.want)
		}
	}
}

// The signatures are those of the examples in Amazon S3's API reference.
func TestPublishedS3Signatures(t *testing.T) {
	for target, want := range map[string]string{
		"/?lifecycle":           "fea454ca298b7da1c68078a5d1bdbfbbe0d65c699e0f91ac7a200a0136783543",
		"/?prefix=J&max-keys=2": "34b48302e7b5fa45bde8084f4b7868a86f0a534bc59db6670ed5711ef69dc6f7",
	} {
		now := time.Date(2013, 5, 24, 0, 0, 0, 0, time.UTC)
		req := signed(t, "s3", "wJalrXUtnFEMI/K7MDENG/bPxRfiCYEXAMPLEKEY", now, "GET", "https://examplebucket.s3.amazonaws.com"+target, "", nil)
		if got := signatureOf(req); got != want {
			t.Errorf("%s: got %s, want %s", target, got, want)
		}
	}
}

// The signatures are botocore's, for the request as it is sent.
func TestEscapesAreSignedAsTheServiceReadsThem(t *testing.T) {
	for _, c := range []struct{ service, target, sent, want string }{
		{"execute-api", "/a%20b/%C3%A9:c%2Fd?q=a+b;c", "/a%20b/%C3%A9:c%2Fd?q=a%20b%3Bc", "e73cbb508976a538f9c02a01987201acf459f8ecaf233b82685bf5dc07cfcd79"},
		{"s3", "/b//a%20b+c$%2F%C3%A9", "/b//a%20b%2Bc%24/%C3%A9", "8fbdf222a8bb1587c168d65bc0d5991745faa622981066bcc6367c80c7b21819"},
	} {
		req := signed(t, c.service, suiteKey, suiteTime, "PUT", "https://example.amazonaws.com"+c.target, "text", http.Header{"X-Amz-Meta-Note": {"a   b"}})
		if got := signatureOf(req); got != c.want || req.URL.RequestURI() != c.sent {
			t.Errorf("%s: sent %s with %s, want %s with %s", c.target, req.URL.RequestURI(), got, c.sent, c.want)
		}
	}
}

func TestObjectKeyCannotClimbOutOfItsBucket(t *testing.T) {
	const path = "/bucket/..%2Fother%2Fkey"
	if got := signed(t, "s3", suiteKey, suiteTime, "GET", "https://s3.test"+path, "", nil).URL.RequestURI(); got != path {
		t.Errorf("sent %s", got)
	}
}
