package egress

import (
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
)

// maxTransports bounds what renewed certificates leave behind. One that is dropped still works for
// those who hold it, and its connections close once they are idle.
const maxTransports = 256

// TLS says whom to trust, and who calls. CA, Cert and Key hold PEM text.
// Its zero value trusts the system's authorities and has no client certificate.
type TLS struct {
	// CA, when set, is trusted in place of the system's authorities, or with AlsoSystemCAs beside them.
	CA            string
	AlsoSystemCAs bool
	Cert, Key     string
	// Fingerprint, when set, is that of the one certificate to accept, as [Fingerprint] writes it. No authority then counts.
	Fingerprint string
}

// ErrNoCertificate is the error for a TLS.CA that holds no certificate.
var ErrNoCertificate = errors.New("it holds no certificate in PEM form")

// Transport returns the transport for a TLS configuration. Equal configurations share connections.
func (g *Guard) Transport(files TLS) (*Transport, error) {
	if files.CA == "" && files.Cert == "" && files.Key == "" && files.Fingerprint == "" {
		return g.standard, nil
	}
	if t, ok := g.transports.Get(files); ok {
		return t, nil
	}
	config, err := files.config()
	if err != nil {
		return nil, err
	}
	t := g.newTransport(config)
	if earlier, ok, _ := g.transports.PeekOrAdd(files, t); ok {
		return earlier, nil
	}
	return t, nil
}

func (files TLS) config() (*tls.Config, error) {
	config := &tls.Config{MinVersion: tls.VersionTLS12}
	if files.CA != "" {
		config.RootCAs = x509.NewCertPool()
		if files.AlsoSystemCAs {
			system, err := x509.SystemCertPool()
			if err != nil {
				return nil, fmt.Errorf("reading the system's certificates: %w", err)
			}
			config.RootCAs = system
		}
		if !config.RootCAs.AppendCertsFromPEM([]byte(files.CA)) {
			return nil, ErrNoCertificate
		}
	}
	if files.Cert != "" || files.Key != "" {
		pair, err := tls.X509KeyPair([]byte(files.Cert), []byte(files.Key))
		if err != nil {
			return nil, err
		}
		config.Certificates = []tls.Certificate{pair}
	}
	if files.Fingerprint != "" {
		config.InsecureSkipVerify = true // the check below takes its place
		config.VerifyConnection = files.checkFingerprint
	}
	return config, nil
}

// Fingerprint returns a certificate's SHA-256, in lower-case hexadecimal.
func Fingerprint(certificate *x509.Certificate) string {
	return fmt.Sprintf("%x", sha256.Sum256(certificate.Raw))
}

// checkFingerprint looks only at the first certificate, as the handshake proves that the server holds that one's key.
func (files TLS) checkFingerprint(state tls.ConnectionState) error {
	if Fingerprint(state.PeerCertificates[0]) != files.Fingerprint {
		return &tls.CertificateVerificationError{UnverifiedCertificates: state.PeerCertificates, Err: errors.New("its fingerprint differs")}
	}
	return nil
}
