// Package template parses the text of a card into literals, {{placeholders}} and ${references}.
// It knows no escaping: that depends on where the text stands.
package template

import (
	"errors"
	"strings"
)

// Kind is what a Part stands for.
type Kind uint8

// The kinds of part.
const (
	Literal     Kind = iota
	Placeholder      // {{name}}: a parameter or a variable
	Env              // ${NAME} or ${NAME:-default}
	File             // ${file:PATH}
)

// Part is one piece of a text.
type Part struct {
	Kind       Kind
	Text       string // the literal, the name or the path
	Default    string
	HasDefault bool
}

const (
	literalBraces = "{{'{{'}}"
	literalDollar = "$${"
)

// The errors quote nothing, since the text may be a password that happens to hold "${".
var (
	errPlaceholder = errors.New("{{ opens no placeholder; write {{name}} with letters, digits, _ . and -, or " + literalBraces + " for the two braces")
	errReference   = errors.New("${ opens no reference; write ${NAME}, ${NAME:-default} or ${file:PATH}, or " + literalDollar + " for the two characters")
)

// Escape returns a template whose only part is this text.
func Escape(text string) string {
	if !strings.Contains(text, "{") {
		return text
	}
	return strings.NewReplacer("${{", "$"+literalBraces, "{{", literalBraces, "${", literalDollar).Replace(text)
}

// EscapePlaceholders is Escape for text whose ${references} are to stay references.
func EscapePlaceholders(text string) string { return strings.ReplaceAll(text, "{{", literalBraces) }

// Parse splits text into parts. No two literals are neighbours, and none is empty.
func Parse(text string) ([]Part, error) {
	parts, _, err := parse(text)
	return parts, err
}

// parse also returns the text from the error on.
func parse(text string) (parts []Part, rest string, err error) {
	var literal []string
	endLiteral := func() {
		if len(literal) > 0 {
			parts = append(parts, Part{Text: strings.Join(literal, "")})
			literal = literal[:0]
		}
	}
	for text != "" {
		part, length, err := next(text)
		if err != nil {
			return nil, text, err
		}
		text = text[length:]
		if part.Kind == Literal {
			literal = append(literal, part.Text)
			continue
		}
		endLiteral()
		parts = append(parts, part)
	}
	endLiteral()
	return parts, "", nil
}

// next reads one part, or a piece of a literal, from the start of text.
func next(text string) (part Part, length int, err error) {
	opens := func(prefix string) bool { return strings.HasPrefix(text, prefix) }
	switch {
	case opens(literalBraces):
		return Part{Text: "{{"}, len(literalBraces), nil
	case opens(literalDollar) && !opens("$${{"):
		return Part{Text: "${"}, len(literalDollar), nil
	case opens("${") && !opens("${{"): // "${{price}}" is a dollar sign and a placeholder
		return reference(text)
	case opens("{{") && !opens("{{{"):
		return placeholder(text)
	}
	length = 1 + strings.IndexAny(text[1:], "${")
	if length == 0 {
		length = len(text)
	}
	return Part{Text: text[:length]}, length, nil
}

// cutInside returns the text before the first brace, and whether the closing stands there.
func cutInside(text, closing string) (inside string, closed bool) {
	end := strings.IndexAny(text, "{}")
	if end < 0 {
		return "", false
	}
	return text[:end], strings.HasPrefix(text[end:], closing)
}

func placeholder(text string) (Part, int, error) {
	inside, closed := cutInside(text[2:], "}}")
	if name := strings.TrimSpace(inside); closed && IsName(name) {
		return Part{Kind: Placeholder, Text: name}, len(inside) + 4, nil
	}
	return Part{}, 0, errPlaceholder
}

func reference(text string) (Part, int, error) {
	inside, closed := cutInside(text[2:], "}")
	part := Part{Kind: Env}
	part.Text, part.Default, part.HasDefault = strings.Cut(inside, ":-")
	if path, isFile := strings.CutPrefix(part.Text, "file:"); isFile {
		part.Kind = File
		part.Text = path
	}
	part.Text = strings.TrimSpace(part.Text)
	if !closed || part.Text == "" || part.Kind == Env && !hasNameCharacters(part.Text) {
		return Part{}, 0, errReference
	}
	return part, len(inside) + 3, nil
}

// IsName reports whether text can name a parameter or a variable.
func IsName(text string) bool { return text != "" && len(text) <= 64 && hasNameCharacters(text) }

func hasNameCharacters(text string) bool { return strings.TrimLeftFunc(text, isNameCharacter) == "" }

func isNameCharacter(r rune) bool {
	isAlphanumeric := 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
	return isAlphanumeric || r == '_' || r == '.' || r == '-'
}
