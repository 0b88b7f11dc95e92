package jq

import (
	"bufio"
	"encoding/gob"
	"io"
	"time"
)

// The server sends a worker a job, and reads answers until one is not a Request.
// It replies to each Request with a response.

type jobKind uint8

const (
	runJob       jobKind = iota // a card's program, for its output
	conditionJob                // a card's program, for whether it holds
	checkJob                    // a model's program, only compiled
	pickJob                     // a model's program over the input
	queryJob                    // a model's program with the host's functions
)

// A job's texts are its input, and then the value of each variable.
type job struct {
	Kind      jobKind
	Program   string
	Variables []string
	Now       time.Time
	// Alone is set when no other job is under way, so that the worker may keep more memory for the next.
	Alone bool
}

// A response's one text is the JSON that was asked for.
type response struct {
	Error string
}

// An answer's one text is the program's output.
type answer struct {
	Request *Request

	Holds   bool
	Warning string
	Error   *Error

	output []byte
}

// A message is a header and some texts of JSON. Only the header is written with gob,
// which would copy each text and keep a buffer of its size for good.
type message[H job | response | answer] struct {
	Header H
	Sizes  []int
}

// pipe is one end of the connection between the server and a worker.
type pipe struct {
	reader  *bufio.Reader
	writer  *bufio.Writer
	decoder *gob.Decoder
	encoder *gob.Encoder
}

func newPipe(in io.Reader, out io.Writer) *pipe {
	reader := bufio.NewReader(in)
	writer := bufio.NewWriter(out)
	return &pipe{reader: reader, writer: writer, decoder: gob.NewDecoder(reader), encoder: gob.NewEncoder(writer)}
}

func send[H job | response | answer](p *pipe, header H, texts ...[]byte) error {
	m := message[H]{Header: header}
	for _, text := range texts {
		m.Sizes = append(m.Sizes, len(text))
	}
	if err := p.encoder.Encode(&m); err != nil {
		return err
	}
	for _, text := range texts {
		_, _ = p.writer.Write(text) // Flush returns the same error
	}
	return p.writer.Flush()
}

func receive[H job | response | answer](p *pipe) (header H, texts [][]byte, err error) {
	var m message[H]
	if err := p.decoder.Decode(&m); err != nil {
		return header, nil, err
	}
	for _, size := range m.Sizes {
		text := make([]byte, size)
		if _, err := io.ReadFull(p.reader, text); err != nil {
			return header, nil, err
		}
		texts = append(texts, text)
	}
	return m.Header, texts, nil
}

func totalSize(texts [][]byte) (size int) {
	for _, text := range texts {
		size += len(text)
	}
	return size
}

// How a worker says which limit it passed.
const (
	exitTooSlow  = 71
	exitTooLarge = 72
)

// TimeLimit is the CPU time that a program over this much JSON may use: two seconds, and one more a megabyte.
func TimeLimit(size int) time.Duration {
	return (2*time.Second + time.Duration(size)*time.Microsecond).Round(100 * time.Millisecond)
}

// memoryLimit leaves room for garbage and the decoded input, which can be fifty times its text.
func memoryLimit(size int) uint64 { return min(256<<20+100*uint64(size), 2<<30) }
