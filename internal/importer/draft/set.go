// Package draft is what the readers of every kind of source share: it gathers routes into cards,
// keeps names distinct, keeps credentials out, and records what the person must be told.
package draft

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/cards/document"
)

// Set is the cards of one import.
type Set struct {
	Summary
	// IsWholeAPI is set by a reader whose source describes an API, not single requests.
	// Its cards offer jq_query and follow redirects.
	IsWholeAPI bool

	anonymous int      // routes that send no credential
	changing  []string // GET routes that count as writes
	cards     []*cards.Card
	byTarget  map[target]*cards.Card
	prefix    string
	cardNames distinct
	toolNames distinct
	variables distinct
	variable  map[[3]string]string // by card, suffix and identity
	told      map[string]bool      // variables and notes that are in the summary
}

// target is what the routes of one card have in common.
type target struct{ name, baseURL, auth string }

// NewSet returns an empty set whose cards get this toolPrefix.
func NewSet(prefix string) *Set {
	return &Set{
		byTarget:  map[target]*cards.Card{},
		prefix:    prefix,
		cardNames: distinct{},
		toolNames: distinct{"get_result": 1, "search_tools": 1, "call_tool": 1, "jq_query": 1},
		variables: distinct{},
		variable:  map[[3]string]string{},
		told:      map[string]bool{},
	}
}

// ErrToolTooLarge is why a route whose definition would crowd a model's context is left out.
var ErrToolTooLarge = errors.New("its parameters would make a tool of over 16 KB")

// ErrCardTooLarge means that the routes would not fit in a file that the server reads.
var ErrCardTooLarge = errors.New("the card would be over the limit of 16 MiB")

// maxSlots bounds the fixed values of a route, which do not count towards its tool's size.
const maxSlots = 2000

// Add puts a finished route on the card for its server and credentials.
func (s *Set) Add(r *Route) error {
	const maxBytes = 15_500 // the rest of 16 KB is for the name and the annotations
	if len(r.Parameters)+len(r.marks) > maxSlots {
		return fmt.Errorf("it has over %d parameters and variables", maxSlots)
	}
	schema := (&cards.Tool{Route: &r.Route}).InputSchema(func(string) bool { return false })
	if len(schema)+len(document.AppendQuoted(nil, r.Description)) > maxBytes {
		return ErrToolTooLarge
	}
	card := s.cardFor(r)
	for _, scope := range r.Auth.Scopes {
		if !slices.Contains(card.Config.Auth.Scopes, scope) {
			card.Config.Auth.Scopes = append(card.Config.Auth.Scopes, scope)
		}
	}
	isChangingGet := r.isChangingGet()
	toolName := func(name string) string { return card.ToolName(s.FitName(name)) }
	r.Name = s.FitName(s.toolNames.claim(cmp.Or(routeName(r.Name), "call"), "_", toolName))
	if isChangingGet {
		r.ReadOnly = new(false)
		r.Paging = nil
		s.changing = append(s.changing, r.Name)
	}
	if !r.sendsCredential() {
		s.anonymous++
	}
	card.Config.Routes = append(card.Config.Routes, r.Route)
	s.Routes++
	for _, v := range r.variables {
		if s.isNews(v.Name) {
			s.Variables = append(s.Variables, v)
		}
	}
	for _, note := range r.notes {
		s.Note(r.Name + ": " + note)
	}
	return nil
}

func (s *Set) cardFor(r *Route) *cards.Card {
	auth := r.Auth
	auth.Scopes = nil
	key := target{r.card, r.BaseURL, document.Encode(&auth).String()}
	card := s.byTarget[key]
	if card == nil {
		card = &cards.Card{
			Name:   s.cardNames.claim(r.card, " ", strings.ToLower),
			Config: cards.Config{BaseURL: r.BaseURL, ToolPrefix: s.prefix, Auth: auth},
		}
		s.byTarget[key] = card
		s.cards = append(s.cards, card)
	}
	return card
}

// LeaveOut records an operation that gets no route.
func (s *Set) LeaveOut(operation string, reason error) {
	s.LeftOut = append(s.LeftOut, Omission{Operation: operation, Reason: reason.Error()})
}

// Note records something to tell the person, once.
func (s *Set) Note(note string) {
	if s.isNews(note) {
		s.Notes = append(s.Notes, note)
	}
}

func (s *Set) isNews(text string) bool {
	known := s.told[text]
	s.told[text] = true
	return !known
}

// Finish completes the summary and returns the cards, with what their routes share moved up to them.
func (s *Set) Finish() []*cards.Card {
	for _, card := range s.cards {
		config := &card.Config
		if s.IsWholeAPI {
			config.Query = true
			config.FollowRedirects = new(true)
		}
		if len(config.Routes) > 1 {
			config.DefaultHeaders = takeSharedHeaders(config.Routes)
			config.Paging = takeSharedPaging(card)
		}
	}
	if 0 < s.anonymous && s.anonymous < s.Routes {
		s.Note(fmt.Sprintf("%d of %d routes go without the credential, as the source gives them none; if they need it, add auth to their card", s.anonymous, s.Routes))
	}
	if len(s.changing) > 0 {
		s.Note("these GET routes have readOnly: false, as their names say that they change something; remove it from any that only reads: " + strings.Join(s.changing, ", "))
	}
	return s.cards
}

// distinct holds the names that are taken, each with the last number that was tried after it.
type distinct map[string]int

// claim returns name, or name with a number after it. Two names clash when identify gives the same for both.
func (d distinct) claim(name, separator string, identify func(string) string) string {
	first := identify(name)
	free := name
	identity := first
	for d[identity] > 0 {
		d[first]++
		free = name + separator + strconv.Itoa(d[first])
		identity = identify(free)
	}
	d[identity] = 1
	return free
}

func asIs(name string) string { return name }
