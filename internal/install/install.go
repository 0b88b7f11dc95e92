// Package install adds hookcard to an MCP client's settings, and leaves every other byte of the file as it was.
package install

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/natefinch/atomic"
)

// Server is how a client starts hookcard.
type Server struct {
	Name    string // see IsServerName
	Command string
	Args    []string
	Env     map[string]string // written out, so never a secret
	Pass    []string          // variables to take from the client's own environment

	// Force replaces an entry of this name that serves other cards.
	Force bool
	// KeepFlags are flags with a value that stay as the earlier entry has them.
	KeepFlags []string
}

// IsServerName reports whether every client takes this name. It needs no quotes in TOML.
func IsServerName(name string) bool {
	return regexp.MustCompile(`^[\w-]{1,64}$`).MatchString(name)
}

// A format reads and edits one kind of settings file.
type format interface {
	decode(text []byte) (table, error)
	// set changes or adds the value at path, in text that decodes.
	set(text []byte, path []string, value any) ([]byte, error)
}

// A table is decoded settings. They belong to another program, so their values have no fixed type.
type table = map[string]any

// Result is what Install did.
type Result struct {
	Changed bool
	Backup  string // "" when there was no file to copy, or no change
}

// Install adds the server to the client's file. If it is there already, the entry keeps what the person added to it.
func (c Client) Install(file string, s Server) (Result, error) {
	// A file kept with dotfiles is a link, which must stay one.
	if target, err := filepath.EvalSymlinks(file); err == nil {
		file = target
	} else if target, err := os.Readlink(file); err == nil {
		return Result{}, fmt.Errorf("%s is a link to %s, which is not there; create that file or remove the link", file, target)
	}
	before, err := os.ReadFile(file)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Result{}, err
	}
	after, err := c.edit(before, s)
	if err != nil {
		return Result{}, fmt.Errorf("%s is left unchanged: %w", file, err)
	}
	if bytes.Equal(before, after) {
		return Result{}, nil
	}

	result := Result{Changed: true}
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return Result{}, err
	}
	if len(before) > 0 {
		result.Backup, err = backUp(file, before)
		if err != nil {
			return Result{}, fmt.Errorf("backing up %s: %w", file, err)
		}
	}
	return result, atomic.WriteFile(file, bytes.NewReader(after))
}

// Snippet returns a settings file that holds only this server.
func (c Client) Snippet(s Server) ([]byte, error) { return c.edit(nil, s) }

// backUp never replaces an earlier backup, and keeps the copy private: other entries may hold secrets.
func backUp(file string, text []byte) (string, error) {
	backup, err := os.CreateTemp(filepath.Dir(file), filepath.Base(file)+time.Now().Format(".20060102-150405")+"-*.bak")
	if err != nil {
		return "", err
	}
	_, err = backup.Write(text)
	return backup.Name(), errors.Join(err, backup.Sync(), backup.Close())
}

func (c Client) edit(original []byte, s Server) ([]byte, error) {
	text := bytes.TrimPrefix(original, []byte("\ufeff"))
	mark := original[:len(original)-len(text)]
	settings, err := c.format.decode(text)
	if err != nil {
		return nil, fmt.Errorf("%w; fix that and run this again", err)
	}
	entry, err := descend(settings, c.servers, s.Name)
	if err != nil {
		return nil, err
	}
	changes, err := c.changes(entry, s)
	if err != nil {
		return nil, err
	}
	for _, change := range changes {
		text, err = c.format.set(text, append([]string{c.servers, s.Name}, change.path...), change.value)
		if err != nil {
			return nil, err
		}
	}
	if _, err := c.format.decode(text); err != nil {
		return nil, fmt.Errorf("the entry does not fit its layout (%w); add what --print shows by hand", err)
	}
	return slices.Concat(mark, text), nil
}

type change struct {
	path  []string // within the entry
	value any
}

// changes lists where the entry differs from what starts the server.
func (c Client) changes(entry table, s Server) ([]change, error) {
	if entry["url"] != nil || entry["httpUrl"] != nil {
		return nil, fmt.Errorf("it already names a remote server %q; add this one beside it with --name, or remove that entry", s.Name)
	}
	earlier := texts(entry["args"])
	if entry["command"] != nil && !s.Force && !slices.Equal(cardPaths(earlier), cardPaths(s.Args)) {
		return nil, fmt.Errorf("its entry %q serves %s; add this one beside it with --name, or replace it with --force",
			s.Name, cmp.Or(strings.Join(cardPaths(earlier), ", "), "something else"))
	}
	for _, text := range slices.Concat([]string{s.Command}, s.Args, slices.Collect(maps.Values(s.Env))) {
		if c.expanded != "" && strings.Contains(text, c.expanded) {
			return nil, fmt.Errorf("%s would take the %q in %q for a variable; use a name without it", c.Title, c.expanded, text)
		}
	}
	env, err := descend(entry, "env")
	if err != nil {
		return nil, err
	}

	var changes []change
	want := func(now, value any, path ...string) {
		if !reflect.DeepEqual(now, value) {
			changes = append(changes, change{path, value})
		}
	}
	if c.typed {
		want(entry["type"], "stdio", "type")
	}
	want(entry["command"], s.Command, "command")
	want(entry["args"], list(slices.Concat(s.Args, flagsIn(earlier, s.KeepFlags))), "args")
	for _, name := range slices.Sorted(maps.Keys(s.Env)) {
		want(env[name], s.Env[name], "env", name)
	}

	passed, _ := entry["env_vars"].([]any)
	wanted := slices.DeleteFunc(slices.Clone(s.Pass), func(name string) bool {
		return env[name] != nil || s.Env[name] != "" || slices.Contains(passed, any(name))
	})
	switch {
	case c.passing == byReference:
		for _, name := range wanted {
			want(nil, fmt.Sprintf(c.refer, name), "env", name)
		}
	case c.passing == byName && len(wanted) > 0:
		want(nil, slices.Concat(passed, list(wanted)), "env_vars")
	}
	return changes, nil
}

// descend returns the table at path, which is nil if it is not there.
func descend(t table, path ...string) (table, error) {
	for _, key := range path {
		inner, ok := t[key].(table)
		if !ok && t[key] != nil {
			return nil, fmt.Errorf("%q holds something other than named settings; fix or remove it", key)
		}
		t = inner
	}
	return t, nil
}

// put returns within, with value at path.
func put(within any, path []string, value any) any {
	if len(path) == 0 {
		return value
	}
	t, ok := within.(table)
	if !ok {
		t = table{}
	}
	t[path[0]] = put(t[path[0]], path[1:], value)
	return t
}

// list gives texts the type that a decoded list has.
func list(texts []string) []any {
	values := make([]any, len(texts))
	for i, text := range texts {
		values[i] = text
	}
	return values
}

// splice puts insert in place of text[start:end], with the line endings that text has.
func splice(text []byte, start, end int, insert string) []byte {
	if bytes.Contains(text, []byte("\r\n")) {
		insert = strings.ReplaceAll(insert, "\n", "\r\n")
	}
	return slices.Concat(text[:start], []byte(insert), text[end:])
}
