package cli

import (
	"context"
	"net/http"

	"github.com/hookcard/hookcard/exec"
	"github.com/hookcard/hookcard/internal/pace"
)

// coresObserver tells pace of calls. That package cannot import exec, as it must be initialised first.
type coresObserver struct{ cores *pace.Cores }

func (o coresObserver) Started(ctx context.Context, _ string, _ http.Header) context.Context {
	o.cores.CallStarted()
	return ctx
}

func (o coresObserver) Finished(context.Context, *exec.Record) { o.cores.CallFinished() }
