package rawjson

import "github.com/go-json-experiment/json/jsontext"

// AppendChild adds a member, or with a nil name an item, to the open object or array that out ends in.
func AppendChild(out, quotedName, value []byte) []byte {
	out = AppendComma(out)
	if quotedName != nil {
		out = append(out, quotedName...)
		out = append(out, ':')
	}
	return append(out, value...)
}

// AppendComma appends a comma, unless out ends in an object or array that has only just been opened.
func AppendComma(out []byte) []byte {
	if last := out[len(out)-1]; last == '{' || last == '[' {
		return out
	}
	return append(out, ',')
}

// Quote returns text as a JSON string.
func Quote[T ~string | ~[]byte](text T) []byte {
	quoted, _ := jsontext.AppendQuote(nil, text) // its only error is having replaced bad UTF-8
	return quoted
}

// Array returns the array of these values.
func Array(items [][]byte) []byte {
	size := len("[]")
	for _, item := range items {
		size += len(item) + len(",")
	}
	out := append(make([]byte, 0, size), '[')
	for _, item := range items {
		out = AppendChild(out, nil, item)
	}
	return append(out, ']')
}

// Merge returns an object with the members of base that over lacks, and then those of over.
func Merge(base, over []byte) []byte {
	replaced := map[string]bool{}
	for name := range Children(over) {
		replaced[string(name)] = true
	}
	out := append(make([]byte, 0, len(base)+len(over)), '{')
	for name, value := range Children(base) {
		if !replaced[string(name)] {
			out = AppendChild(out, name, value)
		}
	}
	for name, value := range Children(over) {
		out = AppendChild(out, name, value)
	}
	return append(out, '}')
}

// Object returns an object of one member.
func Object(name string, value []byte) []byte {
	return append(AppendChild([]byte{'{'}, Quote(name), value), '}')
}
