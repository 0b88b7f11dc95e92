package cli

import (
	"fmt"
	"os"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/config"
)

// applyEnvironment fills in the settings that no flag gave.
func applyEnvironment(parsed *kong.Context, process *config.Process) error {
	unflagged := func() map[string]string {
		environment := config.Environment()
		for _, step := range parsed.Path {
			if step.Flag != nil {
				delete(environment, step.Flag.Tag.Get(config.VariableTag))
			}
		}
		return environment
	}
	if err := config.Fill(process, unflagged()); err != nil {
		return usageError{err}
	}
	envFile, err := readEnvFile(process.EnvFile)
	if err != nil {
		return err
	}
	if err := addVariables(process.EnvFile, envFile); err != nil {
		return err
	}
	environment := unflagged()
	for _, settings := range []any{process, parsed.Selected().Target.Addr().Interface()} {
		if err := config.Fill(settings, environment); err != nil {
			return usageError{err}
		}
	}
	for _, flag := range parsed.Flags() {
		if flag.Enum != "" && !flag.EnumMap()[flag.Target.String()] {
			return usagef("%s cannot be %q; write one of %s", flag.Tag.Get(config.VariableTag), flag.Target, strings.Trim(flag.Enum, ","))
		}
	}
	return checkSettingNames(parsed, *process, envFile)
}

// addVariables adds an env file's variables to the process's environment, where libraries look too. What is already set wins.
func addVariables(path string, variables map[string]string) error {
	for name, value := range variables {
		if os.Getenv(name) == "" {
			if err := os.Setenv(name, value); err != nil {
				return fmt.Errorf("%s: %s: %w", path, name, err)
			}
		}
	}
	return nil
}

// readEnvFile returns the variables of the file, or none when there is no file.
func readEnvFile(path string) (map[string]string, error) {
	if path == "" {
		return nil, nil
	}
	data, err := cards.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the env file %s: %w", path, err)
	}
	text, err := document.UTF8(path, data)
	if err != nil {
		return nil, err
	}
	return config.ParseEnvFile(path, string(text))
}

func helpWithVariable(value *kong.Value) string {
	if variable := value.Tag.Get(config.VariableTag); variable != "" {
		return value.Help + " ($" + variable + ")"
	}
	return value.Help
}
