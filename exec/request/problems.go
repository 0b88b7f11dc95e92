package request

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hookcard/hookcard/exec/wire"
)

// maxProblems bounds each list of problems whose length the model chooses.
const maxProblems = 20

// problems is what keeps a call from being sent, by who can fix it.
type problems struct{ arguments, configuration []string }

// add records what is wrong with a slot's value.
func (p *problems) add(s *slot, format string, args ...any) {
	problem := s.name + " " + fmt.Sprintf(format, args...)
	switch {
	case s.source == variable:
		p.configuration = appendOnce(p.configuration, "variable "+problem)
	case s.source == constant:
		p.configuration = appendOnce(p.configuration, "constant "+problem)
	case s.program != "":
		p.arguments = appendOnce(p.arguments, "the computed value "+problem)
	default:
		p.arguments = appendOnce(p.arguments, problem)
	}
}

// addGeneral records a problem of the arguments that belongs to no slot.
func (p *problems) addGeneral(format string, args ...any) {
	if !p.isFull() {
		p.arguments = appendOnce(p.arguments, fmt.Sprintf(format, args...))
	}
}

func (p *problems) isFull() bool { return len(p.arguments) >= maxProblems }

func (p *problems) isEmpty() bool { return p.arguments == nil && p.configuration == nil }

func (p *problems) failure() *wire.Failure {
	switch {
	case p.configuration != nil:
		return wire.Failf(wire.NotConfigured, "%s", strings.Join(p.configuration, "; "))
	case p.arguments != nil:
		return wire.Failf(wire.BadArguments, "%s", strings.Join(p.arguments, "; "))
	}
	return nil
}

func appendOnce[T comparable](list []T, items ...T) []T {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

// brief keeps a huge argument from coming back whole.
func brief(text string) string {
	const most = 80
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most], "") + "…"
}
