package mcpserver

import (
	"bytes"
	"io"
	"slices"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/mark3labs/mcp-go/mcp"

	"github.com/hookcard/hookcard/exec/rawjson"
)

// maxMessageBytes is the limit on one request, on both transports.
const maxMessageBytes = 16 << 20

const (
	tooLarge   = "the request is over 16 MiB; send less in one call"
	unreadable = "the message must be one valid JSON object, not a batch, and nested at most 10,000 deep"
)

// message is what a transport needs to know of a JSON-RPC message. Judging it is left to mcp-go.
type message struct {
	id        jsontext.Value // nil when absent or null
	method    mcp.MCPMethod
	arguments jsontext.Value // params.arguments
	requestID jsontext.Value // params.requestId, of a cancellation
	// rest is the message without the arguments, which mcp-go would decode. It is nil when the message is not one JSON object.
	rest []byte

	traceparent, tracestate, progressToken jsontext.Value // in params._meta
}

type scanner struct {
	jsontext.Decoder
	data  []byte
	input bytes.Buffer // which the decoder reads in place
}

var scanners = sync.Pool{New: func() any { return new(scanner) }}

// scan reads data once. The result points into data. Of a request that cannot be read it keeps
// the id, which stands before or after the params: on stdio, an error without one answers no call.
func scan(data []byte) message {
	m := scanUntilFault(data)
	switch {
	case m.rest != nil:
		return m
	case m.method == "" || !bytes.HasSuffix(bytes.TrimSpace(data), []byte("}")): // not a request, or not all of one
		return message{}
	}
	if at := bytes.LastIndex(data, []byte(`"id"`)); m.id == nil && at >= 0 {
		if end := scanUntilFault(append([]byte("{"), data[at:]...)); end.rest != nil {
			m.id = end.id
		}
	}
	return message{id: m.id}
}

func scanUntilFault(data []byte) message {
	s, _ := scanners.Get().(*scanner)
	s.open(data)
	defer func() {
		s.open(nil) // or the pool would keep a large message alive
		scanners.Put(s)
	}()

	var m message
	var argumentsEnd, argumentsSeen int
	param := func(name []byte) error {
		if string(name) == "_meta" && s.PeekKind() == '{' {
			return s.members(func(name []byte) error { return s.metaMember(name, &m) })
		}
		value, err := s.value()
		switch string(name) {
		case "arguments":
			m.arguments = value
			argumentsEnd = int(s.InputOffset())
			argumentsSeen++
		case "requestId":
			m.requestID = value
		}
		return err
	}
	err := s.members(func(name []byte) error {
		if string(name) == "params" && s.PeekKind() == '{' {
			return s.members(param)
		}
		value, err := s.value()
		switch {
		case string(name) == "id" && value.Kind() != 'n':
			m.id = value
		case string(name) == "method" && value.Kind() == '"':
			m.method = mcp.MCPMethod(rawjson.UnquoteBytes(value))
		}
		return err
	})
	if err != nil || len(bytes.Trim(data[s.InputOffset():], " \t\r\n")) > 0 {
		return m
	}
	m.rest = data
	if m.arguments != nil {
		m.rest = withoutArguments(data[:argumentsEnd-len(m.arguments)], data[argumentsEnd:], argumentsSeen > 1)
	}
	return m
}

// withoutArguments joins what stands before and after them. Unless the member is written as clients do,
// it stays with a null, so that the commas are still right and mcp-go can refuse a repeated one.
func withoutArguments(before, after []byte, repeated bool) []byte {
	if start, isUsual := bytes.CutSuffix(before, []byte(`,"arguments":`)); isUsual && !repeated {
		return slices.Concat(start, after)
	}
	return slices.Concat(before, []byte("null"), after)
}

func (s *scanner) metaMember(name []byte, m *message) error {
	value, err := s.value()
	switch string(name) {
	case "traceparent":
		m.traceparent = value
	case "tracestate":
		m.tracestate = value
	case "progressToken":
		if kind := value.Kind(); kind == '"' || kind == '0' {
			m.progressToken = value
		}
	}
	return err
}

// open is lenient, since mcp-go refuses a repeated member, and the Runner bad arguments, with better words.
func (s *scanner) open(data []byte) {
	s.data = data
	s.input = *bytes.NewBuffer(data)
	s.Reset(&s.input, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
}

// members reads an object. The function must read each member's value.
func (s *scanner) members(member func(name []byte) error) error {
	if open, err := s.ReadToken(); err != nil || open.Kind() != '{' {
		return io.ErrUnexpectedEOF
	}
	for s.PeekKind() == '"' {
		name, err := s.value()
		if err != nil {
			return err
		}
		if err := member(rawjson.UnquoteBytes(name)); err != nil {
			return err
		}
	}
	_, err := s.ReadToken()
	return err
}

// value reads a value as a part of data, since the decoder's own is spoilt by its next read.
func (s *scanner) value() (jsontext.Value, error) {
	value, err := s.ReadValue()
	end := int(s.InputOffset())
	return s.data[end-len(value) : end : end], err
}
