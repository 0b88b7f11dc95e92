// Package exec loads cards and runs their tools. Every caller, be it an MCP client, a command or
// the console, goes the same way: [Runner.Prepare] checks the arguments and renders the request,
// with no side effect, and [Runner.Do] admits it, runs it and presents the result.
//
// A tool has a run: one request, all pages, steps, or that of a built-in tool. Each makes its requests through fetch.
package exec

import (
	"cmp"
	"log/slog"
	"os"
	"sync"
	"sync/atomic"

	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/exec/egress"
	"github.com/hookcard/hookcard/exec/fair"
	"github.com/hookcard/hookcard/exec/send"
)

// Sources says where cards are and what they can refer to.
type Sources struct {
	Paths  []string
	Getenv func(name string) string // for ${NAME}; nil is the process's environment
	// Variables fill {{name}} for every caller.
	Variables map[string]string
	// CallerVariables are the names that a Caller may supply. They are hidden from every model.
	CallerVariables []string
	// Agent chooses among the agents of a HINOW workflow.
	Agent string
}

// Options configure a Runner. Only Paths is needed.
type Options struct {
	Sources
	Guard     *egress.Guard // nil allows public addresses only
	Vault     send.Vault    // for rotated refresh tokens
	Limiter   Limiter       // nil is in memory
	Store     Store         // nil is in memory
	Observers []Observer
	Scope     Scope // binds every caller

	Mock        bool // mocks answer, and nothing is sent
	Blocking    bool // every route waits for its reply
	MaxInFlight int  // 0 is no limit
	// Attended is set when a person waits for the calls, so that under Blocking a background route still has its full time.
	Attended bool
	// LoginFlags are what hookcard login needs to find this process's values and tokens.
	LoginFlags []string

	Version string       // for User-Agent
	Log     *slog.Logger // nil logs nothing
}

// Runner is safe for concurrent use.
type Runner struct {
	options  Options
	catalog  atomic.Pointer[catalog]
	inFlight *fair.Slots // nil without a limit
	memory   memoryBudget
	secrets  knownSecrets
	detached detachedCalls

	reloading sync.Mutex // guards the rest
	loader    *loader
	listeners []func()
}

// New loads the cards. A fault in them is no error, but one of the [Runner.Problems].
func New(options Options) (*Runner, error) {
	if options.Getenv == nil {
		options.Getenv = os.Getenv
	}
	if options.Guard == nil {
		guard, err := egress.New(egress.Options{Getenv: options.Getenv})
		if err != nil {
			return nil, err
		}
		options.Guard = guard
	}
	options.Limiter = cmp.Or(options.Limiter, NewMemoryLimiter())
	options.Store = cmp.Or(options.Store, NewMemoryStore())
	options.Log = cmp.Or(options.Log, slog.New(slog.DiscardHandler))

	r := &Runner{options: options}
	if options.MaxInFlight > 0 {
		r.inFlight = fair.NewSlots(options.MaxInFlight)
	}
	sender := send.New(options.Guard, options.Vault)
	sender.LoginFlags = options.LoginFlags
	sender.OnSecrets = r.secrets.addFetched
	r.loader = newLoader(compiler{
		Sources:   options.Sources,
		guard:     options.Guard,
		sender:    sender,
		userAgent: "hookcard/" + cmp.Or(options.Version, "dev"),
		offline:   options.Mock,
	})
	scan := r.loader.scan(false)
	if scan.err != nil {
		return nil, scan.err
	}
	r.publish()
	return r, nil
}

// Problems returns the faults and warnings of the cards as they are now, in file order.
func (r *Runner) Problems() []document.Problem { return r.catalog.Load().problems }

// Catalog returns every route, the disabled and the withheld too.
func (r *Runner) Catalog() []*Tool { return r.catalog.Load().routes }

// Files returns the card files that were found at the paths, the bases among them too.
func (r *Runner) Files() []string { return r.catalog.Load().load.paths }

// Notes returns a line for each base that is not served by itself, and one for all that was skipped as not being a card.
func (r *Runner) Notes() []string { return r.catalog.Load().load.notes }

// Tools returns what a caller may list and call; nil is the local user.
// Callers of the same scope get the same View until the next reload.
func (r *Runner) Tools(caller *Caller) *View {
	return r.catalog.Load().view(cmp.Or(caller, localUser).Scope)
}

var localUser = &Caller{}

// Close cancels background reads, and waits for every other call that was accepted and is still running.
func (r *Runner) Close() {
	r.detached.close()
	r.loader.sender.Wait()
}
