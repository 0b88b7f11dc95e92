package request

import (
	"slices"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
)

// checkUnfilled makes sure that no filter, tenant or other part of the query and the headers can fall away unnoticed.
func (c *compiler) checkUnfilled() {
	for _, e := range slices.Concat(c.plan.target.query, c.plan.cookies) {
		slots := slices.Concat(e.name, e.value).slots()
		c.checkEntry(slots, len(e.value) > 1 || len(slots) > 1, "query value", e.at)
	}
	for _, h := range c.plan.headers {
		slots := h.value.slots()
		c.checkEntry(slots, len(h.value) > 1, "header", h.at)
		for _, s := range slots {
			s.inHeader = true
		}
	}
}

// isMissed reports whether the request would mean something else if the slot were null.
func (s *slot) isMissed() bool {
	return !s.fallback.Exists() && (s.isIndispensable || s.requiredFilter && !s.inBody)
}

// checkEntry checks the slots of one query entry or header. isShared says that it holds more than one slot's value.
func (c *compiler) checkEntry(slots []*slot, isShared bool, place string, at document.Position) {
	for _, s := range slots {
		if s.source != argument {
			continue
		}
		s.requiredFilter = c.plan.isWrite && s.required
		if !isShared || s.param.WhenUnfilled != "" {
			continue
		}
		s.isIndispensable = true
		if s.mayBeUnfilled() {
			c.report.Fault(at, "%s is optional and shares a %s with other text, which would be dropped with it; on the parameter, write whenUnfilled: %s "+
				"to keep that text or whenUnfilled: %s to drop it, or make it required", s.name, place, cards.UnfilledEmpty, cards.UnfilledOmit)
		}
	}
}
