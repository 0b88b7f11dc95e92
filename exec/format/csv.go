package format

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/exec/rawjson"
)

// readCSV returns a list of objects by the header row, with every value a string.
func readCSV(text []byte, limit valueLimit) ([]byte, error) {
	if endsRowsWithCR(text) {
		text = bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
	}
	if offset := findOverlongRow(text); offset >= 0 {
		return nil, unreadable("CSV", lineAt(text, offset), fmt.Sprintf("it has over %d columns", maxColumns))
	}
	rows := detectDialect(text).rows(text)
	header, err := rows.next()
	if errors.Is(err, io.EOF) {
		return []byte("[]"), nil
	}
	if err != nil {
		return nil, err
	}
	keys := columnKeys(header)

	list := append(make([]byte, 0, 2*len(text)), '[')
	for {
		row, err := rows.next()
		if errors.Is(err, io.EOF) {
			return append(list, ']'), nil
		}
		if err != nil {
			return nil, err
		}
		if cause := misfit(row, keys); cause != "" {
			return nil, unreadable("CSV", rows.line(), cause)
		}
		list = append(rawjson.AppendComma(list), '{')
		for i, key := range keys {
			if key != nil {
				list = document.AppendQuoted(append(rawjson.AppendComma(list), key...), row[i])
			}
		}
		list = append(list, '}')
		if err := limit.check(len(list)); err != nil {
			return nil, err
		}
	}
}

// endsRowsWithCR reports whether a table is as Excel for the Mac saves it, with line feeds only in quoted values.
func endsRowsWithCR(text []byte) bool {
	if bytes.Contains(text, []byte("\r\n")) {
		return false
	}
	inQuotes := false
	hasCR := false
	for part := range bytes.SplitSeq(text, []byte(`"`)) {
		if !inQuotes && bytes.IndexByte(part, '\n') >= 0 {
			return false
		}
		hasCR = hasCR || bytes.IndexByte(part, '\r') >= 0
		inQuotes = !inQuotes
	}
	return hasCR
}

// columnKeys returns `"name":` for each column up to the last named one. A repeated name gets a
// number, so that no value is lost. A column without a name has nil, unless it is the first,
// where tables put their rows' names.
func columnKeys(header []string) [][]byte {
	for isBlank(header[len(header)-1:]) {
		header = header[:len(header)-1]
	}
	taken := map[string]bool{}
	for _, name := range header {
		taken[strings.TrimSpace(name)] = true
	}
	uses := map[string]int{}
	keys := make([][]byte, len(header))
	for i, name := range header {
		name = strings.TrimSpace(name)
		if name == "" && i > 0 {
			continue
		}
		unique := name
		for uses[name] > 0 && taken[unique] {
			uses[name]++
			unique = fmt.Sprintf("%s_%d", name, uses[name])
		}
		uses[name] = max(uses[name], 1)
		taken[unique] = true
		keys[i] = append(rawjson.Quote(unique), ':')
	}
	return keys
}

// misfit says why a row cannot be put under the header, or returns "".
func misfit(row []string, keys [][]byte) string {
	const hint = "; the first row must be the header, and a value that holds the separator must be quoted"
	if len(row) < len(keys) {
		return fmt.Sprintf("it has %d of the header's %d columns%s", len(row), len(keys), hint)
	}
	for i := range row {
		if (i >= len(keys) || keys[i] == nil) && !isBlank(row[i:i+1]) {
			return fmt.Sprintf("column %d has a value, but no name in the header%s", i+1, hint)
		}
	}
	return ""
}

func isBlank(values []string) bool {
	return !slices.ContainsFunc(values, func(value string) bool { return strings.TrimSpace(value) != "" })
}

// findOverlongRow returns an offset in the first row of over maxColumns, or -1.
// A csv.Reader would take 40 bytes for each column before it could be asked.
func findOverlongRow(text []byte) int {
	columns := 1
	inQuotes := false
	mayOpenQuotes := true
	for offset, char := range text {
		switch {
		case char == '"' && (inQuotes || mayOpenQuotes):
			inQuotes = !inQuotes
			mayOpenQuotes = true // a doubled quote goes on with the value
		case inQuotes:
		case char == '\n':
			columns = 1
			mayOpenQuotes = true
		case char == ',', char == ';', char == '\t', char == '|':
			columns++
			mayOpenQuotes = true
			if columns > maxColumns {
				return offset
			}
		default:
			mayOpenQuotes = false
		}
	}
	return -1
}
