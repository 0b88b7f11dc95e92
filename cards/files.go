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

// Files returns the card files at these paths in name order, and the folders that it searched.
// It follows links, skips names that start with a dot, and gives a file that it reaches twice once.
// What could be found is returned even with an error.
func Files(paths []string) (files, folders []string, err error) {
	s := search{seen: map[string]bool{}}
	for _, path := range paths {
		s.follow(path, true)
	}
	return s.files, s.folders, errors.Join(s.errors...)
}

type search struct {
	files, folders []string
	errors         []error
	seen           map[string]bool // by the path without links
}

// follow visits a path that may hold links. One that the user named counts whatever its extension.
func (s *search) follow(path string, named bool) {
	info, err := os.Stat(path)
	if err != nil {
		if named {
			s.errors = append(s.errors, fmt.Errorf("cannot read cards from %s: %w", path, errors.Unwrap(err)))
		} else if isCardFile(path) {
			s.files = append(s.files, path) // reading it will report the broken link
		}
		return
	}
	resolved, _ := filepath.Abs(path)
	if target, err := filepath.EvalSymlinks(resolved); err == nil {
		resolved = target
	}
	s.visit(path, resolved, info.Mode(), named)
}

func (s *search) visit(path, resolved string, mode fs.FileMode, named bool) {
	if s.seen[resolved] || !named && !mode.IsDir() && (!mode.IsRegular() || !isCardFile(path)) {
		return
	}
	s.seen[resolved] = true
	if !mode.IsDir() {
		s.files = append(s.files, path)
		return
	}
	s.folders = append(s.folders, path)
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

func isCardFile(path string) bool {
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
