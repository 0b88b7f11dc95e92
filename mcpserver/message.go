package mcpserver

import (
	"bytes"
	"io"
	"slices"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/mark3labs/mcp-go/mcp"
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
	// rest is the message with null for its arguments. It is nil when the message is not one JSON object.
	rest []byte

	traceparent, tracestate jsontext.Value // in params._meta
	// shape is the message less what differs from call to call: the arguments, the id, and the
	// values in _meta that MCP gives no meaning, such as a progress token.
	shape []byte
}

type scanner struct {
	jsontext.Decoder
	data  []byte
	input bytes.Buffer // which the decoder reads in place

	shape  []byte // of data[:shaped]
	shaped int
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
	var argumentsEnd int
	param := func(name []byte) error {
		if string(name) == "_meta" && s.PeekKind() == '{' {
			return s.members(func(name []byte) error { return s.metaMember(name, &m) })
		}
		value, err := s.value()
		switch string(name) {
		case "arguments":
			m.arguments, argumentsEnd = value, int(s.InputOffset())
			s.leaveOut(value)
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
			if m.id = value; isPlain(value) {
				s.leaveOut(value)
			}
		case string(name) == "method" && value.Kind() == '"':
			m.method = mcp.MCPMethod(unquote(value))
		}
		return err
	})
	if err != nil || len(bytes.Trim(data[s.InputOffset():], " \t\r\n")) > 0 {
		return m
	}
	if m.rest = data; m.arguments != nil {
		m.rest = slices.Concat(data[:argumentsEnd-len(m.arguments)], []byte("null"), data[argumentsEnd:])
	}
	if m.method == mcp.MethodToolsCall && len(m.rest) <= maxShapeBytes {
		s.shape = append(s.shape, data[s.shaped:]...)
		m.shape = s.shape
	}
	return m
}

func (s *scanner) metaMember(name []byte, m *message) error {
	value, err := s.value()
	if !isPlain(value) || bytes.HasPrefix(name, []byte("io.modelcontextprotocol/")) {
		return err
	}
	s.leaveOut(value)
	switch string(name) {
	case "traceparent":
		m.traceparent = value
	case "tracestate":
		m.tracestate = value
	}
	return err
}

// isPlain holds for a string and for a few digits, all of which mcp-go treats alike.
func isPlain(value []byte) bool {
	return len(value) > 0 && (value[0] == '"' || len(value) < 16 && len(bytes.Trim(value, "0123456789")) == 0)
}

// leaveOut keeps the value that was just read out of the shape. A byte that JSON cannot hold marks its place.
func (s *scanner) leaveOut(value []byte) {
	end := int(s.InputOffset())
	if s.shape == nil {
		s.shape = make([]byte, 0, min(len(s.data), maxShapeBytes))
	}
	s.shape, s.shaped = append(append(s.shape, s.data[s.shaped:end-len(value)]...), 0), end
}

// open is lenient, since mcp-go refuses a repeated member, and the Runner bad arguments, with better words.
func (s *scanner) open(data []byte) {
	s.data, s.input, s.shape, s.shaped = data, *bytes.NewBuffer(data), nil, 0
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
		if err := member(unquote(name)); err != nil {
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

// unquote returns the text of a JSON string that has been checked.
func unquote(quoted []byte) []byte {
	if bytes.IndexByte(quoted, '\\') < 0 {
		return quoted[1 : len(quoted)-1]
	}
	text, _ := jsontext.AppendUnquote(nil, quoted) // its only error is having replaced bad UTF-8
	return text
}
