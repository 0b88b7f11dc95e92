package openapi

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/internal/importer/draft"
	"github.com/hookcard/hookcard/internal/importer/tree"
)

// maxHops bounds a chain of references, which ends a loop too.
const maxHops = 100

// resolver follows $ref.
type resolver struct {
	load    func(name string) (*document.Node, error)
	files   map[string]*file // by their path from the source's folder
	fileOf  map[string]*file // by the name in their nodes' positions
	indexes map[*document.Node]map[string]*document.Node
}

type file struct {
	path string
	root *document.Node
	err  error
}

func newResolver(root *document.Node, o Options) *resolver {
	source := &file{path: o.FileName, root: root}
	return &resolver{
		load:    o.Load,
		files:   map[string]*file{source.path: source},
		fileOf:  map[string]*file{root.At.File: source},
		indexes: map[*document.Node]map[string]*document.Node{},
	}
}

// follow returns what a node stands for: itself, unless it is a reference.
func (r *resolver) follow(n *document.Node) (*document.Node, error) {
	for range maxHops {
		ref := n.Member("$ref")
		if !ref.IsScalar() {
			return n, nil
		}
		var err error
		n, err = r.target(ref)
		if err != nil {
			return nil, err
		}
	}
	return nil, tree.Fault(n, "its references go round in a circle")
}

// exampleOf returns the first example of a parameter or a media type, or nil.
func (r *resolver) exampleOf(n *document.Node) *document.Node {
	example := cmp.Or(n.Member("example"), n.Member("x-example"))
	if named := n.Member("examples").Members(); example == nil && len(named) > 0 {
		first, _ := r.follow(named[0])
		return first.Member("value")
	}
	return example
}

// target returns the node that the value of a $ref names.
func (r *resolver) target(ref *document.Node) (*document.Node, error) {
	name, pointer, _ := strings.Cut(ref.Text, "#")
	in := r.fileOf[ref.At.File]
	if name != "" {
		in = r.open(in, draft.Unescape(name))
	}
	if in.err != nil {
		return nil, tree.Fault(ref, "$ref %q is not followed: %v", ref.Text, in.err)
	}
	// Documents differ on whether they percent-encode a pointer.
	for _, spelling := range []string{draft.Unescape(pointer), pointer} {
		if node := r.walk(in.root, jsontext.Pointer(spelling)); node != nil {
			return node, nil
		}
	}
	return nil, tree.Fault(ref, "$ref %q names nothing", ref.Text)
}

func (r *resolver) open(from *file, name string) *file {
	if r.load == nil || strings.Contains(name, ":") || path.IsAbs(name) {
		return &file{err: errors.New("only files beside a local source are read")}
	}
	name = path.Join(path.Dir(from.path), name)
	if r.files[name] == nil {
		opened := &file{path: name}
		opened.root, opened.err = r.load(name)
		if opened.err == nil {
			r.fileOf[opened.root.At.File] = opened
		}
		r.files[name] = opened
	}
	return r.files[name]
}

func (r *resolver) walk(n *document.Node, pointer jsontext.Pointer) *document.Node {
	for token := range pointer.Tokens() {
		if i, err := strconv.Atoi(token); err == nil && n.Kind == document.List && 0 <= i && i < len(n.Children) {
			n = n.Children[i]
		} else {
			n = r.member(n, token)
		}
		if n == nil {
			return nil
		}
	}
	return n
}

// member is Node.Member in constant time, as components may have thousands.
func (r *resolver) member(n *document.Node, key string) *document.Node {
	const worthIndexing = 16
	if len(n.Members()) < worthIndexing {
		return n.Member(key)
	}
	index := r.indexes[n]
	if index == nil {
		index = make(map[string]*document.Node, len(n.Children))
		for _, child := range slices.Backward(n.Children) {
			index[child.Key] = child
		}
		r.indexes[n] = index
	}
	return index[key]
}
