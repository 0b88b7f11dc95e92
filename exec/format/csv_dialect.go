package format

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
	"io"
)

// dialect is how a table is written.
type dialect struct {
	separator  rune
	isSpaced   bool // a space follows each separator, as people type it
	hasSepLine bool // it starts with "sep=;", as for Excel
}

// detectDialect picks the separator that splits the most of the first rows alike.
// A title above the header then makes an error, and not a table of one column.
func detectDialect(text []byte) dialect {
	// Of two that do as well, the earlier is the less likely to stand in a value.
	const separators = "\t;,|"
	firstLine, _, _ := bytes.Cut(text, []byte("\n"))
	best := dialect{separator: ','}
	bestRows, bestColumns := 0, 0
	for _, separator := range separators {
		if string(bytes.Trim(firstLine, "\"\r")) == "sep="+string(separator) {
			return dialect{separator: separator, hasSepLine: true}
		}
		spaced := bytes.Count(firstLine, []byte(string(separator)+" "))
		candidate := dialect{separator: separator}
		candidate.isSpaced = separator != '\t' && spaced > 0 && spaced == bytes.Count(firstLine, []byte(string(separator)))
		rows, columns := candidate.sample(text)
		if rows > bestRows || rows == bestRows && columns > bestColumns {
			best = candidate
			bestRows = rows
			bestColumns = columns
		}
	}
	return best
}

// sample returns the commonest number of columns above one in the first rows, and how many rows
// have it. Both are 0 for what looks like a single column with the separator in a few values.
func (d dialect) sample(text []byte) (agreeing, columns int) {
	const sampleRows = 20
	var widths []int
	rows := d.rows(text)
	for range sampleRows {
		row, err := rows.next()
		if err != nil {
			break
		}
		widths = append(widths, len(row))
	}
	counts := map[int]int{}
	for _, width := range widths {
		counts[width]++
		if width > 1 && counts[width] > agreeing {
			agreeing = counts[width]
			columns = width
		}
	}
	if agreeing == 0 || widths[0] == 1 && (agreeing == 1 || 3*agreeing < len(widths)) {
		return 0, 0
	}
	return agreeing, columns
}

func (d dialect) reader(text io.Reader) *csv.Reader {
	reader := csv.NewReader(text)
	reader.Comma = d.separator
	reader.TrimLeadingSpace = d.isSpaced
	reader.FieldsPerRecord = -1
	reader.ReuseRecord = true
	return reader
}

func (d dialect) rows(text []byte) *rowReader {
	rows := &rowReader{dialect: d, text: text, strict: d.reader(bytes.NewReader(text))}
	if d.hasSepLine {
		_, _ = rows.strict.Read() // detectDialect has read it
	}
	return rows
}

// rowReader reads the rows that are not blank.
type rowReader struct {
	dialect
	text   []byte
	strict *csv.Reader
	buffer bufio.Reader // shared by the lenient readers, or each would make its own
}

// next returns a row, which the next call overwrites, or io.EOF.
func (r *rowReader) next() ([]string, error) {
	for {
		start := r.strict.InputOffset()
		row, err := r.strict.Read()
		if errors.Is(err, csv.ErrBareQuote) {
			// As in 5" disk. Only this row is read leniently, or an unclosed quote could swallow others.
			r.buffer.Reset(bytes.NewReader(r.text[start:r.strict.InputOffset()]))
			lenient := r.reader(&r.buffer)
			lenient.LazyQuotes = true
			row, err = lenient.Read()
		}
		if fault, ok := errors.AsType[*csv.ParseError](err); ok {
			return nil, unreadable("CSV", fault.StartLine, "a quoted value is not closed, or has text after its closing quote")
		}
		if err != nil || !isBlank(row) {
			return row, err
		}
	}
}

// line is the number of the line on which the last row ended.
func (r *rowReader) line() int {
	return lineAt(r.text, int(r.strict.InputOffset())-1)
}
