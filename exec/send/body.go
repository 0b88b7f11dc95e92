package send

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"sync"

	"github.com/hookcard/hookcard/exec/wire"
)

const (
	// smallReply is read without asking for room. A thousand at once are within what the server can spare.
	smallReply = 64 << 10
	// mediumReply is the first room asked for a reply of unknown length, and the largest buffer that is used again.
	mediumReply = 1 << 20
	// largestStep keeps a generous maxResponseBytes from reserving far more than a reply needs.
	largestStep = 16 << 20
)

var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// readReply reads at most limit bytes, counted after net/http has unpacked them. memory may be nil.
func readReply(ctx context.Context, resp *http.Response, limit int, memory wire.Memory) (wire.Reply, error) {
	reply := wire.Reply{Status: resp.StatusCode, Header: resp.Header}
	if resp.StatusCode == http.StatusSwitchingProtocols { // its body is the connection, which no timeout covers
		return wire.Reply{}, errors.New("the API switched to another protocol than HTTP")
	}
	reply.TooLarge = resp.ContentLength > int64(limit)
	if resp.Body == http.NoBody || reply.TooLarge {
		return reply, nil
	}

	buffer, _ := buffers.Get().(*bytes.Buffer)
	buffer.Reset()
	reserved, err := readWithin(ctx, buffer, resp, limit, memory)
	body := buffer.Bytes()
	if buffer.Cap() <= mediumReply {
		body = bytes.Clone(body)
		buffers.Put(buffer)
	}
	switch {
	case len(body) > limit:
		reply.TooLarge = true
	case err != nil:
		reply = wire.Reply{}
		err = brokenReply{resp.StatusCode, err}
	default:
		reply.Body = body
	}
	if unused := reserved - len(reply.Body); reserved > 0 && unused > 0 {
		memory.Release(unused)
	}
	if reply.TooLarge {
		return reply, nil
	}
	return reply, err
}

// readWithin reads until the body ends or passes limit, and asks for room before each step.
func readWithin(ctx context.Context, buffer *bytes.Buffer, resp *http.Response, limit int, memory wire.Memory) (reserved int, _ error) {
	for buffer.Len() <= limit {
		step := nextStep(buffer.Len(), resp.ContentLength, limit)
		if room := buffer.Len() + step; memory != nil && room > smallReply {
			if err := memory.Reserve(ctx, room-reserved); err != nil {
				return reserved, err
			}
			reserved = room
		}
		if resp.ContentLength > 0 {
			buffer.Grow(step + bytes.MinRead)
		}
		read, err := buffer.ReadFrom(io.LimitReader(resp.Body, int64(step)))
		if err != nil || read < int64(step) {
			return reserved, err
		}
	}
	return reserved, nil
}

// nextStep returns how many bytes to read next. It goes one past a known end, to see that it is the end.
func nextStep(read int, statedLength int64, limit int) int {
	step := largestStep
	switch {
	case statedLength >= int64(read):
		step = int(min(statedLength-int64(read), largestStep)) + 1
	case read < smallReply:
		step = smallReply
	case read < mediumReply:
		step = mediumReply - read
	}
	return min(step-1, limit-read) + 1
}
