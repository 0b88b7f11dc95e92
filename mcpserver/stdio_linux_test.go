package mcpserver

import (
	"io"
	"os"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

func TestInputIsPolledOnlyWhenNoOutputSharesItAndIsLeftAsItWas(t *testing.T) {
	ends, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		t.Fatal(err)
	}
	in, client := os.NewFile(uintptr(ends[0]), "in"), os.NewFile(uintptr(ends[1]), "client")
	defer in.Close()
	blocks := func() bool {
		flags, _ := unix.FcntlInt(uintptr(ends[0]), unix.F_GETFL, 0)
		return flags&unix.O_NONBLOCK == 0
	}

	polled(in, in)
	same(t, blocks(), true)

	reader, restore := polled(in, io.Discard)
	same(t, blocks(), false)
	_, _ = client.WriteString("line")
	client.Close()
	text, _ := io.ReadAll(reader)
	same(t, string(text), "line")
	restore()
	same(t, blocks(), true)
}

func TestAWidenedPipeTakesALargeAnswerWithNoReader(t *testing.T) {
	client, out, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer client.Close()
	defer out.Close()
	widen(out)
	_ = out.SetWriteDeadline(time.Now().Add(10 * time.Second))
	if _, err := out.Write(make([]byte, 200_000)); err != nil {
		t.Error(err)
	}
}
