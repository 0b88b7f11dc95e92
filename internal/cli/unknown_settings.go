package cli

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/alecthomas/kong"

	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/cards/template"
	"github.com/hookcard/hookcard/config"
	"github.com/hookcard/hookcard/exec"
)

const settingPrefix = "HOOKCARD_"

// checkSettingNames names each HOOKCARD_… variable that is no setting, as a misspelt HOOKCARD_READ_ONLY would serve the writes.
// One in the env file is an error. One that was inherited may be another program's, and is only logged.
func checkSettingNames(parsed *kong.Context, process config.Process, envFile map[string]string) error {
	unknown := slices.DeleteFunc(slices.Sorted(maps.Keys(config.Environment())), func(name string) bool {
		return !strings.HasPrefix(strings.ToUpper(name), settingPrefix)
	})
	if len(unknown) == 0 {
		return nil
	}
	settings := settingNames()
	unknown = slices.DeleteFunc(unknown, func(name string) bool { return slices.Contains(settings, name) || isServiceLink(name) })
	if len(unknown) == 0 {
		return nil
	}

	var referenced []string
	command, loadsCards := parsed.Selected().Target.Addr().Interface().(interface{ CardSettings() config.Loading })
	if loadsCards {
		referenced = referencedVariables(cardPathsOf(parsed, command.CardSettings()), command.CardSettings())
	}
	var faults []error
	for _, name := range unknown {
		if slices.Contains(referenced, name) {
			continue
		}
		message := fmt.Sprintf("%s is not a setting; did you mean %s?", name, document.Nearest(name, settings)[0])
		if _, inFile := envFile[name]; inFile && loadsCards {
			faults = append(faults, fmt.Errorf("%s: %s No card refers to it either, so correct or remove it", process.EnvFile, message))
		} else {
			newLogger(process).Warn(message)
		}
	}
	if len(faults) > 0 {
		return usageError{errors.Join(faults...)}
	}
	return nil
}

// settingNames returns the variables of all commands, since one env file may serve them all.
func settingNames() []string {
	names := config.Variables(new(everyCommand))
	for _, command := range commands() {
		names = append(names, config.Variables(command.grammar)...)
	}
	return names
}

// isServiceLink reports whether Kubernetes set a variable, as it does for a Service whose name starts with hookcard.
func isServiceLink(name string) bool {
	return os.Getenv("KUBERNETES_SERVICE_HOST") != "" && regexp.MustCompile(`_(SERVICE_HOST|PORT)(_|$)`).MatchString(name)
}

// cardPathsOf returns the words of the command line that are files or folders, or else what stands for them.
func cardPathsOf(parsed *kong.Context, loading config.Loading) []string {
	var words []string
	for _, positional := range parsed.Selected().Positional {
		switch value := positional.Target.Interface().(type) {
		case string:
			words = append(words, value)
		case []string:
			words = append(words, value...)
		}
	}
	paths := slices.DeleteFunc(words, func(word string) bool {
		_, err := os.Stat(word)
		return err != nil
	})
	if len(paths) > 0 {
		return paths
	}
	return filepath.SplitList(cmp.Or(loading.Cards, defaultCardFolder))
}

// referencedVariables returns the name of every ${NAME} in the cards and the clients file.
func referencedVariables(paths []string, loading config.Loading) []string {
	runner, names, err := loadNotingVariables(exec.Options{Sources: exec.Sources{Paths: paths, Agent: loading.Agent}})
	files := []string{loading.Clients}
	if err == nil { // the command reports it
		files = append(files, runner.Files()...)
	}
	// Loading does not look into a route that is disabled, or a file that is broken.
	for _, file := range files {
		data, _ := os.ReadFile(file)
		text, _ := document.UTF8(file, data)
		for _, slot := range template.Find(string(text)) {
			if slot.Kind == template.Env {
				names = append(names, slot.Text)
			}
		}
	}
	return names
}

// loadNotingVariables loads cards, and returns the environment variables that they read.
func loadNotingVariables(options exec.Options) (*exec.Runner, []string, error) {
	var mu sync.Mutex // files load side by side
	read := map[string]bool{}
	options.Getenv = func(name string) string {
		mu.Lock()
		defer mu.Unlock()
		read[name] = true
		return os.Getenv(name)
	}
	runner, err := exec.New(options)
	return runner, slices.Sorted(maps.Keys(read)), err
}
