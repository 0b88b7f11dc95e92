package access

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/hookcard/hookcard/cards/template"
	"github.com/hookcard/hookcard/exec"
)

// Variables returns every name that a caller can supply, for [exec.Sources]. A name stays when its last
// client is removed: a parameter of that name would otherwise pass to the model, which could choose any tenant.
func (g *Gate) Variables() []string { return g.variablesWith(g.clients.Load()) }

func (g *Gate) variablesWith(listed *clients) []string {
	names := slices.Clone(listed.variables)
	names = slices.AppendSeq(names, maps.Keys(g.options.VarClaims))
	names = slices.AppendSeq(names, maps.Keys(g.options.VarHeaders))
	return sortedSet(names)
}

func checkSources(o Options) error {
	for name, header := range o.VarHeaders {
		switch {
		case !template.IsName(name) || !httpguts.ValidHeaderFieldName(header):
			return fmt.Errorf("--var-header %s=%s: write name=Header, such as tenant=X-Tenant", name, header)
		case strings.EqualFold(header, "Authorization") || strings.EqualFold(header, "Proxy-Authorization"):
			return fmt.Errorf("--var-header %s=%s would pass the caller's own token on to an API; give each client a credential of its own in --clients", name, header)
		}
	}
	for name, claim := range o.VarClaims {
		if !template.IsName(name) || claim == "" {
			return fmt.Errorf("--var-claim %s=%s: write name=claim, such as user=sub", name, claim)
		}
	}
	return nil
}

func (g *Gate) headerVariables(header http.Header) (variables map[string]string, refused *refusal) {
	for name, source := range g.options.VarHeaders {
		values := header.Values(source)
		if len(values) > 1 { // one may be a gateway's and the other the client's
			return nil, &refusal{status: http.StatusBadRequest, text: "the header " + source + " is given twice"}
		}
		if len(values) == 1 && values[0] != "" {
			if variables == nil {
				variables = map[string]string{}
			}
			variables[name] = values[0]
		}
	}
	return variables, nil
}

// callerFor lays the sources of variables over each other, the weakest first.
func (g *Gate) callerFor(entry *client, v *Visitor) *exec.Caller {
	if v.claims == nil && v.headers == nil {
		return &entry.Caller
	}
	fromRequest := map[string]string{}
	maps.Copy(fromRequest, v.headers)
	for name, claim := range g.options.VarClaims {
		if value := v.claims.text(claim); value != "" {
			fromRequest[name] = value
		}
	}
	identity := maps.Clone(fromRequest)
	maps.Copy(identity, entry.identity)

	caller := entry.Caller
	caller.Variables = fromRequest
	maps.Copy(caller.Variables, entry.Caller.Variables)
	if v.claims == nil {
		caller.ID = callerID(identity, entry.authority, caller.Name)
		return &caller
	}
	subject := v.claims.text("sub")
	caller.ID = callerID(identity, g.options.OIDCIssuer, subject)
	caller.Name = strings.TrimPrefix(entry.Caller.Name+"/", "/") + subject
	return &caller
}

// callerID is the same on every replica. It is a hash because variables may be credentials.
func callerID(variables map[string]string, authority, name string) string {
	text := strconv.AppendQuote(strconv.AppendQuote(nil, authority), name)
	for _, variable := range slices.Sorted(maps.Keys(variables)) {
		text = strconv.AppendQuote(strconv.AppendQuote(text, variable), variables[variable])
	}
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:])
}
