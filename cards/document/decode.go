package document

import (
	"cmp"
	"reflect"
	"strconv"
)

// Decode fills a struct from a mapping, as its tags say (see [Field]), and reports every fault.
// A null leaves its field unset. The keys id, $schema and x-… are ignored.
func Decode[T any](n *Node, into *T, report *Report) {
	d := decoder{report: report}
	d.value(n, reflect.ValueOf(into).Elem(), &Field{Key: cmp.Or(n.Key, "the document")})
}

type decoder struct {
	report *Report
	open   []*structInfo // the structs being filled, outermost first
	faults int           // those that count against the struct being filled
}

func (d *decoder) fault(n *Node, format string, args ...any) {
	d.faults++
	d.report.Fault(n.At, format, args...)
}

// expect reports a node that is not of the wanted shape.
func (d *decoder) expect(ok bool, n *Node, f *Field, fix string) bool {
	if ok {
		return true
	}
	if n.Kind == Unquoted {
		d.unquoted(n)
		return false
	}
	shape := map[Kind]string{List: "a list", Map: "a mapping", Null: "empty"}[n.Kind]
	d.fault(n, "%s cannot be %s; %s", f.Key, cmp.Or(shape, "a single value"), fix)
	return false
}

func (d *decoder) unquoted(n *Node) {
	d.fault(n, "YAML reads an unquoted {{…}} as a mapping; %s", unquotedFix)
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
	info := infoOf(v.Type())
	before := d.faults
	if on, isSwitch := ParseBool(n.Text); info.off != nil && isSwitch && !on {
		v.FieldByIndex(info.off).SetBool(true)
	} else if d.expect(n.Kind == Map, n, f, "write its fields as key: value") {
		d.open = append(d.open, info)
		d.members(n, v, info)
		d.open = d.open[:len(d.open)-1]
	}
	if info.origin != nil {
		origin, _ := reflect.TypeAssert[*Origin](v.FieldByIndex(info.origin).Addr())
		*origin = Origin{Node: n, Faulty: d.faults > before}
	}
}

func (d *decoder) members(n *Node, v reflect.Value, info *structInfo) {
	given := make([]*Node, len(info.fields))
	for _, member := range n.Children {
		i, known := info.find(member.Key)
		if !known {
			// The field that was probably meant is filled, in silence, so that one typo gives one fault.
			if meant := d.unknown(member, info); meant != "" && n.Field(meant) == nil {
				field := &info.fields[info.byKey[meant]]
				silent := decoder{report: new(Report)}
				silent.value(member, v.FieldByIndex(field.Index), field)
			}
			continue
		}
		switch field := &info.fields[i]; {
		case given[i] != nil:
			d.twice(member, given[i])
		case member.Kind == Null && member.Text == "" && (field.Secret || field.Type == reflect.TypeFor[*bool]()):
			d.fault(member, "%s has no value; give it one (in quotes if it starts with #), or remove the key", field.Key)
		case !isUnset(member, field):
			d.value(member, v.FieldByIndex(field.Index), field)
		}
		given[i] = member
	}
}

// isUnset is true of null, and of the "" that form builders save for a field left blank.
func isUnset(n *Node, f *Field) bool {
	return n.Kind == Null || n.Kind == String && n.Text == "" && f.Type != reflect.TypeFor[*Node]()
}

func (d *decoder) twice(again, first *Node) {
	d.fault(again, "key %q is given twice; remove this one or the one on line %d", again.Key, first.At.Line)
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
