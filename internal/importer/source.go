package importer

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
)

const (
	// MaxSourceBytes is the limit on a source, together with the files that it refers to.
	MaxSourceBytes = 64 << 20
	// maxValues caps the memory of a source's tree, as a value can be two bytes of text and a hundred in memory.
	maxValues = 3_000_000
)

func errTooLarge(source string) error {
	return fmt.Errorf("%s: it is over the limit of %d MiB; split it", source, MaxSourceBytes>>20)
}

// ReadSource reads all of r, and stops as soon as it is past the limit.
func ReadSource(source string, r io.Reader) ([]byte, error) {
	if file, ok := r.(fs.File); ok {
		if info, err := file.Stat(); err == nil && info.Size() > MaxSourceBytes {
			return nil, errTooLarge(source)
		}
	}
	data, err := io.ReadAll(io.LimitReader(r, MaxSourceBytes+1))
	if err != nil {
		return nil, fmt.Errorf("reading %s: %w", source, err)
	}
	if len(data) > MaxSourceBytes {
		return nil, errTooLarge(source)
	}
	return data, nil
}

// Fetch downloads a source. It returns the URL that answered, less any credentials, for Options.URL and Options.Source.
func Fetch(ctx context.Context, client *http.Client, address string) (data []byte, from string, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, "", errors.New("the source is not a valid URL")
	}
	request.Header.Set("Accept", "application/json, application/yaml, */*;q=0.5")
	response, err := client.Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok { // its text holds the whole URL
		return nil, "", fmt.Errorf("fetching from %s: %w", request.URL.Host, failure.Err)
	} else if err != nil {
		return nil, "", err
	}
	defer response.Body.Close()
	answered := response.Request.URL
	from = (&url.URL{Scheme: answered.Scheme, Host: answered.Host, Path: answered.Path}).String()
	if response.StatusCode != http.StatusOK {
		return nil, "", fmt.Errorf("%s answered HTTP %d; check the address, or download the document and import the file", from, response.StatusCode)
	}
	data, err = ReadSource(from, response.Body)
	return data, from, err
}

// files parses a source and the files that it refers to, under one limit.
type files struct {
	folder        fs.FS
	loaded        map[string]*document.Node
	bytes, values int
	limit         error // set once a file is refused for it, which must end the import
}

func (f *files) parse(name string, text []byte) (*document.Node, error) {
	count := func(s string) int { return bytes.Count(text, []byte(s)) }
	f.bytes += len(text)
	f.values += max(count(","), count("\n")) + count("[") + count("{") + count("- - ")
	start := document.Position{File: name, Line: 1, Column: 1}
	switch {
	case f.bytes > MaxSourceBytes:
		f.limit = errTooLarge(name + ", with the files before it")
	case f.values > maxValues:
		f.limit = fmt.Errorf("%s: it is over the limit of %d values; split it", name, maxValues)
	}
	if f.limit != nil {
		return nil, f.limit
	}
	if isHTML(text) {
		return &document.Node{At: start}, nil
	}
	documents, err := document.Parse(name, text)
	if err != nil && bytes.HasPrefix(bytes.TrimSpace(text), []byte(`{`)) { // a pipe or a URL has no extension to say that it is JSON
		_, jsonErr := document.ParseJSON(name, text)
		err = cmp.Or(jsonErr, err)
	}
	switch {
	case err != nil:
		return nil, err
	case len(documents) == 0:
		return nil, document.Problem{Position: start, Message: "it is empty; give " + kinds}
	case len(documents) > 1:
		return nil, document.Problem{Position: documents[1].At, Message: "a second document starts here; import one at a time"}
	}
	return documents[0], nil
}

// load reads a file that a $ref names. What it holds may end up in a description, so only what looks like part of a document is read.
func (f *files) load(name string) (*document.Node, error) {
	isHidden := slices.ContainsFunc(strings.Split(name, "/"), func(segment string) bool { return strings.HasPrefix(segment, ".") })
	if isHidden || !cards.IsCardFile(name) {
		return nil, errors.New("only JSON and YAML files in the source's folder or below it are read")
	}
	if root := f.loaded[name]; root != nil {
		return root, nil
	}
	if info, err := fs.Stat(f.folder, name); err != nil {
		return nil, err
	} else if !info.Mode().IsRegular() {
		return nil, errors.New("it is not a plain file")
	}
	file, err := f.folder.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := ReadSource(name, file)
	if err != nil {
		return nil, err
	}
	root, err := f.parse(name, data)
	if err == nil {
		f.loaded[name] = root
	}
	return root, err
}
