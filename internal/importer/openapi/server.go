package openapi

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/hookcard/hookcard/cards/credential"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/cards/lazyregexp"
	"github.com/hookcard/hookcard/internal/importer/draft"
	"github.com/hookcard/hookcard/internal/importer/tree"
)

var errNoServer = errors.New("the document does not say where the API is; give its address with --base-url, such as --base-url https://api.example.com")

// inBraces matches a variable of a server or a path. One that is written ${name} or {{name}} is matched whole.
var inBraces = lazyregexp.New(`\{\{[^{}/]+\}\}|\$?\{[^{}/]+\}`)

func (r *reader) setServer(op operation, route *draft.Route) error {
	if r.BaseURL != "" {
		route.BaseURL = r.overriddenServer(op, route)
		return nil
	}
	server := r.server(op, route)
	if !isAbsolute(server) {
		base, err := url.Parse(r.Location)
		if err != nil || r.Location == "" {
			return errNoServer
		}
		resolved, err := base.Parse(cmp.Or(server, "/"))
		if err != nil {
			return errNoServer
		}
		// The user and the query were for fetching the document.
		resolved.User = nil
		resolved.RawQuery = ""
		server = resolved.String()
	}
	if strings.HasPrefix(server, "//") {
		server = "https:" + server
	}
	u := draft.SplitURL(server)
	if u.Scheme == "" && !draft.IsMarked(u.Host) {
		u.Scheme = "https"
	}
	for _, entry := range draft.SplitQuery(u.Query) {
		route.AddQuery(entry.Key, route.ConcealNamed(entry.Key, entry.Value, "the server's "+entry.Key))
	}
	return route.SetServer(u, route.ConcealPath(u))
}

// overriddenServer returns BaseURL. If that is only a host and the document gives only a path, they are joined.
func (r *reader) overriddenServer(op operation, route *draft.Route) string {
	given := draft.SplitURL(r.BaseURL)
	if strings.Trim(given.Path, "/") != "" || given.Query != "" {
		return r.BaseURL
	}
	base := strings.TrimRight(r.BaseURL, "/")
	scratch := draft.NewSet("").NewRoute(r.Name) // the variables of a server that is not used are not asked for
	if server := r.server(op, scratch); isAbsolute(server) {
		if path := strings.Trim(draft.SplitURL(strings.TrimPrefix(server, "//")).Path, "/"); path != "" && !draft.IsMarked(path) {
			r.set.Note(fmt.Sprintf("the document's server ends in /%s and --base-url does not; add that if the API needs it", path))
		}
		return base
	}
	path := strings.Trim(strings.TrimLeft(r.server(op, route), "."), "/")
	return strings.TrimRight(base+"/"+route.PathTemplate(path), "/")
}

// isAbsolute accepts "api.example.com/v1" too, which the rules make a relative path and no author means so.
func isAbsolute(server string) bool {
	first, _, _ := strings.Cut(server, "/")
	return strings.HasPrefix(server, "//") || draft.IsMarked(first) || strings.ContainsAny(strings.Trim(first, "."), ".:") && !isVersion(first)
}

func isVersion(segment string) bool {
	return strings.Trim(segment, "vV0123456789.") == "" && strings.Count(segment, ".") < 3
}

// server returns the marked URL of the operation's server, which may be relative or empty.
func (r *reader) server(op operation, route *draft.Route) string {
	if r.isSwagger && r.root.Member("servers") == nil {
		return r.swaggerServer(op, route)
	}
	var servers []*document.Node
	for _, owner := range []*document.Node{op.node, op.item, r.root} {
		servers = tree.Items(owner.Member("servers"))
		if len(servers) > 0 {
			break
		}
	}
	if len(servers) == 0 {
		return ""
	}
	address := func(server *document.Node) string {
		if server.IsScalar() {
			return strings.TrimSpace(server.Text)
		}
		return strings.TrimSpace(tree.Text(server, "url"))
	}
	chosen := servers[max(0, slices.IndexFunc(servers, func(s *document.Node) bool {
		return isAbsolute(address(s)) || strings.HasPrefix(address(s), "{")
	}))]
	if secure := slices.IndexFunc(servers, func(s *document.Node) bool {
		return address(s) == strings.Replace(address(chosen), "http:", "https:", 1)
	}); secure >= 0 {
		chosen = servers[secure]
	}
	if len(servers) > 1 && r.BaseURL == "" {
		r.set.Note(fmt.Sprintf("the document lists %d servers and %s is used; --base-url chooses another", len(servers), draft.SplitURL(address(chosen)).Host))
	}
	return fillVariables(address(chosen), chosen.Member("variables"), route)
}

func (r *reader) swaggerServer(op operation, route *draft.Route) string {
	host := strings.TrimRight(tree.Text(r.root, "host"), "/")
	path := "/" + strings.TrimLeft(tree.Text(r.root, "basePath"), "/")
	schemes := tree.Texts(op.node, "schemes")
	if schemes == nil {
		schemes = tree.Texts(r.root, "schemes")
	}
	switch {
	case host == "" || strings.Contains(host, "://"):
	case slices.Contains(schemes, "http") && !slices.Contains(schemes, "https"),
		schemes == nil && strings.HasPrefix(r.Location, "http:"):
		host = "http://" + host
	default:
		host = "https://" + host
	}
	return fillVariables(host+path, nil, route)
}

// fillVariables puts in each variable's default, or an environment variable where that is missing or a credential.
func fillVariables(server string, variables *document.Node, route *draft.Route) string {
	return inBraces().ReplaceAllStringFunc(server, func(written string) string {
		name := strings.Trim(written, "${}")
		variable := variables.Member(name)
		value := cmp.Or(append([]string{tree.Text(variable, "default")}, tree.Texts(variable, "enum")...)...)
		isOptional := variable.Member("default").IsScalar() && value == "" && strings.Index(server, written) > strings.LastIndexAny(server, ".")
		if isOptional || value != "" && !strings.ContainsAny(value, "{}<> ") && !credential.IsField(name, value) {
			return value
		}
		return route.Own(name, "", fmt.Sprintf("the {%s} of the server's address", name))
	})
}
