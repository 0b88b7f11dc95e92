package openapi

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/internal/importer/draft"
	"github.com/hookcard/hookcard/internal/importer/tree"
)

// schemeKind is how a security scheme is sent. Of two that serve as many operations, the earlier is chosen.
type schemeKind int

const (
	authorization schemeKind = iota // a token in that header
	headerKey
	clientCredentials
	accessToken // from an OAuth2 flow that needs a person
	basic
	queryKey
	cookieKey
	clientCertificate
	unsupported
)

type scheme struct {
	id     string
	kind   schemeKind
	name   string // of the header, query entry or cookie
	prefix string // before the token in Authorization
	node   *document.Node
	serves int // operations
}

// security picks, among the ways in that each operation allows, those that need the fewest variables over all.
type security struct {
	*reader
	schemes map[string]*scheme
	// assumed stands for the document's own when it defines schemes and applies none.
	assumed []*document.Node
	// isOptional: every operation that takes a credential also works without.
	isOptional bool
	// login is the scheme with an authorization-code flow, if signing in is the only way in that the document offers.
	login *scheme
}

func (r *reader) newSecurity(operations []operation) *security {
	s := &security{reader: r, schemes: map[string]*scheme{}, isOptional: true}
	everyScheme := []*document.Node{tree.Mapping()} // or none
	var login *scheme
	for _, entry := range cmp.Or(r.root.Member("components").Member("securitySchemes"), r.root.Member("securityDefinitions")).Members() {
		node, _ := r.follow(entry)
		known := readScheme(entry.Key, node)
		s.schemes[entry.Key] = known
		everyScheme = append(everyScheme, tree.Mapping(tree.Named(entry.Key, tree.List())))
		if login == nil && known.codeFlow() != nil {
			login = known
		}
	}
	isApplied := false
	hasOtherWay := false
	for _, op := range operations {
		requirements := s.requirements(op)
		for _, requirement := range requirements {
			for _, use := range requirement.Members() {
				if known := s.schemes[use.Key]; known != nil {
					known.serves++
					isApplied = true
				}
			}
			hasOtherWay = hasOtherWay || s.needsNoPerson(requirement)
			r.work += len(requirement.Members()) / 16
			if r.work > maxWork {
				return s
			}
		}
		s.isOptional = s.isOptional && (len(requirements) == 0 || slices.ContainsFunc(requirements, isAnonymous))
	}
	if !isApplied {
		s.assumed = everyScheme
		s.isOptional = true
		hasOtherWay = slices.ContainsFunc(everyScheme, s.needsNoPerson)
	}
	// A card that signs in sends nothing until then, which would shut off an API that works without.
	if !hasOtherWay && (!s.isOptional || !isApplied) {
		s.login = login
	}
	return s
}

// needsNoPerson reports whether a requirement can be met by a credential that no one has to sign in for.
func (s *security) needsNoPerson(requirement *document.Node) bool {
	isPersonal := func(use *document.Node) bool { return s.schemes[use.Key].kind == accessToken }
	return s.score(requirement) != nil && !slices.ContainsFunc(requirement.Children, isPersonal)
}

func isAnonymous(requirement *document.Node) bool { return len(requirement.Members()) == 0 }

func (s *security) requirements(op operation) []*document.Node {
	if stated := cmp.Or(op.node.Member("security"), s.root.Member("security")); stated != nil {
		return tree.Items(stated)
	}
	return s.assumed
}

func readScheme(id string, n *document.Node) *scheme {
	s := &scheme{id: id, kind: unsupported, name: tree.Text(n, "name"), node: n}
	kind := strings.ToLower(tree.Text(n, "type"))
	method := tree.Text(n, "scheme")
	switch {
	case kind == "basic" || kind == "http" && strings.EqualFold(method, "basic"):
		s.kind = basic
	case kind == "http" && slices.Contains([]string{"digest", "negotiate", "ntlm", "hoba", "mutual"}, strings.ToLower(method)):
	case kind == "bearer" || kind == "http" && (method == "" || strings.EqualFold(method, "bearer")):
		s.kind = authorization
		s.prefix = "Bearer"
	case kind == "http" && draft.CheckHeaderName(method) == nil: // a scheme is spelled as a header's name is
		s.kind = authorization
		s.prefix = method
	case kind == "oauth2" && tokenURL(n) != "":
		s.kind = clientCredentials
	case kind == "oauth2" || kind == "openidconnect":
		s.kind = accessToken
		s.prefix = "Bearer"
	case kind == "mutualtls":
		s.kind = clientCertificate
	case kind != "apikey" || s.name == "" || strings.Contains(s.name, "{"):
	case strings.EqualFold(tree.Text(n, "in"), cards.InQuery):
		s.kind = queryKey
	case strings.EqualFold(tree.Text(n, "in"), cards.InCookie):
		s.kind = cookieKey
	case strings.EqualFold(s.name, "Authorization"):
		s.kind = authorization
		s.prefix = prefixInProse(tree.Text(n, "description"))
	case draft.CheckHeaderName(s.name) == nil && !draft.IsTransportHeader(s.name):
		s.kind = headerKey
	}
	return s
}

var statedPrefix = sync.OnceValue(func() *regexp.Regexp {
	const quote = "[\"'`]"
	return regexp.MustCompile(`(?i)(?:prepended|prefixed|preceded|prefix) (?:with |by )?(?:the word )?` + quote + `(\w+) ?` + quote +
		`|\b(Bearer|Token) +[<{\[$]|` + quote + `(Bearer|Token) \w*` + quote + `|\b(Bearer)\b`)
})

