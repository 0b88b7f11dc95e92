package document

import (
	"cmp"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Decode fills a struct from a mapping, as its tags say (see [Field]), and reports every fault.
// A null leaves its field unset. The keys id, $schema and x-… are ignored.
func Decode[T any](n *Node, into *T, report *Report) {
	d := decoder{report: report}
	d.value(n, reflect.ValueOf(into).Elem(), &Field{Key: cmp.Or(n.Key, "the document")})
}

type decoder struct {
	report *Report
	faults int // those that count against the struct being filled
}

func (d *decoder) fault(n *Node, format string, args ...any) {
	d.faults++
	d.report.Fault(n.At, format, args...)
}

// expect reports a node that is not of the wanted shape.
func (d *decoder) expect(ok bool, n *Node, f *Field, cure string) bool {
	switch {
	case ok:
	case n.Kind == Unquoted:
		d.unquoted(n)
	default:
		shape := map[Kind]string{List: "a list", Map: "a mapping", Null: "empty"}[n.Kind]
		d.fault(n, "%s cannot be %s; %s", f.Key, cmp.Or(shape, "a single value"), cure)
	}
	return ok
}

func (d *decoder) unquoted(n *Node) {
	d.fault(n, "YAML reads an unquoted {{…}} as a mapping; %s", unquotedCure)
}

func (d *decoder) value(n *Node, v reflect.Value, f *Field) {
	switch target := v.Addr().Interface().(type) {
	case **Node:
		d.checkFree(n)
		*target = n
	case *Pairs:
		d.pairs(n, target, f)
	default:
		switch v.Kind() {
		case reflect.Pointer:
			v.Set(reflect.New(v.Type().Elem()))
			d.value(n, v.Elem(), f)
		case reflect.Struct:
			d.structure(n, v, f)
		case reflect.Slice:
			d.list(n, v, f)
		default:
			if d.expect(n.IsScalar(), n, f, "write one value, in quotes if it starts with [ or {") {
				d.scalar(n, v, f)
			}
		}
	}
}

func (d *decoder) structure(n *Node, v reflect.Value, f *Field) {
	info, before := infoOf(v.Type()), d.faults
	if d.expect(n.Kind == Map, n, f, "write its fields as key: value") {
		given := make([]*Node, len(info.fields))
		for _, member := range n.Children {
			i, known := info.find(member.Key)
			if !known {
				if i, known = d.unknown(member, n, info); !known {
					continue
				}
			}
			field := &info.fields[i]
			if given[i] != nil {
				d.twice(member, given[i])
			} else if given[i] = member; !isUnset(member, field) {
				d.value(member, v.FieldByIndex(field.Index), field)
			}
		}
	}
	if info.origin != nil {
		origin, _ := reflect.TypeAssert[*Origin](v.FieldByIndex(info.origin).Addr())
		*origin = Origin{Node: n, Faulty: d.faults > before}
	}
}

// isUnset is true of null, and of the "" that form builders save for a field left blank.
func isUnset(n *Node, f *Field) bool {
	return n.Kind == Null || n.Kind == String && n.Text == "" && f.Type != reflect.TypeFor[*Node]()
}

func (d *decoder) twice(again, first *Node) {
	d.fault(again, "key %q is given twice; remove this one or the one on line %d", again.Key, first.At.Line)
}

// unknown reports a key and returns the field that was probably meant, so that one slip gives one fault.
func (d *decoder) unknown(member, parent *Node, info *structInfo) (int, bool) {
	key := member.Key
	if key == "id" || key == "$schema" || strings.HasPrefix(key, "x-") {
		return 0, false
	}
	if name, _, found := strings.Cut(key, ":"); found { // what follows may be a credential
		d.fault(member, "%q runs into its value; put a space after the colon", name+":")
		return 0, false
	}
	for _, field := range info.fields {
		if field.Type.Kind() != reflect.Struct {
			continue
		}
		if _, belongs := infoOf(field.Type).find(key); belongs {
			d.fault(member, "%q stands outside %s; indent it under %[2]q", key, field.Key)
			return 0, false
		}
	}
	meant := Suggest(key, info.keys())
	switch {
	case member.Kind == Null && meant == "":
		d.fault(member, "unknown key %q; if it is the rest of a text with a comma in it, put that text in quotes", key)
	case meant == "":
		d.fault(member, "unknown key %q; the nearest known ones are %s", key, strings.Join(nearestFew(key, info.keys()), ", "))
	default:
		d.fault(member, "unknown key %q; did you mean %q?", key, meant)
	}
	return info.byKey[meant], meant != "" && parent.Field(meant) == nil
}

func nearestFew(word string, known []string) []string {
	return Nearest(word, known)[:min(len(known), 5)]
}

func (d *decoder) list(n *Node, v reflect.Value, f *Field) {
	items := n.Children
	if kind := v.Type().Elem().Kind(); n.IsScalar() && (kind == reflect.String || kind == reflect.Int) {
		items = []*Node{n}
	} else if !d.expect(n.Kind == List, n, f, `write a list: [a, b], or each item after "- "`) {
		return
	}
	v.Set(reflect.MakeSlice(v.Type(), len(items), len(items)))
	item := *f
	item.Key = "an item of " + f.Key
	for i, child := range items {
		before := d.faults
		d.value(child, v.Index(i), &item)
		if f.Isolate {
			d.faults = before
		}
	}
}

func (d *decoder) pairs(n *Node, into *Pairs, f *Field) {
	if !d.expect(n.Kind == Map, n, f, "write name: value for each entry") {
		return
	}
	d.checkKeys(n)
	for _, member := range n.Children {
		values := []*Node{member}
		if member.Kind == List {
			values = member.Children
		}
		for _, value := range values {
			if d.expect(value.IsScalar(), value, &Field{Key: strconv.Quote(member.Key)}, "write its value as text, in quotes") {
				*into = append(*into, Pair{Key: member.Key, Value: value.Text, At: member.At})
			}
		}
	}
}

// checkFree finds what can be wrong in a value of any shape.
func (d *decoder) checkFree(n *Node) {
	if n.Kind == Unquoted {
		d.unquoted(n)
	}
	d.checkKeys(n)
	for _, child := range n.Children {
		d.checkFree(child)
	}
}

func (d *decoder) checkKeys(n *Node) {
	if n.Kind != Map || len(n.Children) < 2 {
		return
	}
	seen := make(map[string]*Node, len(n.Children))
	for _, member := range n.Children {
		if first := seen[member.Key]; first != nil {
			d.twice(member, first)
		}
		seen[member.Key] = member
	}
}

func (d *decoder) scalar(n *Node, v reflect.Value, f *Field) {
	text := strings.TrimSpace(n.Text)
	switch {
	case v.Type() == reflect.TypeFor[Duration]():
		v.SetInt(int64(d.duration(n, text, f)))
	case v.Kind() == reflect.Bool:
		value, ok := ParseBool(text)
		if !ok {
			d.fault(n, "%s is %q; write true or false", f.Key, text)
		}
		v.SetBool(value)
	case v.Kind() == reflect.Int:
		v.SetInt(int64(d.integer(n, text, f)))
	case f.Enum != nil:
		v.SetString(d.enum(n, text, f))
	default:
		v.SetString(n.Text)
	}
}

// ParseBool reads the ways in which people write yes and no.
func ParseBool(text string) (value, ok bool) {
	switch strings.ToLower(text) {
	case "true", "yes", "on", "y", "1":
		return true, true
	case "false", "no", "off", "n", "0":
		return false, true
	}
	return false, false
}

func (d *decoder) integer(n *Node, text string, f *Field) int {
	value, err := strconv.Atoi(strings.TrimSuffix(text, ".0"))
	switch {
	case err != nil:
		d.fault(n, "%s is %q; write a whole number, in digits only", f.Key, text)
	case f.Min != nil && value < *f.Min:
		d.fault(n, "%s is %d; write at least %d", f.Key, value, *f.Min)
	case f.Max != nil && value > *f.Max:
		d.fault(n, "%s is %d, over the limit; write at most %d", f.Key, value, *f.Max)
	}
	return value
}

func (d *decoder) duration(n *Node, text string, f *Field) time.Duration {
	withUnit := strings.ToLower(strings.ReplaceAll(text, " ", ""))
	if _, err := strconv.Atoi(strings.TrimSuffix(text, ".0")); err == nil {
		withUnit += "ms"
	}
	value, err := time.ParseDuration(withUnit)
	if err != nil || value <= 0 {
		d.fault(n, "%s is %q; write whole milliseconds above zero (15000), or a time with its unit (15s)", f.Key, text)
		return time.Second
	}
	return value
}

func (d *decoder) enum(n *Node, text string, f *Field) string {
	if slices.Contains(f.Enum, text) {
		return text
	}
	if i := slices.IndexFunc(f.Enum, func(value string) bool { return fold(value) == fold(text) }); i >= 0 {
		return f.Enum[i]
	}
	d.fault(n, "%s cannot be %q; write one of %s", f.Key, text, strings.Join(f.Enum, ", "))
	return Nearest(text, f.Enum)[0]
}
