package send

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/hookcard/hookcard/exec/wire"
)

// signer makes the symmetric (v1) signatures of Standard Webhooks for one call.
type signer struct {
	key []byte
	id  string
}

// CheckSigningSecret returns an error, which does not quote the secret, if s cannot sign.
func CheckSigningSecret(s wire.Secret) error {
	_, err := newSigner(s)
	return err
}

func newSigner(secret wire.Secret) (*signer, error) {
	encoded := strings.TrimPrefix(string(secret), "whsec_")
	key, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(encoded, "="))
	if err != nil || len(key) == 0 {
		return nil, errors.New("signing.secret is not whsec_ followed by base64; make the part after whsec_ with: openssl rand -base64 32")
	}
	return &signer{key: key, id: "msg_" + rand.Text()}, nil
}

func (s *signer) sign(header http.Header, body []byte, now time.Time) {
	timestamp := strconv.FormatInt(now.Unix(), 10)
	mac := hmac.New(sha256.New, s.key)
	mac.Write([]byte(s.id + "." + timestamp + "."))
	mac.Write(body)
	header.Set("Webhook-Id", s.id)
	header.Set("Webhook-Timestamp", timestamp)
	header.Set("Webhook-Signature", "v1,"+base64.StdEncoding.EncodeToString(mac.Sum(nil)))
}
