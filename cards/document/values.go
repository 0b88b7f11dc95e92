package document

import "time"

// Pair is one member of a mapping whose keys are free, such as a header.
type Pair struct {
	Key, Value string
	At         Position
}

// Pairs is a mapping of text, in order. A list in the file gives its key once for each item.
type Pairs []Pair

// Duration is written as milliseconds, or with a unit.
type Duration time.Duration

// Switch lets a struct that embeds it be written as false.
type Switch struct{ Off bool }
