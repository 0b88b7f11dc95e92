package access

import (
	"encoding/hex"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/cards/template"
	"github.com/hookcard/hookcard/exec"
)

// clients is one good version of the clients file.
type clients struct {
	byKey     map[keyHash]*client
	byClaims  []*client // in file order
	variables []string
}

// client is an entry, before the variables of a request are laid under its own.
type client struct {
	caller    exec.Caller
	authority string // who vouches for its name
	match     document.Pairs
}

func newClient(authority string, caller exec.Caller) *client {
	caller.ID = callerID(caller.Variables, authority, caller.Name)
	return &client{caller: caller, authority: authority}
}

func (c *clients) matching(token claims) *client {
	for _, entry := range c.byClaims {
		if !slices.ContainsFunc(entry.match, func(want document.Pair) bool { return !token.has(want.Key, want.Value) }) {
			return entry
		}
	}
	return nil
}

type clientsDocument struct {
	Clients []clientEntry `key:"clients"`
}

type clientEntry struct {
	document.Origin
	Name                 string         `key:"name"`
	KeySha256            string         `key:"keySha256"`
	Match                document.Pairs `key:"match"`
	Tools                []string       `key:"tools"`
	ReadOnly             bool           `key:"readOnly"`
	MaxRequestsPerMinute int            `key:"maxRequestsPerMinute" min:"0"`
	Variables            document.Pairs `key:"variables"`
}

// clientsReader checks one version of the file.
type clientsReader struct {
	report    *document.Report
	hasIssuer bool
	// resolve returns the value of a ${…} reference, or says why it has none.
	resolve func(template.Part) (string, error)
}

func (r clientsReader) read(file string, data []byte) *clients {
	documents, err := document.Parse(file, data)
	if problem, ok := errors.AsType[document.Problem](err); ok {
		r.report.Add(problem)
		return nil
	}
	if len(documents) == 0 || documents[0].Field("clients") == nil {
		r.report.Fault(document.Position{File: file, Line: 1, Column: 1}, `no list of clients; start the file with "clients:", or write "clients: []" to let no one in`)
		return nil
	}
	var entries []clientEntry
	for _, node := range documents {
		var decoded clientsDocument
		document.Decode(node, &decoded, r.report)
		entries = append(entries, decoded.Clients...)
	}

	listed, lines := &clients{byKey: map[keyHash]*client{}}, map[string]int{}
	for _, entry := range entries {
		name := strings.TrimSpace(entry.Name)
		if line, taken := lines[name]; taken && name != "" {
			r.report.Fault(entry.At("name"), "the name %q is also on line %d; give each client its own", name, line)
		} else if name == "" && !entry.Faulty {
			r.report.Fault(entry.At("name"), "the client has no name; add one, which the history will show")
		}
		lines[name] = entry.At("name").Line
		added := newClient("key", exec.Caller{
			Name:                 name,
			Scope:                exec.Scope{Tools: r.tools(&entry), ReadOnly: entry.ReadOnly},
			Variables:            r.variables(&entry),
			MaxRequestsPerMinute: entry.MaxRequestsPerMinute,
		})
		listed.variables = slices.AppendSeq(listed.variables, maps.Keys(added.caller.Variables))
		r.index(listed, &entry, added)
	}
	return listed
}

// index files a client under its key or its claims. No message quotes keySha256, which may be the key itself.
func (r clientsReader) index(listed *clients, entry *clientEntry, added *client) {
	match := entry.Node.Field("match")
	byClaims := match != nil && match.Kind == document.Map
	hash, err := hex.DecodeString(strings.TrimSpace(entry.KeySha256))
	switch {
	case byClaims && entry.KeySha256 != "":
		r.report.Fault(match.At, "the client has both keySha256 and match; make it two clients")
	case byClaims:
		if !r.hasIssuer {
			r.report.Warn(match.At, "match lets no one in without an issuer; pass --oidc-issuer")
		}
		r.refuseLists(match, "write a client for each")
		for _, claim := range entry.Match {
			if claim.Value == "" {
				r.report.Fault(claim.At, "an empty %q would match every token without that claim; write its value", claim.Key)
			}
		}
		added.match, listed.byClaims = entry.Match, append(listed.byClaims, added)
	case entry.KeySha256 == "":
		if !entry.Faulty {
			r.report.Fault(entry.At("keySha256"), "the client has neither keySha256 nor match; `hookcard key` prints a key and the line to add")
		}
	case err != nil || len(hash) != len(keyHash{}):
		r.report.Fault(entry.At("keySha256"), "keySha256 is not 64 hexadecimal digits; it takes the hash that `hookcard key` prints, not the key")
	case listed.byKey[keyHash(hash)] != nil:
		r.report.Fault(entry.At("keySha256"), "client %q has the same key; `hookcard key` prints a new one", listed.byKey[keyHash(hash)].caller.Name)
	default:
		listed.byKey[keyHash(hash)] = added
	}
}

// tools is nil, for all, only when the field is absent: a list whose last item was deleted gives none.
func (r clientsReader) tools(entry *clientEntry) []string {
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

// variables keeps a name whose value cannot be had, as empty, so that no weaker source fills it.
func (r clientsReader) variables(entry *clientEntry) map[string]string {
	r.refuseLists(entry.Node.Field("variables"), "write it as text, in quotes")
	variables := map[string]string{}
	for _, pair := range entry.Variables {
		parts, err := template.Parse(template.EscapePlaceholders(pair.Value))
		if !template.IsName(pair.Key) {
			r.report.Fault(pair.At, "%q cannot name a variable; use up to 64 letters, digits, _ . and -", pair.Key)
		} else if err != nil {
			r.report.Fault(pair.At, "%v", err)
		}
		if variables[pair.Key], err = r.expand(parts); err != nil {
			r.report.Warn(pair.At, "%v; calls that need %s will fail until it is", err, pair.Key)
		}
	}
	return variables
}

// refuseLists is for Pairs, which would take a list as several pairs, and an empty one as none.
func (r clientsReader) refuseLists(pairs *document.Node, cure string) {
	if pairs == nil || pairs.Kind != document.Map {
		return
	}
	for _, pair := range pairs.Children {
		if pair.Kind == document.List && len(pair.Children) != 1 {
			r.report.Fault(pair.At, "%q takes one value; %s", pair.Key, cure)
		}
	}
}

func (r clientsReader) expand(parts []template.Part) (string, error) {
	var text strings.Builder
	for _, part := range parts {
		value, err := part.Text, error(nil)
		if part.Kind != template.Literal {
			value, err = r.resolve(part)
		}
		if err != nil && !part.HasDefault {
			return "", err
		} else if err != nil {
			value = part.Default
		}
		text.WriteString(value)
	}
	return text.String(), nil
}
