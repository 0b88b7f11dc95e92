package result

import "unicode/utf8"

// firstChars returns the first n characters of text.
func firstChars(text []byte, n int) []byte {
	if len(text) <= n {
		return text
	}
	end := 0
	for ; n > 0 && end < len(text); n-- {
		_, size := utf8.DecodeRune(text[end:])
		end += size
	}
	return text[:end:end]
}

// fits reports whether text has at most limit characters. It counts only when it must.
func fits(text []byte, limit int) bool {
	return len(text) <= limit || len(text)/utf8.UTFMax <= limit && utf8.RuneCount(text) <= limit
}

// Excerpt returns as much of a text as an error quotes.
func Excerpt(text []byte) string {
	if fits(text, maxErrorChars) {
		return string(text)
	}
	return string(firstChars(text, maxErrorChars)) + ellipsis
}
