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

// maxPooledBuffer keeps a rare large reply from staying in memory.
const maxPooledBuffer = 1 << 20

var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// readReply reads at most limit bytes, counted after net/http has unpacked them.
func readReply(_ context.Context, resp *http.Response, limit int, _ wire.Memory) (wire.Reply, error) {
	reply := wire.Reply{Status: resp.StatusCode, Header: resp.Header}
	if resp.StatusCode == http.StatusSwitchingProtocols { // its body is the connection, which no timeout covers
		return wire.Reply{}, errors.New("the API switched to another protocol than HTTP")
	}
	if resp.Body == http.NoBody {
		return reply, nil
	}
	if reply.TooLarge = resp.ContentLength > int64(limit); reply.TooLarge {
		return reply, nil
	}

	buffer, _ := buffers.Get().(*bytes.Buffer)
	buffer.Reset()
	// The stated length saves regrowing, but is believed only so far.
	buffer.Grow(int(min(resp.ContentLength, 16*maxPooledBuffer)) + bytes.MinRead)
	_, err := buffer.ReadFrom(io.LimitReader(resp.Body, max(int64(limit), int64(limit)+1)))
	body := buffer.Bytes()
	if buffer.Cap() <= maxPooledBuffer {
		body = bytes.Clone(body)
		buffers.Put(buffer)
	}
	switch {
	case len(body) > limit:
		reply.TooLarge = true
	case err != nil:
		return wire.Reply{}, brokenReply{resp.StatusCode, err}
	default:
		reply.Body = body
	}
	return reply, nil
}
