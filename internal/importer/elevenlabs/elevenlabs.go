// Package elevenlabs reads ElevenLabs webhook tools into cards, in the API's shape or the dashboard's.
// Files that are written by hand mix the two, so each field is told apart by itself.
package elevenlabs

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/cards/lazyregexp"
	"github.com/hookcard/hookcard/internal/importer/draft"
	"github.com/hookcard/hookcard/internal/importer/tree"
)

// Options steer the reading of tools.
type Options struct {
	Name    string // of the route; default: the tool's
	BaseURL string // in place of the tool's scheme and host
}

// Recognise reports whether a document holds tools: one, a list, or an agent's.
func Recognise(root *document.Node) bool {
	return slices.ContainsFunc(tools(root), func(tool *document.Node) bool {
		return tool.Member("api_schema") != nil || slices.Contains([]string{"client", "system"}, tree.Text(tool, "type")) && tool.Member("name") != nil
	})
}

func tools(root *document.Node) []*document.Node {
	ofAgent := root.Member("conversation_config").Member("agent").Member("prompt").Member("tools")
	var found []*document.Node
	for _, tool := range tree.Items(cmp.Or(ofAgent, root.Member("tools"), root)) {
		found = append(found, cmp.Or(tool.Member("tool_config"), tool))
	}
	return found
}

// Read adds a route to set for each webhook tool, or the reason why there is none.
func Read(root *document.Node, set *draft.Set, o Options) {
	for _, tool := range tools(root) {
		route, err := convert(tool, set, o)
		if err == nil {
			err = set.Add(route)
		}
		if _, hasPosition := errors.AsType[document.Problem](err); err != nil && !hasPosition {
			err = document.Problem{Position: tool.At, Message: err.Error()}
		}
		if err != nil {
			set.LeaveOut(cmp.Or(tree.Text(tool, "name"), "a tool without a name"), err)
		}
	}
}

// converter makes the route of one tool.
type converter struct {
	*draft.Route
	api *document.Node
}

func convert(tool *document.Node, set *draft.Set, o Options) (*draft.Route, error) {
	api := tool.Member("api_schema")
	if kind := cmp.Or(tree.Text(tool, "type"), "webhook"); !strings.EqualFold(kind, "webhook") {
		return nil, fmt.Errorf("a %s tool makes no HTTP call", kind)
	}
	if tree.Text(api, "url") == "" {
		return nil, errors.New("it has no api_schema.url; add one")
	}
	server := draft.SplitURL(cmp.Or(o.BaseURL, tree.Text(api, "url")))
	c := &converter{Route: set.NewRouteOn(server), api: api}
	c.Name = draft.SnakeCase(cmp.Or(o.Name, tree.Text(tool, "name")))
	c.Description = draft.Redact(strings.TrimSpace(tree.Text(tool, "description")))
	if err := c.SetMethod(cmp.Or(tree.Text(api, "method"), "GET")); err != nil {
		return nil, err
	}
	c.reserveVariables(api)
	for _, step := range []func() error{c.addURL, c.addQuery, c.addHeaders, c.addBody} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	c.BaseURL = cmp.Or(strings.TrimRight(o.BaseURL, "/"), c.BaseURL)
	c.addSettings(tool)
	return c.Route, nil
}

// slot matches a platform variable, {{name}}, or a path parameter, {name}.
var slot = lazyregexp.New(`\$?\{\{ *([\w.-]+) *\}\}|\$?\{([^{}/]+)\}`)

// reserveVariables keeps parameters from taking a variable's name, which would hand the variable to the model.
func (c *converter) reserveVariables(n *document.Node) {
	if (n.Key == "dynamic_variable" || n.Key == "variable_name") && n.Text != "" {
		c.Take(n.Text)
	}
	if n.Key != "description" {
		for _, match := range slot().FindAllStringSubmatch(n.Text, -1) {
			if match[1] != "" {
				c.Take(match[1])
			}
		}
	}
	for _, child := range n.Children {
		c.reserveVariables(child)
	}
}

// variable returns the mark for a dynamic variable. A host or a credential must come from the environment.
func (c *converter) variable(name string, isHost, isCredential bool) string {
	purpose := "the dynamic variable " + name
	label, isEnvironment := strings.CutPrefix(strings.Replace(name, "system__env_", "system_env__", 1), "system_env__")
	label, isSecret := strings.CutPrefix(label, "secret__")
	switch {
	case isCredential || isSecret || draft.IsCredentialField(name, ""):
		return c.Own(draft.CredentialSuffix(label), label, purpose)
	case isHost || isEnvironment:
		return c.Own(label, label, purpose)
	}
	return c.Flag(name, purpose)
}

// markVariables returns text with a mark for each {{variable}}.
func (c *converter) markVariables(text string, isHost, isCredential bool) string {
	return slot().ReplaceAllStringFunc(text, func(written string) string {
		name := slot().FindStringSubmatch(written)[1]
		if name == "" {
			return written
		}
		return written[:strings.IndexByte(written, '{')] + c.variable(name, isHost, isCredential)
	})
}

