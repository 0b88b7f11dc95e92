package access

import (
	"encoding/hex"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/credential"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/cards/template"
	"github.com/hookcard/hookcard/exec"
)

type clientsDocument struct {
	Clients []clientEntry `key:"clients"`
}

type clientEntry struct {
	document.Origin
	Name                 string         `key:"name"`
	Enabled              *bool          `key:"enabled"`
	KeySha256            string         `key:"keySha256"`
	Match                document.Pairs `key:"match"`
	Tools                []string       `key:"tools"`
	ReadOnly             bool           `key:"readOnly"`
	MaxRequestsPerMinute int            `key:"maxRequestsPerMinute" min:"0"`
	Variables            document.Pairs `key:"variables"`
}

// clientsReader reads one version of the file.
type clientsReader struct {
	hasIssuer bool
	// resolve returns the value of a ${…} reference, or says why it has none.
	resolve  func(template.Part) (string, error)
	judge    func(variable string) credential.Verdict
	previous *clients

	report    document.Report
	next      *clients
	nameLines map[string]int
}

// read always returns a version to serve, in which whatever is in doubt is shut out.
func (r *clientsReader) read(file string, data []byte) *clients {
	r.next = r.previous.successor()
	r.nameLines = map[string]int{}

	documents, err := document.Parse(file, data)
	problem, unparsed := errors.AsType[document.Problem](err)
	switch {
	case unparsed:
		r.report.Add(problem)
		r.next.keepThoseInText(r.previous, file, data)
	case len(documents) == 0 || documents[0].Field("clients") == nil:
		r.report.Fault(document.Position{File: file, Line: 1, Column: 1}, `no list of clients; start the file with "clients:", or write "clients: []" to let no one in`)
	default:
		for _, node := range documents {
			var decoded clientsDocument
			document.Decode(node, &decoded, &r.report)
			for i := range decoded.Clients {
				r.readEntry(&decoded.Clients[i])
			}
		}
	}
	r.next.variables = sortedSet(r.next.variables)
	r.next.secrets = sortedSet(r.next.secrets)
	r.next.faults = r.report.Faults()
	r.next.unparsed = unparsed
	return r.next
}

func (r *clientsReader) readEntry(entry *clientEntry) {
	faultsBefore := r.report.Faults()
	added := &client{authority: "key"}
	added.At = entry.At("name")
	added.Caller = exec.Caller{
		Name:                 r.name(entry),
		Scope:                exec.Scope{Tools: r.tools(entry), ReadOnly: entry.ReadOnly},
		MaxRequestsPerMinute: entry.MaxRequestsPerMinute,
	}
	r.readVariables(entry, added)
	added.Caller.ID = callerID(added.identity, added.authority, added.Caller.Name)
	identified := r.readKeyOrMatch(entry, added)

	added.disabled = entry.Enabled != nil && !*entry.Enabled
	added.shutOut = added.disabled || entry.Faulty || r.report.Faults() > faultsBefore
	if identified {
		r.next.add(added)
	}
	if !identified || entry.Faulty {
		r.shutOutPrevious(added.Caller.Name)
	}
}

// shutOutPrevious is for an entry that no longer says whom it is for: it refuses those whom it was for.
func (r *clientsReader) shutOutPrevious(name string) {
	i := slices.IndexFunc(r.previous.byClaims, func(entry *client) bool { return entry.Caller.Name == name })
	if i >= 0 {
		r.next.add(r.previous.byClaims[i].asShutOut())
	}
}

func (c *client) asShutOut() *client {
	refused := *c
	refused.shutOut = true
	return &refused
}

func (r *clientsReader) name(entry *clientEntry) string {
	name := strings.TrimSpace(entry.Name)
	line, taken := r.nameLines[name]
	switch {
	case name == "" && !entry.Faulty:
		r.report.Fault(entry.At("name"), "the client has no name; add one, which the history will show")
	case name != "" && taken:
		r.report.Fault(entry.At("name"), "the name %q is also on line %d; give each client its own", name, line)
	}
	r.nameLines[name] = entry.At("name").Line
	return name
}

// readKeyOrMatch reports whether the entry says whom it is for. No message quotes keySha256, which may be the key itself.
func (r *clientsReader) readKeyOrMatch(entry *clientEntry, added *client) bool {
	match := entry.Node.Field("match")
	added.ByClaims = match != nil && match.Kind == document.Map
	hash, err := hex.DecodeString(strings.TrimSpace(entry.KeySha256))
	switch {
	case added.ByClaims && entry.KeySha256 != "":
		r.report.Fault(match.At, "the client has both keySha256 and match; make it two clients")
	case added.ByClaims:
		added.match = entry.Match
		return r.checkMatch(match, entry.Match)
	case entry.KeySha256 == "":
		if !entry.Faulty {
			r.report.Fault(entry.At("keySha256"), "the client has neither keySha256 nor match; `hookcard key` prints a key and the line to add")
		}
	case err != nil || len(hash) != len(keyHash{}):
		r.report.Fault(entry.At("keySha256"), "keySha256 is not 64 hexadecimal digits; it takes the hash that `hookcard key` prints, not the key")
	default:
		added.key = keyHash(hash)
		if twin := r.next.byKey[added.key]; twin != nil {
			r.report.Fault(entry.At("keySha256"), "client %q has the same key; `hookcard key` prints a new one", twin.Caller.Name)
			twin.shutOut = true // nothing says which of the two the key is meant to be
		}
		return true
	}
	return false
}

// checkMatch reports whether every claim has one value. With a claim missing, a match would be wider than it was meant.
func (r *clientsReader) checkMatch(match *document.Node, claims document.Pairs) bool {
	if !r.hasIssuer {
		r.report.Warn(match.At, "match lets no one in without an issuer; pass --oidc-issuer")
	}
	faultsBefore := r.report.Faults()
	r.refuseLists(match, "write a client for each")
	for _, claim := range claims {
		if claim.Value == "" {
			r.report.Fault(claim.At, "an empty %q would match every token without that claim; write its value", claim.Key)
		}
	}
	return r.report.Faults() == faultsBefore && len(claims) == len(match.Children)
}

// tools is nil, for all, only when the field is absent: a list whose last item was deleted gives none.
func (r *clientsReader) tools(entry *clientEntry) []string {
	if entry.Node.Field("tools") == nil {
		return nil
	}
	globs := []string{}
	for glob := range strings.SplitSeq(strings.Join(entry.Tools, ","), ",") {
		glob = strings.ToLower(strings.TrimSpace(glob))
		if strings.IndexAny(glob, "!-^~") == 0 { // as a name, it would give the very tool that was to be kept back
			r.report.Fault(entry.At("tools"), "%q cannot leave a tool out; list the ones to give", glob)
		} else if _, err := path.Match(glob, ""); err != nil {
			r.report.Fault(entry.At("tools"), "%q is not a pattern; write a tool's name, with * for any run of characters", glob)
		}
		if !strings.ContainsAny(glob, "*?[") {
			glob = cards.ToolName(glob)
		}
		if glob != "" {
			globs = append(globs, glob)
		}
	}
	return globs
}

// refuseLists is for Pairs, which would take a list as several pairs, and an empty one as none.
func (r *clientsReader) refuseLists(pairs *document.Node, fix string) {
	if pairs == nil || pairs.Kind != document.Map {
		return
	}
	for _, pair := range pairs.Children {
		if pair.Kind == document.List && len(pair.Children) != 1 {
			r.report.Fault(pair.At, "%q takes one value; %s", pair.Key, fix)
		}
	}
}
