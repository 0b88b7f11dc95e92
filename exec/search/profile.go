package search

import (
	"bytes"
	"net/http"
	"slices"
	"strings"

	"github.com/hookcard/hookcard/cards"
)

// A profile is what a tool does and needs, as far as its name, path and parameters show.
type profile struct {
	does    action
	subject string // the term for what it reads or changes, if it has one
	folder  string // its path without the last segment
	needs   []need

	searches   bool // it finds things by their name
	lists      bool // it gives things of its subject without being told which
	givesList  bool // its reply is a list, not one thing
	isOwn      bool // it concerns the signed-in user
	deprecated bool
}

// A need is an argument that another tool may have to find.
type need struct {
	subject   string
	essential bool // a required id, as opposed to an optional one or what may be a name
}

func newProfile(tool Tool, stems stemmer) profile {
	route := tool.Source.Route
	name := stems.terms(tool.Source.Name)
	path := stems.terms(fixedPath(route.Path))
	summary := stems.terms(firstSentence(route.Description))
	p := profile{
		does:       actionOf(tool, name),
		subject:    subjectOf(tool, stems),
		folder:     route.Path[:max(0, strings.LastIndex(route.Path, "/"))],
		needs:      needsOf(tool, stems),
		givesList:  tool.ReadOnly && (tool.Paged || strings.HasPrefix(route.Returns, "[")),
		isOwn:      mentionsSelf(name) || mentionsSelf(path) || mentionsSelf(summary),
		deprecated: slices.Contains(name, "deprec") || slices.Contains(summary, "deprec"),
	}
	saysSearch := slices.ContainsFunc(slices.Concat(name, path, summary), isSearchTerm) || strings.Contains(route.Description, " by name")
	p.searches = p.does&reads != 0 && saysSearch
	p.lists = tool.ReadOnly && !p.needsID(p.subject) && !strings.HasSuffix(route.Path, "}}")
	return p
}

func (p *profile) needsID(subject string) bool {
	return slices.Contains(p.needs, need{subject: subject, essential: true})
}

// isWhoAmI reports whether the tool gives the signed-in user.
func (p *profile) isWhoAmI() bool {
	return p.isOwn && p.lists && len(p.needs) == 0 && isSelfSubject(p.subject)
}

func isSelfSubject(term string) bool {
	return slices.Contains([]string{"", "user", "account", "profil", "ident", "self", "whoami"}, term)
}

func isSearchTerm(term string) bool {
	return slices.Contains([]string{"search", "find", "lookup", "typeahead", "autocomplet"}, term)
}

// actionOf trusts the verb in a write's name over its method, since many APIs POST everything.
func actionOf(tool Tool, name []string) action {
	if tool.ReadOnly {
		return reads
	}
	if tool.Source.Method == http.MethodDelete {
		return deletes
	}
	var does action
	for _, term := range name {
		does |= vocabulary().actions[term]
	}
	if does&writes != 0 {
		return does & writes // "list" is a noun in create_list
	}
	switch tool.Source.Method {
	case http.MethodPatch:
		return updates
	case http.MethodPost:
		return does | creates | updates // many searches are a POST
	}
	return creates | updates
}

// subjectOf returns the last noun of the path that the name has too, or else the name's last.
func subjectOf(tool Tool, stems stemmer) string {
	route := tool.Source.Route
	name := slices.DeleteFunc(stems.nouns(route.Name), isSearchTerm)
	path := slices.DeleteFunc(stems.nouns(fixedPath(route.Path)), isSearchTerm)
	for _, term := range slices.Backward(path) {
		if slices.Contains(name, term) {
			return term
		}
	}
	if len(path) == 0 && strings.Contains(route.Path, "search") {
		return ""
	}
	return last(name)
}

// fixedPath returns the segments that hold no placeholder.
func fixedPath(path string) string {
	segments := slices.DeleteFunc(strings.Split(path, "/"), func(segment string) bool { return strings.Contains(segment, "{{") })
	return strings.Join(segments, "/")
}

func needsOf(tool Tool, stems stemmer) []need {
	route := tool.Source.Route
	var needs []need
	for i := range route.Parameters {
		p := &route.Parameters[i]
		isPublished := bytes.Contains(tool.Schema, []byte(`"`+p.Name+`":`))
		if !isPublished || len(p.ValidValues) > 0 {
			continue
		}
		name := stems.terms(p.Name)
		before, _, inPath := strings.Cut(route.Path, "{{"+p.Name+"}}")
		isID := isIDTerm(last(name)) || slices.Contains(stems.terms(firstSentence(p.Description)), "id") || p.Kind() == cards.TypeInteger && p.IsRequired()
		if !isID && !p.IsRequired() {
			continue
		}
		subject := last(slices.DeleteFunc(stems.nouns(p.Name), isIDTerm))
		if subject == "" && inPath {
			subject = last(stems.nouns(fixedPath(before)))
		}
		if subject == "" {
			subject = last(stems.nouns(route.Name))
		}
		needs = append(needs, need{subject: subject, essential: isID && p.IsRequired()})
	}
	return needs
}

func isIDTerm(term string) bool {
	return slices.Contains([]string{"id", "gid", "sid", "uid", "uuid", "guid", "uri", "slug", "index", "number"}, term)
}

func last(terms []string) string {
	if len(terms) == 0 {
		return ""
	}
	return terms[len(terms)-1]
}
