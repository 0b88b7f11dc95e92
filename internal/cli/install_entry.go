package cli

import (
	"errors"
	"fmt"
	"maps"
	"os"
	osexec "os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/hookcard/hookcard/cards/credential"
	"github.com/hookcard/hookcard/config"
	"github.com/hookcard/hookcard/internal/install"
)

const (
	egressVariable    = "AGENT_EGRESS_ALLOW"
	stateHomeVariable = "XDG_STATE_HOME"
)

// server says how the client is to start hookcard, so that it runs as it would from this shell.
func (c *installCommand) server(paths, variables []string, parsed *kong.Context, envFile map[string]string) (server install.Server, err error) {
	server = install.Server{
		Name: c.Name, Force: c.Force, Env: map[string]string{},
		Pass: slices.DeleteFunc(variables, func(name string) bool { return envFile[name] != "" }),
	}
	server.Command, err = lastingExecutable()
	if err != nil {
		return server, err
	}
	server.Args, err = serveArguments(paths, parsed, envFile)
	if err != nil {
		return server, err
	}
	if c.EgressAllow != "" && c.EgressAllow != envFile[egressVariable] {
		server.Env[egressVariable] = c.EgressAllow
	}
	if base := os.Getenv(stateHomeVariable); c.StateDir == "" && filepath.IsAbs(base) && base != envFile[stateHomeVariable] {
		server.Env[stateHomeVariable] = base
	}
	// Dropping either would strand the saved tokens, or record what the person chose not to.
	for _, name := range []string{"state-dir", "history"} {
		if !isChosen(parsed, name) {
			server.KeepFlags = append(server.KeepFlags, "--"+name)
		}
	}
	return server, nil
}

// isChosen reports whether a setting was given, by its flag or by its variable.
func isChosen(parsed *kong.Context, name string) bool {
	return slices.ContainsFunc(parsed.Flags(), func(flag *kong.Flag) bool {
		return flag.Name == name && (isOnCommandLine(parsed, flag) || os.Getenv(flag.Tag.Get(config.VariableTag)) != "")
	})
}

func isOnCommandLine(parsed *kong.Context, flag *kong.Flag) bool {
	return slices.ContainsFunc(parsed.Path, func(step *kong.Path) bool { return step.Flag == flag })
}

// lastingExecutable prefers the name on PATH, which a package manager keeps across upgrades, to the file behind it.
func lastingExecutable() (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	if strings.Contains(self, string(filepath.Separator)+"go-build") {
		return "", errors.New(`this binary is one that "go run" will delete; run "go install", then "hookcard install"`)
	}
	onPath, _ := osexec.LookPath("hookcard")
	this, _ := os.Stat(self)
	if that, _ := os.Stat(onPath); os.SameFile(this, that) && filepath.IsAbs(onPath) {
		return onPath, nil
	}
	return self, nil
}

// serveArguments repeats this command's settings for serve, less those that it will read from the env file itself.
func serveArguments(paths []string, parsed *kong.Context, envFile map[string]string) ([]string, error) {
	args := []string{"serve"}
	for _, path := range paths {
		absolute, err := filepath.Abs(path)
		if err != nil {
			return nil, err
		}
		args = append(args, absolute)
	}
	for _, flag := range parsed.Flags() {
		variable := flag.Tag.Get(config.VariableTag)
		leftToEnvFile := !isOnCommandLine(parsed, flag) && os.Getenv(variable) == envFile[variable]
		if variable == "" || leftToEnvFile && !isRelativePath(flag) {
			continue
		}
		words, err := flagWords(flag)
		if err != nil {
			return nil, err
		}
		args = append(args, words...)
	}
	return args, nil
}

func flagWords(flag *kong.Flag) (words []string, err error) {
	name := "--" + flag.Name
	switch value := flag.Target.Interface().(type) {
	case bool:
		return []string{strings.TrimSuffix(fmt.Sprintf("%s=%t", name, value), "=true")}, nil
	case []string:
		return []string{name, kong.JoinEscaped(value, ',')}, nil
	case map[string]string:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			if credential.Is(key, value[key]) || credential.HasShape(value[key]) {
				return nil, usagef("%s %s would write a secret into the client's settings; put %s=%s=… in an env file, and give --env-file",
					name, key, flag.Tag.Get(config.VariableTag), key)
			}
			words = append(words, name, key+"="+value[key])
		}
		return words, nil
	}
	value := flag.Target.String()
	if isRelativePath(flag) {
		value, err = filepath.Abs(value)
	}
	return []string{name, value}, err
}

// isRelativePath is true of a value that would mean another file in the folder where the client starts the server.
func isRelativePath(flag *kong.Flag) bool {
	if flag.PlaceHolder != "FILE" && flag.PlaceHolder != "DIR" {
		return false
	}
	path := flag.Target.String()
	return path != "" && !filepath.IsAbs(path)
}
