// Package search finds the tools for a plain-language request, and describes them in as few characters as a correct call allows.
//
// Start with [NewCatalog]. A query is parsed into clauses (query.go), tools are scored for each (index.go, rank.go),
// the tools that find their ids are added (choose.go, finders.go), and the result is written as text (describe.go).
package search

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/hookcard/hookcard/cards"
)

// Sizes of an answer, in characters.
const (
	maxAnswer   = 4000
	usualAnswer = 1950 // without a limit; a request fills it, as it may need any of several tools and a name is cheap
)

// Tool is one entry of a catalogue.
type Tool struct {
	Source *cards.Tool // never nil
	Schema []byte      // the published input schema: only what the model may fill
	// Accepts reports whether the model may send an argument that the schema leaves out. nil allows all.
	Accepts func(name string) bool

	ReadOnly, Paged, NeedsApproval bool
}

// Catalog finds and describes tools. It never changes, so it is safe for concurrent use.
type Catalog struct {
	tools    []Tool
	profiles []profile
	index    index
	byName   map[string]int
	finders  finders
	ownVerbs map[string]action // the verbs that open the descriptions of tools, such as "merge"
	hint     string            // for a query that matches nothing
}

// NewCatalog indexes the tools, and keeps the slice.
func NewCatalog(tools []Tool) *Catalog {
	c := &Catalog{tools: tools, profiles: make([]profile, len(tools)), byName: map[string]int{}, ownVerbs: map[string]action{}}
	stems := stemmer{}
	for i, tool := range tools {
		c.byName[tool.Source.Name] = i
		c.profiles[i] = newProfile(tool, stems)
		opening := stems.terms(firstSentence(tool.Source.Route.Description))
		if len(opening) > 1 && isCommon(opening[1]) {
			c.ownVerbs[opening[0]] |= c.profiles[i].does
		}
	}
	c.index = newIndex(tools, c.profiles, stems)
	c.finders = newFinders(tools, c.profiles, stems)
	c.hint = c.noMatchHint(stems)
	return c
}

// noMatchHint names the subjects that most tools have, each as a tool's name spells it.
func (c *Catalog) noMatchHint(stems stemmer) string {
	const most = 15
	counts := map[string]int{}
	spellings := map[string]string{}
	for i, tool := range c.tools {
		subject := c.profiles[i].subject
		for word := range strings.SplitSeq(tool.Source.Name, "_") {
			if subject != "" && last(stems.terms(word)) == subject {
				counts[subject]++
				spellings[subject] = word
				break
			}
		}
	}
	subjects := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], strings.Compare(a, b)) })
	subjects = subjects[:min(len(subjects), most)]
	if len(subjects) == 0 {
		return "[No tool matches these words. Try others.]"
	}
	for i, subject := range subjects {
		subjects[i] = spellings[subject]
	}
	return "[No tool matches these words. Try others. The main subjects are: " + strings.Join(subjects, ", ") + ".]"
}

// Search returns the text that the model reads: at most limit tools or, for a limit of 0, as many as the query calls for.
func (c *Catalog) Search(query string, limit int) string {
	_, texts := c.answer(query, limit)
	return strings.Join(texts, "\n")
}

// Rank returns the indexes of the tools that Search describes, the best first.
func (c *Catalog) Rank(query string, limit int) []int {
	tools, _ := c.answer(query, limit)
	return tools
}

// answer returns the tools to show, and the parts of the text.
func (c *Catalog) answer(text string, limit int) (tools []int, texts []string) {
	if named := c.exactNames(text); named != nil {
		for _, tool := range named {
			texts = append(texts, describeInFull(c.tools[tool]))
		}
		return named, texts
	}
	q := c.parse(text)
	choices := c.choose(q, limit > 0)
	room := usualAnswer
	if limit > 0 {
		choices = choices[:min(len(choices), limit)]
		room = maxAnswer
	}
	// A request of nothing but names gets the searches, and is told that they are a guess.
	if len(choices) == 0 || q.isRequest && !q.isAllCommon && !q.has(nounWord) && !q.has(selfWord) {
		tools, texts = c.describeWithin(choices, q, room-length(c.hint))
		return tools, append(texts, c.hint)
	}
	return c.describeWithin(choices, q, room)
}

// describeWithin says less of a choice that does not fit, and stops when that does not help.
// The first is always described, as its own limits keep it well under maxAnswer.
func (c *Catalog) describeWithin(choices []choice, q *query, room int) (tools []int, texts []string) {
	stems := stemmer{}
	for i, choice := range choices {
		d := describer{Tool: c.tools[choice.tool], detail: choice.detail, asked: q.terms, stems: stems}
		text := d.describe()
		if i > 0 && length(text) >= room {
			d.detail = brief
			text = d.describe()
		}
		if i > 0 && length(text) >= room {
			break
		}
		room -= length(text) + len("\n")
		tools = append(tools, choice.tool)
		texts = append(texts, text)
	}
	return tools, texts
}

// exactNames returns the tools that the query names, or nil if it holds anything else.
func (c *Catalog) exactNames(query string) []int {
	var tools []int
	for _, name := range splitNames(query) {
		name = strings.ToLower(strings.Trim(name, " \t\r\n`'\"()"))
		tool, ok := c.byName[name]
		if !ok && name != "" {
			return nil
		}
		if ok && !slices.Contains(tools, tool) {
			tools = append(tools, tool)
		}
	}
	return tools
}

// splitNames splits at commas, and at spaces too when no part could be a plain word.
func splitNames(query string) []string {
	words := strings.Fields(strings.ReplaceAll(query, ",", " "))
	if slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(word, "_") }) {
		return strings.Split(query, ",")
	}
	return words
}
