package template

import "strings"

// Slot is a placeholder or a reference, and its place in a text.
type Slot struct {
	Part
	Start, End int // text[Start:End] is the slot, with its braces
	// Broken marks a slot that [Parse] refuses. Its Text is the name that follows the opening, which may be empty, and it ends there.
	Broken bool
}

// DefaultSpan returns the place of the default in ${NAME:-default}. It is empty for any other slot.
func (s Slot) DefaultSpan() (start, end int) {
	end = s.End - len("}")
	return end - len(s.Default), end
}

// Find returns the slots of a text in order. Unlike [Parse], it reads on past a broken one.
func Find(text string) []Slot {
	var slots []Slot
	for at := 0; at < len(text); {
		part, length, err := next(text[at:])
		if err != nil {
			part, length = brokenSlot(text[at:])
		}
		if part.Kind != Literal {
			slots = append(slots, Slot{Part: part, Start: at, End: at + length, Broken: err != nil})
		}
		at += length
	}
	return slots
}

// brokenSlot reads the two opening characters of a slot and the name after them.
func brokenSlot(text string) (part Part, length int) {
	part.Kind = Placeholder
	if text[0] == '$' {
		part.Kind = Env
	}
	fromName := strings.TrimLeft(text[2:], " ")
	afterName := strings.TrimLeftFunc(fromName, isNameCharacter)
	part.Text = fromName[:len(fromName)-len(afterName)]
	return part, len(text) - len(afterName)
}
