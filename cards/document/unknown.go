package document

import (
	"reflect"
	"slices"
	"strings"
)

// unknown reports a key, and returns the one that was probably meant, or "".
func (d *decoder) unknown(member *Node, info *structInfo) (meant string) {
	key := member.Key
	if key == "id" || key == "$schema" || strings.HasPrefix(key, "x-") {
		return ""
	}
	if name, _, found := strings.Cut(key, ":"); found { // what follows may be a credential
		d.fault(member, "%q runs into its value; put a space after the colon", name+":")
		return ""
	}
	meant = info.suggest(key)
	isSynonym := meant != "" && slices.Contains(info.fields[info.byKey[meant]].Like, Fold(key))
	inner := info.innerField(key)
	outer := d.outerSibling(key)
	switch {
	case inner != "" && !isSynonym:
		d.fault(member, "%q stands outside %s; indent it under %[2]q", key, inner)
		return ""
	case outer != "" && !isSynonym:
		d.fault(member, "%q does not belong here; move it out, beside %q", key, outer)
		return ""
	case meant != "":
		d.fault(member, "unknown key %q; did you mean %q?", key, meant)
	case member.Kind == Null: // it may be the rest of a password
		d.fault(member, "an unknown key without a value; if it is the rest of a text with a comma in it, put that text in quotes")
	default:
		d.fault(member, "unknown key %q; the nearest known ones are %s", key, strings.Join(nearestFew(key, info.keys()), ", "))
	}
	return meant
}

// innerField returns the field whose struct has this key, or "". The key was then not indented enough.
func (s *structInfo) innerField(key string) string {
	for _, field := range s.fields {
		if field.Type.Kind() != reflect.Struct {
			continue
		}
		if _, belongs := infoOf(field.Type).find(key); belongs {
			return field.Key
		}
	}
	return ""
}

// outerSibling finds the nearest enclosing struct that has this key, which was then indented too far.
// It returns another key of that struct, to show where it belongs, or "".
func (d *decoder) outerSibling(key string) string {
	for _, info := range slices.Backward(d.open) {
		if i, belongs := info.find(key); belongs {
			if i == 0 {
				return info.fields[len(info.fields)-1].Key
			}
			return info.fields[0].Key
		}
	}
	return ""
}

func nearestFew(word string, known []string) []string {
	return Nearest(word, known)[:min(len(known), 5)]
}
