package request

import (
	"fmt"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/hookcard/hookcard/cards/credential"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/cards/template"
	"github.com/hookcard/hookcard/exec/wire"
)

// reference resolves a ${…}. One without a value lets the card load, and fails each call.
func (c *compiler) reference(part template.Part, at document.Position) piece {
	resolved, problem := c.lookUp(part)
	if problem != "" {
		c.unresolved(problem, at)
		return piece{text: wire.Mask, masked: true, unresolved: true}
	}
	verdict := c.referenceVerdict(part)
	isCredential := verdict.Holds(resolved)
	if isCredential {
		c.plan.secrets = appendSecrets(c.plan.secrets, resolved)
	} else if verdict == credential.Maybe && part.Kind == template.Env && uuid.Validate(resolved) == nil {
		c.plan.doubts = append(c.plan.doubts, doubtfulKey{variable: part.Text, value: wire.Secret(resolved), at: at})
	}
	return piece{text: resolved, masked: true, secret: c.collectShapes(resolved) || isCredential, origin: spell(part)}
}

// doubtfulKey is a UUID in a variable such as MAPS_KEY, which may be a credential or an id.
type doubtfulKey struct {
	variable string
	value    wire.Secret
	at       document.Position
}

// warnOfDoubts asks the author about each doubtful key that its place has not shown to be a credential.
func (c *compiler) warnOfDoubts() {
	for _, doubt := range c.plan.doubts {
		if !slices.Contains(c.plan.secrets, doubt.value) {
			c.report.Warn(doubt.at, "${%s} is a UUID, so it is taken for data and is not redacted; end its name in _API_KEY if it is a secret, or in _ID if not", doubt.variable)
		}
	}
}

// referenceVerdict judges a reference by its name.
func (c *compiler) referenceVerdict(part template.Part) credential.Verdict {
	if part.Kind == template.Env {
		return c.ofName(part.Text)
	}
	return credential.OfFile(part.Text)
}

func (c *compiler) unresolved(problem string, at document.Position) {
	if !c.env.Offline {
		c.report.Warn(at, "%s", problem)
	}
	c.plan.unresolved = appendOnce(c.plan.unresolved, problem)
}

func (c *compiler) lookUp(part template.Part) (resolved, problem string) {
	if part.Kind == template.Env {
		resolved = c.env.Getenv(part.Text)
		problem = "is not set; set it in the environment or with --env-file, and restart, since the env file is read only at start-up"
	} else if data, err := c.readText(part.Text); err != nil {
		problem = fmt.Sprintf("cannot be read (%v); check the path, which is relative to the card", err)
	} else {
		resolved = strings.TrimRight(string(data), "\r\n")
		problem = "is empty; put the value in that file"
	}
	switch {
	case resolved != "":
		return resolved, ""
	case part.HasDefault:
		return part.Default, ""
	}
	return "", spell(part) + " " + problem
}

func (c *compiler) readText(path string) ([]byte, error) {
	data, err := c.env.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return document.UTF8(path, data)
}

func spell(part template.Part) string {
	if part.Kind == template.File {
		return "${file:" + part.Text + "}"
	}
	return "${" + part.Text + "}"
}
