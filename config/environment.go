package config

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"

	"github.com/caarlos0/env/v11"
)

// VariableTag is the struct tag that names a setting's variable.
const VariableTag = "var"

// Fill sets each field of a pointer to a struct of settings whose variable has a value. The others stay as they are.
func Fill(settings any, environment map[string]string) error {
	err := env.ParseWithOptions(settings, env.Options{Environment: environment, TagName: VariableTag})
	if parse, ok := errors.AsType[env.ParseError](err); ok {
		field, _ := reflect.TypeOf(settings).Elem().FieldByName(parse.Name)
		want := map[reflect.Kind]string{reflect.Bool: "true or false", reflect.Int: "a whole number", reflect.Map: "NAME=VALUE pairs, separated by commas"}
		return fmt.Errorf("%s cannot be read; write %s", field.Tag.Get(VariableTag), want[parse.Type.Kind()])
	}
	return err
}

// Variables returns the variables of a pointer to a struct of settings.
func Variables(settings any) []string {
	var names []string
	for _, field := range reflect.VisibleFields(reflect.TypeOf(settings).Elem()) {
		if name := field.Tag.Get(VariableTag); name != "" {
			names = append(names, name)
		}
	}
	return names
}

// Environment returns the variables of the process.
func Environment() map[string]string { return env.ToMap(os.Environ()) }

// Dir returns the state folder.
func (s StateFolder) Dir() (string, error) {
	if s.StateDir != "" {
		return s.StateDir, nil
	}
	base := os.Getenv("XDG_STATE_HOME")
	if !filepath.IsAbs(base) && runtime.GOOS == "windows" {
		base = os.Getenv("LOCALAPPDATA")
	}
	if !filepath.IsAbs(base) {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", fmt.Errorf("there is no state folder (%w); give --state-dir", err)
		}
		base = filepath.Join(home, ".local", "state")
	}
	return filepath.Join(base, "hookcard"), nil
}

// ListenAddress returns an address to listen on, in which a bare port means loopback.
func ListenAddress(address string) string {
	if strings.Trim(address, "0123456789") == "" {
		return "127.0.0.1:" + address
	}
	return address
}
