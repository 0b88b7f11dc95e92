package request

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/hookcard/hookcard/exec/wire"
)

const defaultFileType = "application/octet-stream"

// fileBody sends a file's bytes as the whole body.
type fileBody struct {
	slot        *slot
	contentType text
}

func (b fileBody) render(r *rendering) ([]byte, string) {
	v := r.value(b.slot, inPart)
	if v.Type == gjson.Null {
		return nil, ""
	}
	return r.file(b.slot, v), r.headerValue(b.contentType, false)
}

// file decodes what the model sent: base64 in either alphabet, padded or not, or a data: URL.
func (r *rendering) file(s *slot, v gjson.Result) []byte {
	encoded := textOf(v)
	if strings.HasPrefix(encoded, "data:") {
		if _, rest, found := strings.Cut(encoded, ";base64,"); found {
			encoded = rest
		}
	}
	alphabet := base64.RawStdEncoding
	if strings.Contains(encoded, "-") || strings.Contains(encoded, "_") {
		alphabet = base64.RawURLEncoding
	}
	data, err := alphabet.DecodeString(strings.TrimRight(encoded, "=\r\n"))
	if err != nil || v.Type != gjson.String {
		r.problems.add(s, "must be the file's content in base64")
	}
	if bytes.Contains(data, []byte(wire.Redacted)) {
		r.problems.add(s, holdsRedacted)
	}
	if r.masked {
		return fmt.Appendf(nil, "[a file of %d bytes]", len(data))
	}
	return data
}
