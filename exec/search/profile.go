package search

import (
	"net/http"
	"slices"
	"strings"

	"github.com/hookcard/hookcard/cards"
)

// A profile is what a tool does and needs, as far as its name, path and parameters show.
type profile struct {
	does    action
	subject string // the term for what it reads or changes, if it has one
	needs   []need

	searches   bool // it finds things by their name
	lists      bool // it gives things of its subject without being told which
	isOwn      bool // it concerns the signed-in user
	deprecated bool
}

// A need is an argument that another tool may have to find.
type need struct {
	subject   string
	essential bool // a required id, as opposed to an optional one or a name in the path
}

func newProfile(tool Tool, stems stemmer) profile {
	route := tool.Source.Route
	name := stems.terms(tool.Source.Name)
	path := stems.terms(fixedPath(route.Path))
	summary := stems.terms(firstSentence(route.Description))
	p := profile{
		does:       actionOf(tool, name),
		subject:    subjectOf(tool, stems),
		needs:      needsOf(route, stems),
		isOwn:      mentionsSelf(name) || mentionsSelf(path) || mentionsSelf(summary),
		deprecated: slices.Contains(name, "deprec") || slices.Contains(summary, "deprec"),
	}
	saysSearch := slices.ContainsFunc(slices.Concat(name, path, summary), isSearchTerm)
	if saysSearch && (tool.ReadOnly || slices.ContainsFunc(name, isSearchTerm)) {
		p.searches = true
		p.does |= reads // many searches are a POST
	}
	p.lists = tool.ReadOnly && !p.needsID(p.subject) && !strings.HasSuffix(route.Path, "}}")
	return p
}

func (p *profile) needsID(subject string) bool {
	return slices.Contains(p.needs, need{subject: subject, essential: true})
}

// isWhoAmI reports whether the tool gives the signed-in user.
func (p *profile) isWhoAmI() bool {
	return p.isOwn && p.lists && len(p.needs) == 0 && slices.Contains([]string{"", "user", "account", "profil", "self", "whoami"}, p.subject)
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
	for _, term := range name {
		if does := vocabulary().actions[term] & writes; does != 0 {
			return does
		}
	}
	if tool.Source.Method == http.MethodPatch {
		return updates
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

func needsOf(route *cards.Route, stems stemmer) []need {
	var needs []need
	for i := range route.Parameters {
		p := &route.Parameters[i]
		if p.IsFixed() || len(p.ValidValues) > 0 {
			continue
		}
		name := stems.terms(p.Name)
		before, _, inPath := strings.Cut(route.Path, "{{"+p.Name+"}}")
		isID := isIDTerm(last(name)) || slices.Contains(stems.terms(firstSentence(p.Description)), "id") || inPath && p.Kind() == cards.TypeInteger
		if !isID && !inPath {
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
