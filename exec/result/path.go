package result

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/theory/jsonpath"
	"github.com/theory/jsonpath/spec"

	"github.com/hookcard/hookcard/exec/jq"
	"github.com/hookcard/hookcard/exec/rawjson"
)

// path is an RFC 9535 query. The library parses it and judges filters; the walk is done here, over
// the reply's bytes, because the library's maps would lose the order of keys.
type path struct {
	segments []*spec.Segment
	singular bool
	filters  string // their text, less the strings in it
}

// parsePath's errors read "what is wrong; how to fix it".
func parsePath(text string) (*path, error) {
	parsed, err := jsonpath.Parse(strings.TrimSpace(text))
	if err != nil {
		return nil, fmt.Errorf("%q is not a JSONPath (%s); %s", text, strings.TrimPrefix(err.Error(), "jsonpath: "), suggestPath(text))
	}
	query := parsed.Query()
	p := &path{segments: query.Segments(), singular: query.Singular() != nil}
	for _, segment := range p.segments {
		for _, selector := range segment.Selectors() {
			if filter, ok := selector.(*spec.FilterSelector); ok {
				p.filters += regexp.MustCompile(`"(\\.|[^"\\])*"`).ReplaceAllString(filter.String(), `""`) + "\n"
			}
		}
	}
	// The library tests integers for equality exactly, but orders them as floating point.
	if p.filters != "" && regexp.MustCompile(`[<>]=? -?(\d{17}|9\d{15})|[^.\d](\d{17,}|9\d{15}) [<>]`).MatchString(p.filters) {
		return nil, fmt.Errorf("%q orders by an integer too large for JSONPath to compare exactly; use == or a transform", text)
	}
	return p, nil
}

// suggestPath suggests the path that was probably meant.
func suggestPath(text string) string {
	meant := strings.TrimSpace(text)
	if !strings.HasPrefix(meant, "$") {
		meant = "$." + strings.TrimPrefix(meant, ".")
	}
	meant = strings.NewReplacer("[]", "[*]", ".[", "[").Replace(meant)
	meant = regexp.MustCompile(`\.+[^.\[\]*'"()=<>!&|]+`).ReplaceAllStringFunc(meant, func(step string) string {
		name := strings.TrimLeft(step, ".")
		dots := strings.TrimSuffix(step, name)
		if dots == "." {
			dots = ""
		}
		if isPlainName(strings.TrimSpace(name)) {
			return step
		}
		if _, err := strconv.Atoi(name); err == nil {
			return dots + "[" + name + "]"
		}
		return dots + "['" + name + "']"
	})
	if _, err := jsonpath.Parse(meant); err != nil {
		return "write it like $.order.id, $.items[0].sku or $.items[*].sku"
	}
	return "write " + meant
}

// isPlainName reports whether a name may follow a dot.
func isPlainName(name string) bool {
	for i, c := range name {
		if letter := c == '_' || c >= utf8.RuneSelf || 'a' <= c|0x20 && c|0x20 <= 'z'; !letter && (i == 0 || c < '0' || c > '9') {
			return false
		}
	}
	return name != ""
}

var errTooMuch = errors.New("the path selects too much; make it narrower")

// find returns the value of a singular path, or null, and for any other the list of its matches.
// matched is also true when a filter or wildcard found its list, and nothing in it.
func (p *path) find(json []byte) (value []byte, matched bool, err error) {
	w := walk{root: json, needsRoot: strings.Contains(p.filters, "$"), deadline: time.Now().Add(jq.TimeLimit(len(json)))}
	nodes := [][]byte{json}
	foundList := false
	for depth, segment := range p.segments {
		if selectsItems(segment) {
			foundList = foundList || slices.ContainsFunc(nodes, func(node []byte) bool { return isList(node, depth) })
		}
		w.found = nil
		w.room = 1<<20 + 8*len(json)
		for _, node := range nodes {
			w.segment(segment, node)
		}
		nodes = w.found
		if w.room < 0 {
			return nil, false, errTooMuch
		}
	}
	switch {
	case !p.singular:
		return rawjson.Array(nodes), len(nodes) > 0 || foundList, nil
	case len(nodes) == 0:
		return []byte("null"), false, nil
	}
	return nodes[0], true, nil
}

func selectsItems(segment *spec.Segment) bool {
	return !segment.IsDescendant() && slices.ContainsFunc(segment.Selectors(), func(selector spec.Selector) bool {
		switch selector.(type) {
		case spec.Name, spec.Index:
			return false
		}
		return true
	})
}

// isList is also true of a member that is an object by id, or null, as some APIs write an empty list.
func isList(node []byte, depth int) bool {
	return node[0] == '[' || depth > 0 && (node[0] == '{' || node[0] == 'n')
}

// walk is one evaluation of a path. "$..*..*" multiplies its matches, so size and time are bounded.
type walk struct {
	root        []byte
	needsRoot   bool
	decodedRoot any
	deadline    time.Time
	steps       int

	found [][]byte
	room  int // bytes that may still be found; negative once the walk is given up
}

func (w *walk) add(node []byte) {
	w.room -= len(node)
	if w.room >= 0 {
		w.found = append(w.found, node)
	}
}

func (w *walk) mayGoOn() bool {
	w.steps++
	if (w.needsRoot || w.steps%64 == 0) && time.Now().After(w.deadline) {
		w.room = -1
	}
	return w.room >= 0
}

func (w *walk) segment(segment *spec.Segment, node []byte) {
	if node[0] != '{' && node[0] != '[' || !w.mayGoOn() {
		return
	}
	for _, selector := range segment.Selectors() {
		w.selector(selector, node)
	}
	if segment.IsDescendant() {
		for _, child := range rawjson.Children(node) {
			w.segment(segment, child)
		}
	}
}

func (w *walk) selector(selector spec.Selector, node []byte) {
	switch selector := selector.(type) {
	case spec.Name:
		if value := rawjson.Member(node, string(selector)); value != nil {
			w.add(value)
		}
	case spec.Index:
		all, i := rawjson.Items(node), int(selector)
		if i < 0 {
			i += len(all)
		}
		if 0 <= i && i < len(all) {
			w.add(all[i])
		}
	case spec.SliceSelector:
		all, step := rawjson.Items(node), selector.Step()
		lower, upper := selector.Bounds(len(all))
		for i := lower; step > 0 && i < upper; i += step {
			w.add(all[i])
		}
		for i := upper; step < 0 && i > lower; i += step {
			w.add(all[i])
		}
	case spec.WildcardSelector:
		for _, child := range rawjson.Children(node) {
			w.add(child)
		}
	case *spec.FilterSelector:
		decoder := rawjson.Decoder{Number: filterNumber}
		if w.needsRoot && w.decodedRoot == nil {
			w.decodedRoot = decoder.Decode(w.root)
		}
		for _, child := range rawjson.Children(node) {
			if w.mayGoOn() && selector.Eval(decoder.Decode(child), w.decodedRoot) {
				w.add(child)
			}
		}
	}
}

// filterNumber gives an integer the type of the library's literals, which makes == exact.
func filterNumber(digits string) any {
	if integer, err := strconv.ParseInt(digits, 10, 64); err == nil {
		return integer
	}
	float, _ := strconv.ParseFloat(digits, 64) // out of range is an infinity, which still orders rightly
	return float
}
