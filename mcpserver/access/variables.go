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

// Variables returns every name that a caller can supply, for [exec.Sources].
func (g *Gate) Variables() []string { return g.variablesWith(g.clients.Load()) }

func (g *Gate) variablesWith(versions ...*clients) []string {
	names := slices.AppendSeq(slices.Collect(maps.Keys(g.options.VarClaims)), maps.Keys(g.options.VarHeaders))
	for _, listed := range versions {
		if listed != nil {
			names = append(names, listed.variables...)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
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
		return &entry.caller
	}
	caller := entry.caller
	caller.Variables = map[string]string{}
	maps.Copy(caller.Variables, v.headers)
	for name, claim := range g.options.VarClaims {
		if value := v.claims.text(claim); value != "" {
			caller.Variables[name] = value
		}
	}
	maps.Copy(caller.Variables, entry.caller.Variables)
	if v.claims == nil {
		caller.ID = callerID(caller.Variables, entry.authority, caller.Name)
		return &caller
	}
	subject := v.claims.text("sub")
	caller.ID = callerID(caller.Variables, g.options.OIDCIssuer, subject)
	caller.Name = strings.TrimPrefix(entry.caller.Name+"/", "/") + subject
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
