package cli

import (
	"github.com/hookcard/hookcard/exec"
	"github.com/hookcard/hookcard/exec/wire"
	"github.com/hookcard/hookcard/mcpserver/access"
)

// redactSecretsOf keeps every client's credentials, old and new, out of every reply.
func redactSecretsOf(gate *access.Gate, runner *exec.Runner) {
	gate.JudgeVariablesBy(runner.JudgeVariable)
	add := func() { addSecrets(runner, gate.Secrets()) }
	gate.OnReload(add)
	add()
}

// redactVariables keeps the credentials that --var gives out of every reply, also of the cards that do not use them.
func redactVariables(runner *exec.Runner, variables map[string]string) {
	add := func() {
		for name, value := range variables {
			addSecrets(runner, runner.JudgeVariable(name).Secrets(value))
		}
	}
	onReload(runner, add)
	add()
}

func addSecrets(runner *exec.Runner, texts []string) {
	secrets := make([]wire.Secret, len(texts))
	for i, text := range texts {
		secrets[i] = wire.Secret(text)
	}
	runner.AddSecrets(secrets...)
}
