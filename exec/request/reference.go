package request

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/cards/template"
	"github.com/hookcard/hookcard/exec/wire"
)

// reference resolves a ${…}. One without a value lets the card load, and fails each call.
func (c *compiler) reference(part template.Part, at document.Position) piece {
	resolved, problem := c.lookUp(part)
	if problem == "" {
		if part.Kind == template.File || cards.IsCredentialName(part.Text) {
			c.plan.secrets = appendSecrets(c.plan.secrets, resolved)
		}
		return piece{text: resolved, masked: true, origin: spell(part)}
	}
	c.unresolved(problem, at)
	return piece{text: wire.Mask, masked: true, unresolved: true}
}

func (c *compiler) unresolved(problem string, at document.Position) {
	if !c.env.Offline {
		c.report.Warn(at, "%s", problem)
	}
	if !slices.Contains(c.plan.unresolved, problem) {
		c.plan.unresolved = append(c.plan.unresolved, problem)
	}
}

func (c *compiler) lookUp(part template.Part) (resolved, problem string) {
	if part.Kind == template.Env {
		resolved, problem = c.env.Getenv(part.Text), "is not set; set it in the environment or with --env-file"
	} else if data, err := c.readText(part.Text); err != nil {
		problem = fmt.Sprintf("cannot be read (%v); check the path, which is relative to the card", err)
	} else {
		resolved, problem = strings.TrimRight(string(data), "\r\n"), "is empty; put the value in that file"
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
