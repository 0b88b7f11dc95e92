package auth

import (
	"context"
	"crypto/sha256"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/aws/smithy-go/aws-http-auth/credentials"
	"github.com/aws/smithy-go/aws-http-auth/sigv4"
	v4 "github.com/aws/smithy-go/aws-http-auth/v4"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/exec/wire"
)

const payloadHashHeader = "X-Amz-Content-Sha256"

var (
	// s3Services sign an object's path as it is, escaped once. All others sign it normalised, and escaped twice.
	s3Services = []string{"s3", "s3express", "s3-outposts", "s3-object-lambda"}
	// hashedServices want the payload's hash in a header too, as S3 does.
	hashedServices = []string{"aoss", "glacier"}
)

// sigV4 is aws_sigv4: AWS Signature Version 4, in headers.
type sigV4 struct{}

func (sigV4) Compile(card *cards.Card, fields Fields, _ *document.Report) {
	a := &card.Config.Auth
	fields.Text("region", a.Region)
	fields.Text("service", a.Service)
	fields.Secret("accessKey", a.AccessKey)
	fields.Secret("secretKey", a.SecretKey)
	fields.Secret("sessionToken", a.SessionToken)
	fields.Show("Authorization", "AWS4-HMAC-SHA256 ")
}

func (sigV4) NewSource(values *wire.Auth, _ *Keyring) Source { return awsSigner{values} }

// awsSigner is both the source and the credential, as it has nothing to fetch.
type awsSigner struct{ values *wire.Auth }

// Credential implements [Source].
func (s awsSigner) Credential(context.Context, Client) (Credential, error) { return s, nil }

// Secrets implements [Credential].
func (awsSigner) Secrets() []wire.Secret { return nil }

// Apply implements [Credential].
func (s awsSigner) Apply(req *wire.Request) error { return s.sign(req, time.Now()) }

func (s awsSigner) sign(req *wire.Request, now time.Time) error {
	service := s.values.Value("service")
	isS3 := slices.Contains(s3Services, service)
	// The signer's parser would skip an entry with a semicolon, and servers disagree about a plus.
	req.URL.RawQuery = queryEscaper.Replace(req.URL.RawQuery)
	signed := &http.Request{Method: req.Method, URL: new(req.URL), Header: headersToSign(req.Header)}
	if isS3 {
		signed.URL.RawPath = escapeS3Path(req.URL.Path)
		if !slices.Contains(strings.Split(req.URL.Path, "/"), "..") { // with its slashes unescaped, a proxy would follow that
			req.URL.RawPath = signed.URL.RawPath
		}
	} else {
		normalisePath(signed.URL)
	}

	hash := sha256.Sum256(req.Body)
	err := sigv4.New().SignRequest(&sigv4.SignRequestInput{
		Request:     signed,
		PayloadHash: hash[:],
		Credentials: credentials.Credentials{
			AccessKeyID:     s.values.Value("accessKey"),
			SecretAccessKey: s.values.Value("secretKey"),
			SessionToken:    s.values.Value("sessionToken"),
		},
		Service: service,
		Region:  s.values.Value("region"),
		Time:    now,
	}, func(o *v4.SignerOptions) {
		o.HeaderRules = everyHeader{}
		o.DisableDoublePathEscape = isS3
		o.AddPayloadHashHeader = isS3 || slices.Contains(hashedServices, service) || req.Header[payloadHashHeader] != nil
	})
	for _, name := range []string{"Authorization", "X-Amz-Date", "X-Amz-Security-Token", payloadHashHeader} {
		if value, ok := signed.Header[name]; ok {
			req.Header[name] = value
		}
	}
	return err
}

// headersToSign returns the headers that AWS wants signed, with each run of spaces as one. Proxies may change the others.
func headersToSign(header http.Header) http.Header {
	chosen := http.Header{}
	for name, values := range header {
		if name != "Content-Type" && name != "Content-Md5" && !strings.HasPrefix(name, "X-Amz-") {
			continue
		}
		for _, value := range values {
			words := strings.FieldsFunc(value, func(r rune) bool { return r == ' ' || r == '\t' })
			chosen.Add(name, strings.Join(words, " "))
		}
	}
	return chosen
}

type everyHeader struct{}

func (everyHeader) IsSigned(string) bool { return true }

var (
	queryEscaper  = strings.NewReplacer(";", "%3B", "+", "%20")
	s3PathEscaper = strings.NewReplacer("+", "%20", "%2F", "/")
)

// escapeS3Path escapes all but letters, digits, slashes and -._~, as S3 does before it checks a signature.
func escapeS3Path(objectPath string) string {
	return s3PathEscaper.Replace(url.QueryEscape(objectPath))
}

// normalisePath removes empty and dot segments, and keeps the escapes and a final slash.
func normalisePath(address *url.URL) {
	escaped := address.EscapedPath()
	address.RawPath = path.Clean("/" + escaped)
	if strings.HasSuffix(escaped, "/") && address.RawPath != "/" {
		address.RawPath += "/"
	}
	address.Path, _ = url.PathUnescape(address.RawPath) // EscapedPath gives only valid escapes
}