// prefixInProse finds the word before a token, which a key in the Authorization header can state only in its description.
func prefixInProse(description string) string {
	if match := statedPrefix().FindStringSubmatch(draft.PlainText(description)); match != nil {
		return cmp.Or(match[1:]...)
	}
	return ""
}

// apply sets the route's credentials, and returns the places that they take.
func (s *security) apply(op operation, route *draft.Route) (map[place]bool, error) {
	taken := map[place]bool{}
	requirements := s.requirements(op)
	var best *document.Node
	var bestScore []int
	for _, requirement := range requirements {
		if score := s.score(requirement); score != nil && (best == nil || slices.Compare(score, bestScore) < 0) {
			best = requirement
			bestScore = score
		}
	}
	if best == nil && len(requirements) > 0 && !slices.ContainsFunc(requirements, isAnonymous) {
		return taken, s.explain(requirements[0])
	}
	for _, use := range best.Members() {
		known := s.schemes[use.Key]
		taken[known.place()] = true
		s.use(known, tree.Texts(best, use.Key), route)
	}
	return taken, nil
}

// score is lower for a better requirement, and nil for one that is empty or cannot be met.
func (s *security) score(requirement *document.Node) []int {
	if isAnonymous(requirement) {
		return nil
	}
	serves := 0
	kind := authorization
	for _, use := range requirement.Members() {
		known := s.schemes[use.Key]
		if known == nil || known.kind == unsupported {
			return nil
		}
		serves = max(serves, known.serves)
		kind = max(kind, known.kind)
	}
	return []int{-serves, len(requirement.Children), int(kind)}
}

// explain returns why a requirement cannot be met. One that names an undefined scheme only earns a note.
func (s *security) explain(requirement *document.Node) error {
	for _, use := range requirement.Members() {
		known := s.schemes[use.Key]
		switch {
		case known == nil:
			s.set.Note(fmt.Sprintf("the document asks for the security scheme %q and does not define it; add auth to the card", use.Key))
		case known.kind == unsupported && strings.EqualFold(tree.Text(known.node, "type"), "apiKey"):
			return fmt.Errorf("the security scheme %s has the name %q, under which no key can be sent; correct it in the document", known.id, known.name)
		case known.kind == unsupported:
			return errors.New("it needs the security scheme " + known.id + ", of a kind that a card cannot send: " + cmp.Or(tree.Text(known.node, "scheme"), tree.Text(known.node, "type")))
		}
	}
	return nil
}

func (s *scheme) place() place {
	switch s.kind {
	case headerKey:
		return placeOf(cards.InHeader, s.name)
	case queryKey:
		return placeOf(cards.InQuery, s.name)
	case cookieKey:
		return placeOf(cards.InCookie, s.name)
	}
	return placeOf(cards.InHeader, "Authorization")
}

func (s *security) use(known *scheme, scopes []string, route *draft.Route) {
	hasAuth := route.Auth.Type != ""
	variable := func(suffix, purpose string) string {
		identity := fmt.Sprint(known.place(), known.prefix)
		if s.isOptional && !hasAuth && known.kind != clientCredentials && known.kind != cookieKey {
			return route.OwnOptional(suffix, identity, purpose)
		}
		return route.Own(suffix, identity, purpose)
	}
	switch known.kind {
	case clientCertificate:
		s.set.Note("the API asks for a client certificate; add tls with certFile and keyFile to the card")
	case cookieKey:
		route.SetHeader("Cookie", known.name+"="+variable("cookie", "the "+known.name+" cookie"))
	case headerKey, queryKey:
		useKey(known, variable(draft.CredentialSuffix(known.name), "the API key, sent as "+known.name), route)
	default:
		earlier := route.Auth
		if earlier.Type != "" && earlier.Type != cards.AuthAPIKey {
			return // there is one Authorization header
		}
		if known.kind == accessToken && s.login != nil {
			s.useLogin(known, scopes, route)
		} else {
			useAuthorization(known, scopes, variable, route)
		}
		if earlier.Type != "" {
			moveKey(earlier, route)
		}
	}
}

func useKey(known *scheme, value string, route *draft.Route) {
	key := cards.Auth{Type: cards.AuthAPIKey, APIKey: route.Template(value), APIKeyName: known.name, APIKeyLocation: known.place().in}
	if route.Auth.Type == "" {
		route.Auth = key
	} else {
		moveKey(key, route)
	}
}

// moveKey sends an API key as a plain header or query entry, since a card has one auth.
func moveKey(key cards.Auth, route *draft.Route) {
	if key.APIKeyLocation == cards.InQuery {
		route.AddQuery(key.APIKeyName, route.Mark(key.APIKey))
	} else {
		route.SetHeader(key.APIKeyName, route.Mark(key.APIKey))
	}
}

func useAuthorization(known *scheme, scopes []string, variable func(suffix, purpose string) string, route *draft.Route) {
	switch {
	case known.kind == basic:
		route.SetBasic(variable("username", "the user for Basic authentication") + ":" + variable("password", "the password for Basic authentication"))
	case known.kind == clientCredentials:
		route.Auth = cards.Auth{
			Type: cards.AuthClientCredentials, TokenURL: endpointURL(tokenURL(known.node), route),
			ClientID:     route.Template(variable("client_id", "the OAuth2 client")),
			ClientSecret: route.Template(variable("client_secret", "the OAuth2 client's secret")),
		}
		addScopes(scopes, route)
	case known.prefix == "":
		route.SetAuthorization("", variable("token", "the whole Authorization header"))
	default:
		route.SetAuthorization(known.prefix, variable("token", fmt.Sprintf("the token alone; the card puts %q before it", known.prefix)))
	}
}
