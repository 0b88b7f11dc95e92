package access

import (
	"slices"

	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/exec"
)

// Client is an entry of the clients file that is let in.
type Client struct {
	// Caller holds the entry's own variables, without those of a request.
	Caller exec.Caller
	// ByClaims is true of an entry with match, and false of one with a key.
	ByClaims bool
	At       document.Position
}

// client is any entry. One that is shut out stays listed, so that its callers do not pass under a later, wider entry.
type client struct {
	Client
	shutOut   bool
	disabled  bool // it is shut out by its own word, not for a fault
	key       keyHash
	match     document.Pairs
	authority string            // who vouches for its name
	identity  map[string]string // its variables as they count for Caller.ID
}

// clients is one version of the clients file.
type clients struct {
	entries  []*client // in file order
	byKey    map[keyHash]*client
	byClaims []*client

	// variables and secrets are those of this version and of every earlier one.
	variables, secrets []string

	faults   int
	unparsed bool
}

// successor returns a version without entries, which remembers what c remembers.
func (c *clients) successor() *clients {
	return &clients{byKey: map[keyHash]*client{}, variables: slices.Clone(c.variables), secrets: slices.Clone(c.secrets)}
}

func (c *clients) add(entry *client) {
	c.entries = append(c.entries, entry)
	if entry.ByClaims {
		c.byClaims = append(c.byClaims, entry)
	} else {
		c.byKey[entry.key] = entry
	}
}

func (c *clients) matching(token claims) *client {
	for _, entry := range c.byClaims {
		if !slices.ContainsFunc(entry.match, func(want document.Pair) bool { return !token.has(want.Key, want.Value) }) {
			return entry
		}
	}
	return nil
}

func (c *clients) admitted() []Client {
	var admitted []Client
	for _, entry := range c.entries {
		if !entry.shutOut {
			admitted = append(admitted, entry.Client)
		}
	}
	return admitted
}

// Clients returns the entries of the clients file that are let in now.
func (g *Gate) Clients() []Client { return g.clients.Load().admitted() }

// ClientFaults returns how many faults the clients file has now, and whether it does not even parse.
func (g *Gate) ClientFaults() (faults int, unparsed bool) {
	listed := g.clients.Load()
	return listed.faults, listed.unparsed
}

// Secrets returns every credential that clients' variables have held since start-up, for redaction.
// The caller must not change the slice.
func (g *Gate) Secrets() []string { return g.clients.Load().secrets }

func sortedSet(items []string) []string {
	slices.Sort(items)
	return slices.Compact(items)
}
