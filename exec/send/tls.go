package send

import (
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/exec/egress"
)

func (p *Plan) compileTLS(files *cards.TLS, readFile func(string) ([]byte, error), r *document.Report) {
	if files == nil {
		files = &cards.TLS{}
	}
	if (files.CertFile == "") != (files.KeyFile == "") {
		r.Fault(files.At("certFile"), "mutual TLS needs both certFile and keyFile; if one file holds both, name it twice")
		return
	}
	fingerprint, ok := parseFingerprint(files.Fingerprint)
	if !ok {
		r.Fault(files.At("fingerprint"), "fingerprint is not a SHA-256 in 64 hexadecimal digits; without it, a call's error shows the certificate's")
		return
	}
	read := func(field, path string) string {
		if path == "" {
			return ""
		}
		text, err := readTLSFile(field, path, readFile)
		if err != nil {
			r.Warn(files.At(field), "%v; calls fail until it is there", err)
			p.unreadable = err
		}
		return text
	}
	p.tls = egress.TLS{
		CA:          read("caFile", files.CAFile),
		Cert:        read("certFile", files.CertFile),
		Key:         read("keyFile", files.KeyFile),
		Fingerprint: fingerprint,
	}
	if p.unreadable != nil {
		return
	}
	var err error
	p.transport, err = p.sender.guard.Transport(p.tls)
	switch {
	case errors.Is(err, egress.ErrNoCertificate):
		r.Fault(files.At("caFile"), "caFile %s: %v; it must have a line -----BEGIN CERTIFICATE-----", files.CAFile, err)
	case err != nil:
		r.Fault(files.At("certFile"), "certFile and keyFile cannot be used (%v); give a certificate and its unencrypted key, in PEM form", err)
	}
}

// parseFingerprint takes a fingerprint as browsers and openssl show it: in either case, with colons, spaces or a label.
func parseFingerprint(text string) (fingerprint string, ok bool) {
	if text == "" {
		return "", true
	}
	digits := strings.NewReplacer("sha256", "", "fingerprint=", "", ":", "", " ", "").Replace(strings.ToLower(strings.TrimSpace(text)))
	sum, err := hex.DecodeString(digits)
	return digits, err == nil && len(sum) == sha256.Size
}

func readTLSFile(field, path string, readFile func(string) ([]byte, error)) (string, error) {
	data, err := readFile(path)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err // the model need not learn this machine's folders
	}
	switch {
	case err != nil:
		return "", fmt.Errorf("tls.%s %s cannot be read: %w", field, path, err)
	case len(data) == 0:
		return "", fmt.Errorf("tls.%s %s is empty", field, path)
	}
	return strings.TrimPrefix(string(data), "\ufeff"), nil
}

// forOtherHost returns the configuration for a host that is not the API's, such as a token server.
// An API under a private authority often has a public one.
func forOtherHost(config egress.TLS) egress.TLS {
	config.AlsoSystemCAs = true
	config.Fingerprint = ""
	return config
}

// certificateCause says why a certificate was refused, and advises only what the card has not tried.
func certificateCause(refusal *tls.CertificateVerificationError, config egress.TLS) string {
	offered := egress.Fingerprint(refusal.UnverifiedCertificates[0])
	if config.Fingerprint != "" {
		return fmt.Sprintf("its certificate is not the one in tls.fingerprint, but has the SHA-256 %s; if the server's owner renewed it, write that there", offered)
	}
	_, unknownAuthority := errors.AsType[x509.UnknownAuthorityError](refusal.Err)
	_, otherName := errors.AsType[x509.HostnameError](refusal.Err)
	advice := "have it renewed"
	switch {
	case otherName:
		advice = "use a name that is among its alternative names"
	case unknownAuthority && config.CA != "":
		advice = "no authority in tls.caFile signed it, so add the one that did"
	case config.CA == "" && !isExpired(refusal.Err): // macOS and Windows have errors of their own for an unknown authority
		advice = "for a private authority, set tls.caFile"
	}
	cause := fmt.Sprintf("its certificate is not trusted (%v); %s", refusal.Err, advice)
	if config.AlsoSystemCAs { // a fingerprint is for the API's host alone
		return cause
	}
	return fmt.Sprintf("%s, or to accept this one certificate, set tls.fingerprint to %s", cause, offered)
}

func isExpired(err error) bool {
	invalid, ok := errors.AsType[x509.CertificateInvalidError](err)
	return ok && invalid.Reason == x509.Expired
}
