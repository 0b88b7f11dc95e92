package console

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/natefinch/atomic"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/internal/console/cardtext"
)

// workspace is the only way to the card files. A file's name is its path below PATH, with slashes.
type workspace struct {
	path   string
	single bool // PATH is a file
	key    []byte

	mutex   sync.Mutex // guards the rest, and keeps saves apart
	sources map[string]*source
	maskers map[string]*cardtext.Masker
}

func newWorkspace(path string, key []byte) (*workspace, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	return &workspace{path: path, single: !info.IsDir(), key: key, sources: map[string]*source{}, maskers: map[string]*cardtext.Masker{}}, nil
}

// nameOf and pathOf translate between a file's name and its path as the Runner spells it.
func (w *workspace) nameOf(path string) string {
	if w.single {
		return filepath.Base(path)
	}
	name, _ := filepath.Rel(w.path, path) // the Runner's paths start with w.path
	return filepath.ToSlash(name)
}

func (w *workspace) pathOf(name string) string {
	if w.single {
		return w.path
	}
	return filepath.Join(w.path, filepath.FromSlash(name))
}

func isCardName(name string) bool {
	isHidden := func(part string) bool { return strings.HasPrefix(part, ".") }
	_, err := filepath.Localize(name)
	return err == nil && !slices.ContainsFunc(strings.Split(name, "/"), isHidden) && cards.IsCardFile(name)
}

// locate returns the folder that confines a file, and the file's place in it once links are followed.
func (w *workspace) locate(name string) (root *os.Root, place string, err error) {
	if w.single && name != w.nameOf(w.path) || !w.single && !isCardName(name) {
		return nil, "", fmt.Errorf("%q is not a card file in %s; use a name such as orders.yaml", name, w.path)
	}
	folder, err := resolve(w.path)
	if err != nil {
		return nil, "", err
	}
	target, err := resolve(w.pathOf(name))
	switch {
	case w.single:
		folder, place = filepath.Split(folder)
	case err != nil: // it is new
		place = filepath.FromSlash(name)
	default:
		place, _ = filepath.Rel(folder, target)
	}
	if !filepath.IsLocal(place) {
		return nil, "", fmt.Errorf("%s is a link that leaves %s, so the console neither shows nor changes it; open it in an editor", name, w.path)
	}
	root, err = os.OpenRoot(folder)
	return root, place, err
}

func resolve(path string) (string, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(absolute)
}

// read returns a file as it is now. One that does not exist is empty.
func (w *workspace) read(name string) (*source, error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	root, place, err := w.locate(name)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	return w.readAt(root, place, name)
}

func (w *workspace) readAt(root *os.Root, place, name string) (*source, error) {
	data, err := readRegular(root, place)
	if errors.Is(err, fs.ErrNotExist) {
		return newSource("", "", nil), nil
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", name, err)
	}
	if known := w.sources[name]; known != nil && bytes.Equal(known.data, data) {
		return known, nil
	}
	text, err := cardtext.Decode(name, data)
	if err != nil {
		return nil, err
	}
	masked, secrets := w.masker(name).MaskSaved(text)
	s := newSource(text, masked, secrets)
	s.data = data
	s.version = cardtext.Fingerprint(w.key, data)
	w.sources[name] = s
	return s, nil
}

func readRegular(root *os.Root, place string) ([]byte, error) {
	info, err := root.Stat(place)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a regular file")
	case info.Size() > cards.MaxFileBytes:
		return nil, cards.ErrTooLarge
	}
	return root.ReadFile(place)
}

func (w *workspace) masker(name string) *cardtext.Masker {
	if w.maskers[name] == nil {
		w.maskers[name] = cardtext.NewMasker(w.key)
	}
	return w.maskers[name]
}

// withMasker lends a file's Masker, which then knows the credentials that are on disk.
func (w *workspace) withMasker(name string, use func(*cardtext.Masker) error) error {
	if _, err := w.read(name); err != nil {
		return err
	}
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return use(w.masker(name))
}

var errChanged = errors.New("the file has changed on disk")

// write replaces a file in one step, if it is still at the version that the text was made from.
func (w *workspace) write(name, version, text string) error {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	root, place, err := w.locate(name)
	if err != nil {
		return err
	}
	defer root.Close()
	old, err := w.readAt(root, place, name)
	if err != nil {
		return err
	}
	data, err := cardtext.Encode(text, old.data)
	if err != nil {
		return err
	}
	if len(data) > cards.MaxFileBytes {
		return cards.ErrTooLarge
	}
	if old.version != version {
		return errChanged
	}
	if err := makeWritable(root, place); err != nil {
		return err
	}
	return atomic.WriteFile(filepath.Join(root.Name(), place), bytes.NewReader(data))
}

// makeWritable creates a missing file through root, which keeps it inside PATH and gives it the usual permissions.
func makeWritable(root *os.Root, place string) error {
	if info, err := root.Stat(place); err == nil {
		if info.Mode()&0o200 == 0 {
			return errors.New("the file is read-only")
		}
		return nil
	}
	if err := root.MkdirAll(filepath.Dir(place), 0o755); err != nil {
		return err
	}
	return root.WriteFile(place, nil, 0o644)
}
