package mcpserver

import (
	"bytes"
	"hash/maphash"
	"strconv"
	"sync"

	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/exec"
)

// listing is a view as its callers get it.
type listing struct {
	build  sync.Once
	json   []byte // {"tools":[…]}
	digest uint64
}

var hashSeed = maphash.MakeSeed()

func (s *Server) listingFor(caller *exec.Caller) *listing {
	view := s.runner.Tools(caller)
	cached, ok := s.listings.Load(view)
	if !ok {
		cached, _ = s.listings.LoadOrStore(view, new(listing))
	}
	l, _ := cached.(*listing)
	l.build.Do(func() {
		l.json = encodeList(view.Listed)
		l.digest = maphash.Bytes(hashSeed, l.json)
	})
	return l
}

// ListJSON returns {"tools":[…]} exactly as the caller gets it. A nil caller is the local user.
func (s *Server) ListJSON(caller *exec.Caller) []byte { return bytes.Clone(s.listingFor(caller).json) }

// Definition returns one tool as clients get it.
func Definition(tool *exec.Tool) []byte { return appendDefinition(nil, tool) }

func encodeList(tools []*exec.Tool) []byte {
	size := 0
	for _, tool := range tools {
		size += len(tool.Name) + len(tool.Description) + len(tool.Schema) + 150
	}
	dst := append(make([]byte, 0, size), `{"tools":[`...)
	for i, tool := range tools {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = appendDefinition(dst, tool)
	}
	return append(dst, "]}"...)
}

func appendDefinition(dst []byte, tool *exec.Tool) []byte {
	dst = document.AppendQuoted(append(dst, `{"name":`...), tool.Name)
	dst = document.AppendQuoted(append(dst, `,"description":`...), tool.Description)
	dst = append(append(dst, `,"inputSchema":`...), tool.Schema...)
	dst = strconv.AppendBool(append(dst, `,"annotations":{"destructiveHint":`...), tool.Destructive)
	// These two are false unless said, and a long list is read the sooner without them.
	if tool.ReadOnly {
		dst = append(dst, `,"readOnlyHint":true`...)
	}
	if tool.Idempotent {
		dst = append(dst, `,"idempotentHint":true`...)
	}
	return append(dst, "}}"...)
}
