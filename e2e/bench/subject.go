//go:build linux

package main

import (
	"bytes"
	"embed"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"text/template"
)

//go:embed subjects
var subjectFiles embed.FS

// baseTools is how many tools every subject defines by hand, one per workload.
const baseTools = 4

// A subject says how to configure, start and call one server under test.
type subject struct {
	Name       string            `json:"-"`
	Package    string            `json:"package"`    // on npm
	Command    string            `json:"command"`    // within node_modules, or without a package on PATH
	CommandEnv string            `json:"commandEnv"` // variable that overrides Command
	Env        map[string]string `json:"env"`
	Files      map[string]string `json:"files"` // file to write -> template, relative to the subject file
	Transports map[string]struct {
		Args []string `json:"args"`
		Path string   `json:"path"` // the MCP endpoint, for http
	} `json:"transports"`
	Calls map[string]toolCall `json:"calls"` // by workload
	// Programs is nil for a server that cannot run a model's program.
	Programs *struct {
		Tool     string            `json:"tool"`
		Argument string            `json:"argument"`
		Files    map[string]string `json:"files"` // by task and style, as in "count, gathered"
	} `json:"programs"`
}

// A toolCall is the params of a tools/call. $ID stands for a token unique to each call.
type toolCall struct {
	Name      string          `json:"name"`
	Arguments json.RawMessage `json:"arguments"`
}

// vars are the values that a subject's templates, args and env may use.
type vars struct {
	Upstream  string // base URL of the upstream API
	Dir       string // the server's working directory, where Files are written
	Transport string
	Port      string
	Extra     int  // how many filler tools to generate
	Jobs      bool // add the routes that the jobs read, and run programs
}

// loadSubject reads subjects/NAME.json.
func loadSubject(name string) (*subject, error) {
	data, err := subjectFiles.ReadFile("subjects/" + name + ".json")
	if err != nil {
		return nil, fmt.Errorf("there is no subject %q in e2e/bench/subjects", name)
	}
	s := &subject{Name: name}
	dec := json.NewDecoder(bytes.NewReader(data))
	dec.DisallowUnknownFields()
	return s, dec.Decode(s)
}

// locate makes Command an absolute path, and first installs an npm package that is not yet in the user's cache.
func (s *subject) locate() error {
	if override := os.Getenv(s.CommandEnv); override != "" {
		s.Command = override
	} else if s.Package != "" {
		cache, err := os.UserCacheDir()
		if err != nil {
			return err
		}
		prefix := filepath.Join(cache, "hookcard-bench", url.QueryEscape(s.Package))
		s.Command = filepath.Join(prefix, "node_modules", strings.ReplaceAll(s.Command, "$ARCH", npmArch()))
		if _, err := os.Stat(s.Command); err != nil {
			if err := prepare("npm", "install", "--prefix", prefix, s.Package); err != nil {
				return err
			}
		}
	}
	found, err := exec.LookPath(s.Command)
	if err != nil {
		return fmt.Errorf("%s: %w", s.Name, err)
	}
	s.Command, err = filepath.Abs(found)
	return err
}

func npmArch() string { return strings.Replace(runtime.GOARCH, "amd64", "x64", 1) }

// prepare runs a step that comes before measuring, and shows it.
func prepare(program string, args ...string) error {
	cmd := exec.Command(program, args...)
	cmd.Stdout = os.Stderr
	cmd.Stderr = os.Stderr
	fmt.Fprintln(os.Stderr, cmd)
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("%s: %w", program, err)
	}
	return nil
}

// writeFiles renders the subject's configuration files into v.Dir.
func (s *subject) writeFiles(v vars) error {
	for name, source := range s.Files {
		text, err := subjectFiles.ReadFile("subjects/" + source)
		if err != nil {
			return err
		}
		content, err := v.render(string(text))
		if err != nil {
			return fmt.Errorf("%s: %w", source, err)
		}
		path := filepath.Join(v.Dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			return err
		}
	}
	return nil
}

// command builds the subject's command line and environment.
func (s *subject) command(v vars) (*exec.Cmd, error) {
	cmd := exec.Command(s.Command)
	cmd.Dir = v.Dir
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + v.Dir}
	for _, text := range s.Transports[v.Transport].Args {
		arg, err := v.render(text)
		if err != nil {
			return nil, err
		}
		cmd.Args = append(cmd.Args, arg)
	}
	for name, text := range s.Env {
		value, err := v.render(text)
		if err != nil {
			return nil, err
		}
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	return cmd, nil
}

// render fills a template. The delimiters are <% %> because most subjects use {{ }} themselves.
func (v vars) render(text string) (string, error) {
	t, err := template.New("").Delims("<%", "%>").Parse(text)
	if err != nil {
		return "", err
	}
	var out strings.Builder
	err = t.Execute(&out, v)
	return out.String(), err
}
