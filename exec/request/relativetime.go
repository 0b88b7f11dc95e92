package request

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

var secondsInUnit = map[byte]int64{'s': 1, 'm': 60, 'h': 60 * 60, 'd': 24 * 60 * 60, 'w': 7 * 24 * 60 * 60}

// resolveTime turns now, now+2h or now-1d12h into RFC 3339 in UTC. Any other text stays as it is.
func resolveTime(text string, now time.Time) (string, error) {
	const word = "now"
	trimmed := strings.TrimSpace(text)
	if len(trimmed) < len(word) || !strings.EqualFold(trimmed[:len(word)], word) {
		return text, nil
	}
	offset := strings.ReplaceAll(trimmed[len(word):], " ", "")
	if offset != "" && offset[0] != '+' && offset[0] != '-' {
		return text, nil
	}
	seconds, ok := parseOffset(offset)
	resolved := time.Unix(now.Unix()+seconds, 0).UTC()
	if !ok || resolved.Year() < 1 || resolved.Year() > 9999 {
		return text, fmt.Errorf("has the time %q, which cannot be read; write one such as now+2h or now-7d (units s, m, h, d and w), or RFC 3339", brief(text))
	}
	return resolved.Format(time.RFC3339), nil
}

// parseOffset reads terms such as +2h or -1d12h. Units are in lower case, since M elsewhere means months.
func parseOffset(offset string) (seconds int64, ok bool) {
	const maxLength = 64 // with counts of 32 bits, the sum cannot overflow
	if len(offset) > maxLength {
		return 0, false
	}
	sign := int64(1)
	for offset != "" {
		switch offset[0] {
		case '+':
			sign = 1
			offset = offset[1:]
		case '-':
			sign = -1
			offset = offset[1:]
		}
		rest := strings.TrimLeft(offset, "0123456789")
		count, err := strconv.ParseInt(offset[:len(offset)-len(rest)], 10, 32)
		if err != nil || rest == "" || secondsInUnit[rest[0]] == 0 {
			return 0, false
		}
		seconds += sign * count * secondsInUnit[rest[0]]
		offset = rest[1:]
	}
	return seconds, true
}
