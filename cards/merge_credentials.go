package cards

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hookcard/hookcard/cards/credential"
	"github.com/hookcard/hookcard/cards/document"
	"github.com/hookcard/hookcard/cards/template"
)

// withOrigin returns origins with that of the file in which a card stands. Bases that name no baseUrl take it too.
func withOrigin(origins map[string]string, card *document.Node) map[string]string {
	own := originOf(card.Field("config").Field("baseUrl").String())
	all := map[string]string{card.At.File: own}
	for file, origin := range origins {
		all[file] = cmp.Or(origin, own)
	}
	return all
}

// checkInheritedCredentials refuses a card that would send a credential to another origin than the one it was written for.
func checkInheritedCredentials(card mergedCard, report *document.Report) bool {
	merged := card.node.Field("config")
	origin := originOf(merged.Field("baseUrl").String())
	if !slices.ContainsFunc(slices.Collect(maps.Values(card.origins)), func(other string) bool { return other != origin }) {
		return true
	}
	inherited := slices.DeleteFunc(credentialsIn(merged), func(n *document.Node) bool { return card.origins[n.At.File] == origin })
	if len(inherited) == 0 {
		return true
	}
	which := fmt.Sprintf("%s at %s", inherited[0].Key, inherited[0].At)
	if len(inherited) > 1 {
		which += fmt.Sprintf(", and %d more", len(inherited)-1)
	}
	report.Fault(document.Origin{Node: merged}.At("baseUrl"),
		"baseUrl has another origin than the base's, and would get the base's credential (%s); state auth and every other credential again in this card, or remove each with null", which)
	return false
}

// originOf returns the scheme, host and port of a baseUrl as it is written. References are compared by name.
func originOf(baseURL string) string {
	baseURL = strings.TrimSpace(baseURL)
	// Slots are blanked out while the end is looked for, as a default may hold a slash.
	plain := []byte(baseURL)
	slots := template.Find(baseURL)
	for _, slot := range slots {
		copy(plain[slot.Start:], strings.Repeat("_", slot.End-slot.Start))
	}
	hostStart := 0
	if i := strings.Index(string(plain), "://"); i >= 0 {
		hostStart = i + len("://")
	}
	origin := baseURL
	if i := strings.IndexAny(string(plain[hostStart:]), "/?#"); i >= 0 {
		origin = baseURL[:hostStart+i]
	}
	if len(slots) > 0 && slots[0].Start < len(origin) {
		return origin
	}
	origin = strings.ToLower(origin)
	if strings.HasPrefix(origin, "https:") {
		return strings.TrimSuffix(origin, ":443")
	}
	return strings.TrimSuffix(origin, ":80")
}

// credentialsIn returns the nodes of a card's config that put a credential into its requests.
func credentialsIn(config *document.Node) []*document.Node {
	var found []*document.Node
	auth := config.Field("auth")
	if kind := auth.Field("type").String(); kind != "" && !document.SameName(kind, AuthNone) {
		found = append(found, auth)
	}
	for _, field := range []*document.Node{config.Field("signing"), config.Field("tls").Field("certFile")} {
		if field.String() != "" {
			found = append(found, field)
		}
	}
	found = appendCredentials(found, config.Field("defaultHeaders"), credential.OfName, nil)
	for _, route := range config.Field("routes").Items() {
		if enabled, isSet := document.ParseBool(route.Field("enabled").String()); isSet && !enabled {
			continue
		}
		parameters := route.Field("parameters").Items()
		for _, field := range []string{"path", "headers", "queryParams"} {
			found = appendCredentials(found, route.Field(field), credential.OfName, parameters)
		}
		found = appendCredentials(found, route.Field("bodyTemplate"), credential.OfField, parameters)
		for _, parameter := range parameters {
			verdict := max(credential.OfName(nameOf(parameter)), credential.OfName(parameter.Field("key").String()))
			if secret := parameter.Field("secret"); secret != nil {
				found = append(found, secret)
			} else if value := parameter.Field("value"); value != nil && holdsCredential(value.String(), verdict, nil) {
				found = append(found, value)
			}
		}
	}
	return found
}

// appendCredentials adds the values at or below n that hold a credential. judge says what a key tells of its value.
func appendCredentials(found []*document.Node, n *document.Node, judge func(string) credential.Verdict, parameters []*document.Node) []*document.Node {
	if n == nil {
		return found
	}
	isOneValue := n.IsScalar() || n.Kind == document.List && len(n.Children) > 0 && n.Children[0].IsScalar()
	if isOneValue && holdsCredential(n.String(), judge(n.Key), parameters) {
		return append(found, n)
	}
	for _, child := range n.Children {
		found = appendCredentials(found, child, judge, parameters)
	}
	return found
}

// holdsCredential judges a text without resolving its references. An argument is the model's, and so is no credential.
func holdsCredential(text string, verdict credential.Verdict, parameters []*document.Node) bool {
	slots := template.Find(text)
	if len(slots) == 0 {
		return text != "" && verdict.Holds(text) || credential.HasShape(text)
	}
	return credential.HasShape(text) || slices.ContainsFunc(slots, func(slot template.Slot) bool {
		switch slot.Kind {
		case template.File:
			return true
		case template.Env:
			return verdict != credential.No || credential.OfName(slot.Text) == credential.Yes
		}
		isParameter := slices.ContainsFunc(parameters, func(parameter *document.Node) bool { return nameOf(parameter) == slot.Text })
		return !isParameter && max(verdict, credential.OfName(slot.Text)) == credential.Yes
	})
}
