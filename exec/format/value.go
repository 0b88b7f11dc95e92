package format

import (
	"bytes"
	"fmt"
)

// This file holds what the readers of all formats share.

const (
	// maxColumns is a spreadsheet's own limit. It bounds the names in an XML element too.
	maxColumns = 16_384

	// maxGrowth is how many times maxResponseBytes a reply may take as JSON, which repeats every name.
	maxGrowth = 4
)

// valueLimit is maxResponseBytes, as it binds the JSON that is made of a reply.
type valueLimit int

func (l valueLimit) check(size int) error {
	if size/maxGrowth > int(l) {
		return fmt.Errorf("as JSON it is over %d times %d bytes (%w)", maxGrowth, l, ErrTooLarge)
	}
	return nil
}

// unreadable is the error for a fault in a document. cause must quote nothing of it.
func unreadable(format string, line int, cause string) error {
	return fmt.Errorf("it cannot be read as %s: line %d: %s", format, line, cause)
}

func lineAt(text []byte, offset int) int {
	return 1 + bytes.Count(text[:offset], []byte("\n"))
}
