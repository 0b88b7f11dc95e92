package document

import (
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
)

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
	if i := slices.IndexFunc(f.Enum, func(value string) bool { return Fold(value) == Fold(text) }); i >= 0 {
		return f.Enum[i]
	}
	if word, _, more := strings.Cut(text, " "); more { // the rest may be a credential, as in "Bearer abc"
		text = word + " …"
	}
	d.fault(n, "%s cannot be %q; write one of %s", f.Key, text, strings.Join(f.Enum, ", "))
	return Nearest(text, f.Enum)[0]
}
