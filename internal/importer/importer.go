// Package importer turns an OpenAPI document, a Postman collection, curl commands or ElevenLabs tools into cards.
//
// Text from a source is data: nothing in it is run, fetched or expanded, and a credential in it
// is replaced by a variable that is named after the card.
package importer

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/internal/importer/curl"
	"github.com/hookcard/hookcard/internal/importer/draft"
	"github.com/hookcard/hookcard/internal/importer/elevenlabs"
	"github.com/hookcard/hookcard/internal/importer/openapi"
	"github.com/hookcard/hookcard/internal/importer/postman"
)

// Options steer an import. The zero value is ready.
type Options struct {
	Source string // what messages call the source; default "source"
	URL    string // where it was fetched, if it was: relative servers start there
	// Folder holds the files that a document's $ref may name, and File is the source's name in it. Nil allows none.
	Folder fs.FS
	File   string

	Name    string // of the route, for curl and ElevenLabs; of the card, for OpenAPI and Postman
	BaseURL string
	Prefix  string
	// Include and Exclude choose OpenAPI operations by tag, operation id or path,
	// and Postman requests by folder, name or path. * and ? are wildcards.
	Include, Exclude []string

	Progress func(done, total int) // optional; counts operations
}

// Summary is what a person must know about an import.
type Summary = draft.Summary

// Result is a finished import.
type Result struct {
	Cards []*cards.Card
	YAML  []byte // the cards as one file
	Summary
}

// Import recognises the kind of a source and converts it. An error with a place is a [document.Problem].
func Import(ctx context.Context, data []byte, o Options) (*Result, error) {
	o.Source = cmp.Or(o.Source, "source")
	if len(data) > MaxSourceBytes {
		return nil, errTooLarge(o.Source)
	}
	if err := checkBaseURL(o.BaseURL); err != nil {
		return nil, err
	}
	text, err := document.UTF8(o.Source, data)
	if err != nil {
		return nil, err
	}
	set := draft.NewSet(o.Prefix)
	if curl.Recognise(text) {
		err := cmp.Or(o.refuseFilters(), curl.Read(string(text), set, curl.Options{File: o.Source, Name: o.Name, BaseURL: o.BaseURL}))
		return finish(set, o, err)
	}
	files := &files{folder: o.Folder, loaded: map[string]*document.Node{}}
	root, err := files.parse(o.Source, text)
	switch {
	case err != nil:
		return nil, err
	case openapi.Recognise(root):
		return importOpenAPI(ctx, root, files, o)
	case postman.Recognise(root):
		options := postman.Options{Name: o.Name, BaseURL: o.BaseURL, Include: o.Include, Exclude: o.Exclude, Progress: o.Progress}
		return finish(set, o, postman.Read(ctx, root, set, options))
	case elevenlabs.Recognise(root):
		elevenlabs.Read(root, set, elevenlabs.Options{Name: o.Name, BaseURL: o.BaseURL})
		return finish(set, o, o.refuseFilters())
	}
	return nil, document.Problem{Position: root.At, Message: unrecognised(root, text)}
}

func (o *Options) refuseFilters() error {
	if len(o.Include)+len(o.Exclude) > 0 {
		return errors.New("--include and --exclude choose within an OpenAPI document or a Postman collection, and this is neither; leave them out")
	}
	return nil
}

func checkBaseURL(baseURL string) error {
	u := draft.SplitURL(baseURL)
	switch {
	case baseURL == "" || strings.HasPrefix(baseURL, "${"):
	case u.Scheme != "http" && u.Scheme != "https" || u.Host == "" || strings.ContainsAny(baseURL, " \n"):
		return errors.New("--base-url is not an http or https URL; write it in full, such as https://api.example.com/v1")
	case u.User != "":
		return errors.New("--base-url holds credentials, which a card must not; leave them out, and set the variables that the summary names")
	}
	return nil
}

// importOpenAPI shows less of each tool's schemas until the cards fit in one file.
func importOpenAPI(ctx context.Context, root *document.Node, files *files, o Options) (*Result, error) {
	options := openapi.Options{
		Name: o.Name, BaseURL: o.BaseURL, Location: o.URL, Include: o.Include, Exclude: o.Exclude,
		FileName: o.File, Progress: o.Progress,
	}
	if o.Folder != nil {
		options.Load = files.load
	}
	for _, toolBytes := range []int{openapi.MaxToolBytes, 5000, 2500, 1200, 0} {
		options.ToolBytes = toolBytes
		set := draft.NewSet(o.Prefix)
		if toolBytes < openapi.MaxToolBytes {
			set.Note("schemas and descriptions are shortened to fit one card file; import a part with --include for more detail")
		}
		result, err := finish(set, o, openapi.Read(ctx, root, set, options))
		if files.limit != nil {
			return nil, files.limit
		}
		if !errors.Is(err, draft.ErrCardTooLarge) {
			return result, err
		}
	}
	return nil, fmt.Errorf("%s: %w; import it in parts with --include", o.Source, draft.ErrCardTooLarge)
}

// roomForComment is kept free in a card file, for what a caller writes above the cards.
const roomForComment = 1 << 10

// finish writes the cards, unless reading ended in an error or gave none.
func finish(set *draft.Set, o Options, readErr error) (*Result, error) {
	if readErr != nil {
		return nil, readErr
	}
	if set.Routes == 0 {
		return nil, errors.New(strings.TrimSpace(o.Source + ": nothing in it can become a route\n" + set.Omissions()))
	}
	finished := set.Finish() // it adds to the summary
	result := &Result{Cards: finished, Summary: set.Summary}
	var err error
	result.YAML, err = cards.Marshal(result.Cards...)
	if err != nil {
		return nil, err
	}
	if len(result.YAML) > cards.MaxFileBytes-roomForComment {
		return nil, fmt.Errorf("%s: %w; import it in parts with --include", o.Source, draft.ErrCardTooLarge)
	}
	return result, nil
}

const kinds = "an OpenAPI document, a Postman collection, a curl command or an ElevenLabs tool"

// unrecognised says what a source is, where that helps to find the right one.
func unrecognised(root *document.Node, text []byte) string {
	switch {
	case isHTML(text):
		return "this is a web page, not " + kinds + "; give the address of the document itself, which often ends in openapi.json or swagger.json"
	case root.Member("paths") != nil:
		return `the document does not give its version; add openapi: 3.0.3 or swagger: "2.0" at its top`
	case root.Member("swaggerVersion") != nil:
		return "Swagger 1 is not a version that import reads; convert it to OpenAPI 2.0 or 3"
	case root.Member("requests") != nil && root.Member("order") != nil:
		return "this is a Postman collection of version 1; export it from Postman as Collection v2.1"
	case root.Member("values") != nil && root.Member("name") != nil:
		return "this is a Postman environment; import the collection, and set the variables that the summary names"
	case root.Member("config") != nil || root.Member("tool_type") != nil || root.Member("nodes") != nil:
		return "this needs no import; give it to hookcard check or hookcard serve as it is"
	}
	return "this is not " + kinds + "; a document has openapi or swagger at its top, a collection has info and item, a command starts with curl, and a tool has api_schema"
}

func isHTML(text []byte) bool {
	start := bytes.ToLower(bytes.TrimSpace(text[:min(len(text), 200)]))
	return bytes.HasPrefix(start, []byte("<!doctype html")) || bytes.HasPrefix(start, []byte("<html"))
}
