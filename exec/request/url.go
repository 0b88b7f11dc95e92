package request

import (
	"bytes"
	"net/url"

	"github.com/hookcard/hookcard/exec/wire"
)

var (
	inQuery    = place{escape: escapeComponent, inURL: true}
	inSegment  = place{escape: escapeComponent, inURL: true}
	inSegments = place{escape: escapeSegments, inURL: true}
)

func (t *target) render(r *rendering, u *url.URL) {
	u.Scheme = t.scheme
	u.Host = t.host
	if r.masked && t.hostMasked {
		u.Host = wire.Mask
	}
	rendered := t.appendPath(make([]byte, 0, 128), r)
	pathEnd := len(rendered)
	whole := string(r.appendEntries(rendered, t.query, inQuery, "&"))
	u.RawPath = whole[:pathEnd]
	u.RawQuery = whole[pathEnd:]
	u.Path, _ = url.PathUnescape(u.RawPath) // every escape in it is valid
}

func (t *target) appendPath(dst []byte, r *rendering) []byte {
	type span struct {
		slot       *slot
		start, end int
	}
	spans := make([]span, 0, 4)
	for i := range t.path {
		p := &t.path[i]
		start := len(dst)
		at := inSegment
		if p.slot != nil && p.slot.param.KeepSlashes {
			at = inSegments
		}
		dst = r.appendPiece(dst, p, at)
		if p.slot != nil {
			spans = append(spans, span{p.slot, start, len(dst)})
		}
	}
	for _, s := range spans {
		if len(bytes.Trim(dst[s.start:s.end], "/")) == 0 {
			r.problems.add(s.slot, "cannot be empty, as it is part of the path")
			continue
		}
		// The segments that the value has a part in.
		start := bytes.LastIndexByte(dst[:s.start], '/') + 1
		tail, _, _ := bytes.Cut(dst[s.end:], []byte("/"))
		for segment := range bytes.SplitSeq(dst[start:s.end+len(tail)], []byte("/")) {
			if isDotSegment(string(segment)) {
				r.problems.add(s.slot, `cannot make a path segment "." or ".."`)
			}
		}
	}
	return dst
}
