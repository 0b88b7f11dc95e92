package access

import (
	"github.com/hookcard/hookcard/cards/credential"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/cards/template"
)

func (r *clientsReader) readVariables(entry *clientEntry, added *client) {
	r.refuseLists(entry.Node.Field("variables"), "write it as text, in quotes")
	added.Caller.Variables = map[string]string{}
	added.identity = map[string]string{}
	for _, pair := range entry.Variables {
		if !template.IsName(pair.Key) {
			r.report.Fault(pair.At, "%q cannot name a variable; use up to 64 letters, digits, _ . and -", pair.Key)
			continue
		}
		r.next.variables = append(r.next.variables, pair.Key)
		added.Caller.Variables[pair.Key], added.identity[pair.Key] = r.expand(pair)
	}
}

// expand returns a variable's value, and what stands for it in Caller.ID.
//
// A secret counts by where it is read from, so that rotating it keeps the caller's sessions and results.
// All else counts by its value: a client that is moved to another tenant must not read the old one's results.
// A value that cannot be had is empty, so that no weaker source fills the variable.
func (r *clientsReader) expand(variable document.Pair) (value, identity string) {
	parts, err := template.Parse(template.EscapePlaceholders(variable.Value))
	if err != nil {
		r.report.Fault(variable.At, "%v", err)
	}
	verdict := r.judge(variable.Key)
	complete := true
	for _, part := range parts {
		text, err := r.textOf(part)
		if err != nil {
			r.report.Warn(variable.At, "calls that need %s will fail, as %v", variable.Key, err)
			complete = false
		}
		value += text
		if part.Kind != template.Literal && max(verdict, verdictOn(part)).Holds(text) {
			r.next.secrets = append(r.next.secrets, credential.Parts(text)...)
			identity += "\x00" + part.Text + "\x00"
		} else {
			identity += text
		}
	}
	if !complete {
		return "", identity
	}
	r.next.secrets = append(r.next.secrets, verdict.Secrets(value)...)
	return value, identity
}

func (r *clientsReader) textOf(part template.Part) (string, error) {
	if part.Kind == template.Literal {
		return part.Text, nil
	}
	text, err := r.resolve(part)
	if err != nil && part.HasDefault {
		return part.Default, nil
	}
	return text, err
}

// verdictOn judges a reference by its own name.
func verdictOn(reference template.Part) credential.Verdict {
	if reference.Kind == template.File {
		return credential.OfFile(reference.Text)
	}
	return credential.OfName(reference.Text)
}
