package config_test

import (
	"maps"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/hookcard/hookcard/internal/property"

	"github.com/hookcard/hookcard/config"
)

func TestFill(t *testing.T) {
	got := config.Loading{Agent: "from a flag"}
	err := config.Fill(&got, map[string]string{"HOOKCARD_READ_ONLY": "1", "HOOKCARD_TOOLS": "a*,b", "HOOKCARD_VAR": "x=1,y=a=b", "HOOKCARD_AGENT": ""})
	want := config.Loading{Agent: "from a flag", ReadOnly: true, Tools: []string{"a*", "b"}, Var: map[string]string{"x": "1", "y": "a=b"}}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
	err = config.Fill(&got, map[string]string{"HOOKCARD_READ_ONLY": "perhaps"})
	if err == nil || err.Error() != "HOOKCARD_READ_ONLY cannot be read; write true or false" {
		t.Errorf("got %v", err)
	}
}

func TestStateFolder(t *testing.T) {
	base := t.TempDir()
	t.Setenv("XDG_STATE_HOME", base)
	for given, want := range map[string]string{"": filepath.Join(base, "hookcard"), "mine": "mine"} {
		if got, err := (config.StateFolder{StateDir: given}).Dir(); got != want || err != nil {
			t.Errorf("got %s, %v; want %s", got, err, want)
		}
	}
}

func TestListenAddress(t *testing.T) {
	for given, want := range map[string]string{"8080": "127.0.0.1:8080", ":8080": ":8080", "[::1]:1": "[::1]:1"} {
		if got := config.ListenAddress(given); got != want {
			t.Errorf("%s: got %s; want %s", given, got, want)
		}
	}
}

func TestParseEnvFile(t *testing.T) {
	got, err := config.ParseEnvFile("f", "# note\r\n\r\nexport A = pa$SWORD#1 # why\r\nB='x # \\n'\nC=\"a\\n\\\"b\\\" C:\\dir\" # note\nD=\nE=\"two\nlines\"\nF=a=b")
	want := map[string]string{"A": "pa$SWORD#1", "B": `x # \n`, "C": "a\n\"b\" C:\\dir", "D": "", "E": "two\nlines", "F": "a=b"}
	if err != nil || !maps.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
	for text, want := range map[string]string{
		"A=1\n\nhunter2\nB=2\n": "f:3:1: the line is not NAME=value",
		"A: hunter2":            "f:1:1: the line is not NAME=value",
		"A=1\nB=\"hunter2\n":    "f:2:1: the value's quote is not closed",
		"A='hunter2'x":          "f:1:1: the value's quote is not closed",
		"A=“hunter2”":           "f:1:1: the value starts with a curly quote",
	} {
		if _, err := config.ParseEnvFile("f", text); err == nil || !strings.HasPrefix(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q: got %v; want %q", text, err, want)
		}
	}
}

func quotedComesBack(value string) bool {
	value = strings.ReplaceAll(value, "\r", "")
	got, err := config.ParseEnvFile("f", `A="`+strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(value)+"\"\nB=1")
	return err == nil && maps.Equal(got, map[string]string{"A": value, "B": "1"})
}

func TestAnyQuotedValueComesBack(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		if !quotedComesBack(rapid.StringOf(rapid.SampledFrom([]rune("\"'\\n\n $#=é"))).Draw(t, "value")) {
			t.Fatal("it changed")
		}
	})
}

func FuzzEnvFile(f *testing.F) {
	f.Add("export A='b' # c\nD=\"e\\n\"")
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := config.ParseEnvFile("f", text); err != nil && !strings.HasPrefix(err.Error(), "f:") || !quotedComesBack(text) {
			t.Fatalf("got %v", err)
		}
	})
}
