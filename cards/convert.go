package cards

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/hookcard/hookcard/cards/document"
)

// maxIntegerDigits keeps 1e999999999 from being written out.
const maxIntegerDigits = 400

// Convert returns a valid JSON value in a parameter's type, when that loses nothing. Digits stay as they are.
func Convert(kind string, value gjson.Result) (gjson.Result, bool) {
	switch kind {
	case TypeAny:
		return value, true
	case TypeString, TypeFile:
		if kind == TypeString && (value.Type == gjson.Number || value.IsBool()) {
			return StringValue(value.Raw), true
		}
		return value, value.Type == gjson.String
	}
	if value.Type == gjson.String {
		text := strings.TrimSpace(value.Str)
		if kind == TypeBoolean {
			text = strings.ToLower(text)
		}
		if !jsontext.Value(text).IsValid() {
			return value, false
		}
		value = gjson.Parse(text)
	}
	switch kind {
	case TypeNumber:
		return value, value.Type == gjson.Number
	case TypeInteger:
		return integer(value)
	case TypeBoolean:
		return value, value.IsBool()
	case TypeArray:
		return value, value.IsArray()
	default:
		return value, value.IsObject()
	}
}

// ConvertNode is Convert for a value in a card, where a string may be written without quotes.
func ConvertNode(kind string, n *document.Node) (gjson.Result, bool) {
	if kind == TypeString && n.IsScalar() {
		return StringValue(n.Text), true
	}
	return Convert(kind, gjson.ParseBytes(n.AppendJSON(nil)))
}

// StringValue returns text as a JSON string.
func StringValue(text string) gjson.Result {
	return gjson.Result{Type: gjson.String, Str: text, Raw: string(document.AppendQuoted(nil, text))}
}

func integer(value gjson.Result) (gjson.Result, bool) {
	if value.Type != gjson.Number || !strings.ContainsAny(value.Raw, ".eE") {
		return value, value.Type == gjson.Number
	}
	digits, exponent := decimal(value.Raw)
	if exponent < 0 || exponent > maxIntegerDigits {
		return value, false
	}
	value.Raw = digits + strings.Repeat("0", exponent)
	return value, true
}

// decimal returns a JSON number as digits × 10^exponent, in the one form that equal numbers share.
func decimal(number string) (digits string, exponent int) {
	mantissa, power, _ := strings.Cut(strings.ToLower(number), "e")
	mantissa, negative := strings.CutPrefix(mantissa, "-")
	whole, fraction, _ := strings.Cut(mantissa, ".")
	written := strings.TrimLeft(whole+fraction, "0")
	digits = strings.TrimRight(written, "0")
	if digits == "" {
		return "0", 0
	}
	shift, _ := strconv.ParseInt(power, 10, 30) // 0 when there is none, and huge when out of range
	exponent = int(shift) - len(fraction) + len(written) - len(digits)
	if negative {
		digits = "-" + digits
	}
	return digits, exponent
}

// Matches reports whether a value is the one that a card writes. The card may put a number in quotes or a string out of them.
func Matches(written *document.Node, value gjson.Result) bool {
	kind := TypeAny
	switch {
	case value.Type == gjson.String:
		return written.IsScalar() && written.Text == value.Str
	case value.Type == gjson.Number:
		kind = TypeNumber
	case value.IsBool():
		kind = TypeBoolean
	}
	want, ok := ConvertNode(kind, written)
	return ok && Equal(want, value)
}

// Equal reports whether two JSON values are the same, whatever their key order and the spelling of their numbers.
func Equal(a, b gjson.Result) bool {
	switch {
	case a.Type != b.Type || a.Exists() != b.Exists() || a.IsArray() != b.IsArray():
		return false
	case a.Type == gjson.Number:
		digitsA, exponentA := decimal(a.Raw)
		digitsB, exponentB := decimal(b.Raw)
		return digitsA == digitsB && exponentA == exponentB
	case a.IsArray():
		return slices.EqualFunc(a.Array(), b.Array(), Equal)
	case a.IsObject():
		return maps.EqualFunc(a.Map(), b.Map(), Equal)
	}
	return a.Str == b.Str
}
