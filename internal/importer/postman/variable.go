package postman

import (
	"net/http"
	"slices"
	"strings"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/cards/lazyregexp"
	"github.com/hookcard/hookcard/internal/importer/draft"
	"github.com/hookcard/hookcard/internal/importer/tree"
)

// variablePattern matches {{name}}. One whose name starts with $ is dynamic: Postman makes up its value.
var variablePattern = lazyregexp.New(`\{\{[^{}"\n]+\}\}`)

func nameOf(written string) string { return strings.TrimSpace(strings.Trim(written, "{}")) }

// expand fills the variables that have a value and are no credential. Like Postman, it gives up on those that go round in a circle.
func (c *converter) expand(text string) string {
	const maxRounds, maxGrowth = 19, 8 << 10
	room := maxGrowth
	for range maxRounds {
		before := text
		text = variablePattern().ReplaceAllStringFunc(text, func(written string) string {
			name := nameOf(written)
			value := tree.Text(c.item.variable(name), "value")
			if value == "" || len(value) > room || c.isCredential(name) {
				return written
			}
			room -= len(value)
			return value
		})
		if text == before {
			break
		}
	}
	return text
}

// sampleOf returns a value with its variables filled, or "" if one has no value.
func (c *converter) sampleOf(text string) string {
	sample := c.expand(text)
	if variablePattern().MatchString(sample) {
		return ""
	}
	return sample
}

func (c *converter) isCredential(name string) bool {
	variable := c.item.variable(name)
	return c.credentials[name] || strings.HasPrefix(name, "vault:") || tree.Text(variable, "type") == "secret" ||
		draft.IsCredentialField(name, tree.Text(variable, "value"))
}

// holdsCredential reports whether a credential is seen in text, or in the value of a variable in it.
func (c *converter) holdsCredential(text string) bool {
	text = c.expand(text)
	isCredential := func(written string) bool { return c.isCredential(nameOf(written)) }
	return draft.RedactNamed(text) != text || slices.ContainsFunc(variablePattern().FindAllString(text, -1), isCredential)
}

// precedingName matches the name just before a value within text: in a URL, in JSON, in GraphQL or in XML.
var precedingName = lazyregexp.New(`([\w.-]+)(?:\\?"?\s*[:=]\s*\\?["']?|>)$`)

// markVariables returns text with a mark for each variable. A credential comes from the environment, and any other is a parameter.
func (c *converter) markVariables(text string, isCredential bool) string {
	const longestName = 100
	var marked strings.Builder
	done := 0
	for _, at := range variablePattern().FindAllStringIndex(text, -1) {
		written := text[at[0]:at[1]]
		label := precedingName().FindStringSubmatch(text[max(done, at[0]-longestName):at[0]])
		marked.WriteString(text[done:at[0]])
		if isCredential || label != nil && draft.IsCredentialField(label[1], "") || c.holdsCredential(written) {
			marked.WriteString(c.credential(nameOf(written)))
		} else {
			marked.WriteString(c.parameter(nameOf(written)))
		}
		done = at[1]
	}
	return marked.String() + text[done:]
}

// markFieldVariables leaves alone a dynamic variable that is the whole of a field, so that the field's own name is the parameter's.
func (c *converter) markFieldVariables(text string, isCredential bool) string {
	if !isCredential && strings.HasPrefix(text, "{{$") && variablePattern().FindString(text) == text {
		return text
	}
	return c.markVariables(text, isCredential)
}

func (c *converter) credential(name string) string {
	c.addCredential(name)
	return c.Own(draft.CredentialSuffix(strings.TrimPrefix(name, "vault:")), name, "the variable "+name+" of the collection")
}

// addCredential records that a variable is a credential, and so is any that it merely stands for.
func (c *converter) addCredential(name string) {
	if c.credentials[name] || strings.HasPrefix(name, "$") {
		return
	}
	c.credentials[name] = true
	value := tree.Text(c.item.variable(name), "value")
	for _, written := range variablePattern().FindAllString(value, -1) {
		if strings.HasSuffix(value, written) && !strings.Contains(value, "/") {
			c.addCredential(nameOf(written))
		}
	}
}

// parameter returns the mark of a variable's parameter. The collection's value is its default in a read.
// In a write it is only an example, since a saved id must not choose what is changed.
func (c *converter) parameter(name string) string {
	if mark := c.marks[name]; mark != "" {
		return mark
	}
	p := cards.Parameter{Key: name, Description: descriptionOf(c.item.variable(name), maxParameterDescription)}
	if strings.HasPrefix(name, "$") { // each use has a value of its own
		p.Description = "Make one up, as Postman does for " + name + "."
		return c.AddVariable(p, "")
	}
	sample := c.sampleOf("{{" + name + "}}")
	if sample != "" && c.Method == http.MethodGet && !strings.ContainsAny(sample, "<{") {
		p.DefaultValue = document.Text(sample)
		sample = ""
	}
	c.marks[name] = c.AddVariable(p, sample)
	return c.marks[name]
}

// markSettings returns the text of a setting that no model may choose, such as a host.
// Each variable takes the collection's value, or else comes from the environment.
func (c *converter) markSettings(text string) string {
	return variablePattern().ReplaceAllStringFunc(c.expand(text), func(written string) string {
		name := nameOf(written)
		if c.isCredential(name) {
			return c.credential(name)
		}
		return c.Own(name, name, "the variable "+name+" of the collection")
	})
}
