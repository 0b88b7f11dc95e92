package cards

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// MaxFileBytes is the largest card file.
const MaxFileBytes = 16 << 20

// Listing is what [Find] found.
type Listing struct {
	Files   []string        // in name order
	Named   map[string]bool // the Files that were themselves among the paths
	Folders []string        // those that were searched
	Skipped []string        // the node_modules folders, which were not
}

// Find lists the card files at these paths. It follows links, skips names that start with a dot,
// and lists a file once however often it reaches it. What could be found is returned even with an error.
func Find(paths []string) (Listing, error) {
	s := search{Listing: Listing{Named: map[string]bool{}}, seen: map[string]string{}}
	for _, path := range paths {
		s.follow(path, true)
	}
	return s.Listing, errors.Join(s.errors...)
}

type search struct {
	Listing
	errors []error
	seen   map[string]string // from the path without links to the path as it was listed
}

// follow visits a path that may hold links. One that the user named counts whatever its extension.
func (s *search) follow(path string, named bool) {
	info, err := os.Stat(path)
	if err != nil {
		if named {
			s.errors = append(s.errors, fmt.Errorf("cannot read cards from %s: %w", path, errors.Unwrap(err)))
		} else if IsCardFile(path) {
			s.Files = append(s.Files, path) // reading it will report the broken link
		}
		return
	}
	resolved, _ := filepath.Abs(path)
	if target, err := filepath.EvalSymlinks(resolved); err == nil {
		resolved = target
	}
	s.visit(path, resolved, info.Mode(), named)
	if named && !info.IsDir() {
		s.Named[s.seen[resolved]] = true
	}
}

func (s *search) visit(path, resolved string, mode fs.FileMode, named bool) {
	if s.seen[resolved] != "" {
		return
	}
	switch {
	case mode.IsDir() && !named && filepath.Base(path) == "node_modules":
		s.Skipped = append(s.Skipped, path)
	case mode.IsDir():
		s.seen[resolved] = path
		s.visitFolder(path, resolved)
	case named || mode.IsRegular() && IsCardFile(path):
		s.seen[resolved] = path
		s.Files = append(s.Files, path)
	}
}

func (s *search) visitFolder(path, resolved string) {
	s.Folders = append(s.Folders, path)
	entries, err := os.ReadDir(path)
	if err != nil {
		s.errors = append(s.errors, err)
	}
	for _, entry := range entries {
		switch name := entry.Name(); {
		case strings.HasPrefix(name, "."):
		case entry.Type()&(fs.ModeSymlink|fs.ModeIrregular) != 0: // a Windows junction is irregular
			s.follow(filepath.Join(path, name), false)
		default:
			s.visit(filepath.Join(path, name), filepath.Join(resolved, name), entry.Type(), false)
		}
	}
}

// IsCardFile reports whether a path has the extension of a card file: .yaml, .yml or .json, in any letter case.
func IsCardFile(path string) bool {
	extension := strings.ToLower(filepath.Ext(path))
	return extension == ".yaml" || extension == ".yml" || extension == ".json"
}

// ErrTooLarge is the error for a file over MaxFileBytes.
var ErrTooLarge = fmt.Errorf("it is over the limit of %d MiB", MaxFileBytes>>20)

// ReadFile returns the bytes of a card, or of a file that a card names. Its error does not repeat the path.
func ReadFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	defer func() { _ = file.Close() }()
	data, err := io.ReadAll(io.LimitReader(file, MaxFileBytes+1))
	if len(data) > MaxFileBytes {
		return nil, ErrTooLarge
	}
	return data, errors.Unwrap(err)
}
