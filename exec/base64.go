package exec

import (
	"encoding/base64"
	"strings"

	"github.com/hookcard/hookcard/exec/rawjson"
	"github.com/hookcard/hookcard/exec/wire"
)

// encodeBase64 encodes the strings at a path in each object of arguments, in place.
func encodeBase64(list [][]byte, path string, tool *Tool) *wire.Failure {
	var found, foundOther, foundRedacted bool
	encode := func(value []byte) []byte {
		if value[0] != '"' {
			foundOther = foundOther || string(value) != "null"
			return value
		}
		text := rawjson.Unquote(value)
		found = true
		foundRedacted = foundRedacted || strings.Contains(text, wire.Redacted)
		return rawjson.Quote(base64.StdEncoding.EncodeToString([]byte(text)))
	}
	for i := range list {
		list[i] = replaceAt(list[i], path, encode)
	}
	switch {
	case !found || foundOther:
		return wire.Failf(wire.BadArguments, "base64 names %.64q, which is no string among the arguments; name a nested one as in files.content", path)
	case foundRedacted && !tool.ReadOnly: // once encoded, it would pass the check of a write's arguments
		return wire.Failf(wire.BadArguments, "%.64s holds %s, which stands for a hidden credential and would overwrite it, so nothing was sent", path, wire.Redacted)
	}
	return nil
}

// replaceAt replaces the values at a path of member names, which passes through lists.
func replaceAt(json []byte, path string, replace func(value []byte) []byte) []byte {
	switch {
	case json[0] == '[':
	case path == "":
		return replace(json)
	case json[0] != '{':
		return json
	}
	out := []byte{json[0]}
	for quotedName, value := range rawjson.Children(json) {
		if quotedName == nil {
			value = replaceAt(value, path, replace)
		} else if rest, ok := strings.CutPrefix(path+".", rawjson.Unquote(quotedName)+"."); ok {
			value = replaceAt(value, strings.TrimSuffix(rest, "."), replace)
		}
		out = rawjson.AppendChild(out, quotedName, value)
	}
	return append(out, json[len(json)-1])
}
