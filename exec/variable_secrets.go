package exec

import (
	"github.com/hookcard/hookcard/cards/credential"
	"github.com/hookcard/hookcard/exec/wire"
)

// JudgeVariable says whether a variable holds a credential, by its name and by where the cards send it.
func (r *Runner) JudgeVariable(name string) credential.Verdict {
	return r.catalog.Load().judgeVariable(name)
}

func (c *catalog) judgeVariable(name string) credential.Verdict {
	verdict := credential.OfName(name)
	for _, tool := range c.routes {
		if tool.request != nil {
			verdict = max(verdict, tool.request.JudgeVariable(name))
		}
	}
	return verdict
}

// secretsAmong returns the credentials in these variables, to be kept also out of the replies of cards that do not use them.
func (c *catalog) secretsAmong(variables map[string]string) (secrets []wire.Secret) {
	for name, value := range variables {
		for _, secret := range c.judgeVariable(name).Secrets(value) {
			secrets = append(secrets, wire.Secret(secret))
		}
	}
	return secrets
}
