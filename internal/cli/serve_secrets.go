package cli

import (
	"github.com/hookcard/hookcard/exec"
	"github.com/hookcard/hookcard/exec/wire"
	"github.com/hookcard/hookcard/mcpserver/access"
)

// redactSecretsOf keeps every client's credentials, old and new, out of every reply.
func redactSecretsOf(gate *access.Gate, runner *exec.Runner) {
	gate.JudgeVariablesBy(runner.JudgeVariable)
	add := func() {
		var secrets []wire.Secret
		for _, secret := range gate.Secrets() {
			secrets = append(secrets, wire.Secret(secret))
		}
		runner.AddSecrets(secrets...)
	}
	gate.OnReload(add)
	add()
}