func (c *converter) addURL() error {
	u := draft.SplitURL(tree.Text(c.api, "url"))
	u.Host = c.markVariables(u.Host, true, false)
	u.User = c.markVariables(u.User, false, true)
	if strings.Contains(u.Host, "{") {
		return errors.New("its host has a path parameter, and a model may not choose where a request goes; use a {{variable}}")
	}
	if u.Scheme == "" && !draft.IsMarked(u.Host) {
		u.Scheme = "https"
	}
	if err := cmp.Or(c.SetServer(u, ""), draft.CheckPath(u.Path)); err != nil {
		return err
	}
	declared := fields(c.api.Member("path_params_schema"))
	marks := map[string]string{}
	fill := func(text string, isCredential bool) string {
		return slot().ReplaceAllStringFunc(c.markVariables(text, false, isCredential), func(written string) string {
			name := strings.Trim(written, "${}")
			i := slices.IndexFunc(declared, func(f field) bool { return f.name == name })
			switch {
			case i < 0 && written[0] == '$':
				return written
			case i < 0:
				i = len(declared)
				declared = append(declared, field{name: name})
			}
			if marks[name] == "" {
				declared[i].required = true // the text around it is no use without it
				marks[name] = c.slotFor(declared[i])
			}
			return written[:strings.IndexByte(written, '{')] + marks[name]
		})
	}
	c.Path = c.PathTemplate(fill(c.ConcealPath(u), false))
	for _, entry := range draft.SplitQuery(u.Query) {
		c.AddQuery(entry.Key, c.ConcealNamed(entry.Key, fill(entry.Value, draft.IsCredential(entry.Key)), entry.Key+" in the query"))
	}
	return nil
}

// slotFor returns the mark for a path parameter, whoever supplies it.
func (c *converter) slotFor(f field) string {
	p := c.parameter(f, cards.InPath)
	if p.Value != nil && strings.Contains(p.Value.Text, "{") { // a variable needs no parameter to carry it
		return c.Mark(p.Value.Text)
	}
	return c.Placeholder(p)
}

func (c *converter) addQuery() error {
	for _, f := range fields(c.api.Member("query_params_schema")) {
		if f.holdsFixed() && !f.isFixed() || f.hidesVariable(false) {
			return fmt.Errorf("its query parameter %s mixes fixed values with the model's, which a card cannot send", f.name)
		}
		c.Add(c.parameter(f, cards.InQuery))
	}
	return nil
}

func (c *converter) addHeaders() error {
	if c.api.Member("auth_connection").String() != "" {
		c.SetAuthorization("Bearer", c.Own("token", c.api.Member("auth_connection").String(), "a token for the tool's auth connection"))
		c.Note("its auth connection stays with ElevenLabs; if that is not a bearer token, change auth on the card")
	}
	headers := c.api.Member("request_headers")
	for _, header := range cmp.Or(headers, tree.List()).Children {
		name := cmp.Or(header.Key, tree.Text(header, "name"))
		if name == "" {
			continue
		}
		value := cmp.Or(header.Member("value"), header)
		isCredential := draft.IsCredential(name)
		variable := cmp.Or(tree.Text(header, "variable_name"), tree.Text(header, "dynamic_variable"), tree.Text(value, "variable_name"))
		var marked string
		switch {
		case tree.Text(header, "type") == "secret" || cmp.Or(tree.Text(header, "secret_id"), tree.Text(value, "secret_id")) != "":
			marked = c.Own(draft.CredentialSuffix(name), header.String(), "the secret that is the whole "+name+" header")
		case tree.Text(header, "env_var_label") != "":
			marked = c.variable("system_env__"+tree.Text(header, "env_var_label"), false, isCredential)
		case variable != "":
			marked = c.variable(variable, false, isCredential)
		case value.IsScalar() && value.Text != "":
			marked = c.markVariables(value.Text, false, isCredential)
		default:
			continue
		}
		if err := c.AddHeader(name, strings.TrimSpace(marked)); err != nil {
			return err
		}
	}
	return nil
}

func (c *converter) addSettings(tool *document.Node) {
	const defaultSeconds = 20
	written := tree.Text(tool, "response_timeout_secs")
	seconds, err := strconv.ParseFloat(cmp.Or(written, strconv.Itoa(defaultSeconds)), 64)
	if err != nil || !(seconds >= 1) {
		seconds = defaultSeconds
		c.Note("its response_timeout_secs is %q, not 1 or more seconds, so its timeout is %d s", written, defaultSeconds)
	}
	c.Timeout = new(document.Duration(min(seconds, 300) * float64(time.Second)))
	if tree.Text(tool, "execution_mode") == "async" {
		c.ExecutionMode = cards.ModeBackground
	}
	if tree.Text(tool, "tool_error_handling_mode") == "hide" {
		c.ErrorHandling = "hide"
	}
	if len(tree.Items(tool.Member("assignments"))) > 0 {
		c.Note("its assignments are not carried over; the model reads those values in the reply")
	}
	switch filter := c.api.Member("response_filter"); tree.Text(filter, "mode") {
	case "hide_all":
		c.Transform = `"OK"`
	case "allow":
		c.Transform = picking(tree.Texts(filter, "filters"))
	}
}

// picking returns a jq program that keeps only these dot paths. responseMapping would show the whole reply when none matches.
func picking(paths []string) string {
	var members []string
	for _, path := range paths {
		var steps []string
		for step := range strings.SplitSeq(path, ".") {
			if _, err := strconv.ParseUint(step, 10, 31); err != nil {
				step = string(document.AppendQuoted(nil, step))
			}
			steps = append(steps, "["+step+"]")
		}
		members = append(members, fmt.Sprintf("%s: (try .%s catch null)", document.AppendQuoted(nil, path), strings.Join(steps, "")))
	}
	return "{" + strings.Join(members, ", ") + "}"
}
