// Package search finds the tools for a plain-language request, and describes them in as few characters as a correct call allows.
//
// Start with [NewCatalog]. A query is parsed into clauses (query.go), tools are scored for each (index.go, rank.go),
// the tools that find their ids are added (choose.go), and the result is written as text (describe.go).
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
	maxAnswer     = 4000
	requestAnswer = 1950 // a request may need any of several tools, and a name is cheap
)

// keywordNames is how many tools get only a name and summary, for a query of keywords.
const keywordNames = 3

// anySubject is the key under which every search is kept.
const anySubject = "*"

// Tool is one entry of a catalogue.
type Tool struct {
	Source *cards.Tool // never nil
	Schema []byte      // the published input schema: only what the model may fill

	ReadOnly, Paged, NeedsApproval bool
}

// Catalog finds and describes tools. It never changes, so it is safe for concurrent use.
type Catalog struct {
	tools    []Tool
	profiles []profile
	index    index
	byName   map[string]int

	searchers, listers map[string][]int // by the subject that they find
	whoAmI             []int
	hint               string // for a query that matches nothing
}

// NewCatalog indexes the tools, and keeps the slice.
func NewCatalog(tools []Tool) *Catalog {
	c := &Catalog{tools: tools, byName: map[string]int{}, searchers: map[string][]int{}, listers: map[string][]int{}}
	stems := stemmer{}
	for i, tool := range tools {
		c.byName[tool.Source.Name] = i
		c.profiles = append(c.profiles, newProfile(tool, stems))
		c.addFinder(i, stems)
	}
	c.index = newIndex(tools, c.profiles, stems)
	c.hint = c.noMatchHint(stems)
	return c
}

func (c *Catalog) addFinder(tool int, stems stemmer) {
	p := &c.profiles[tool]
	if p.isWhoAmI() {
		c.whoAmI = append(c.whoAmI, tool)
	} else if p.lists && !p.searches {
		c.listers[p.subject] = append(c.listers[p.subject], tool)
	}
	if !p.searches {
		return
	}
	// One search may serve several subjects, which it offers as a choice.
	subjects := []string{anySubject, p.subject}
	route := c.tools[tool].Source.Route
	for i := range route.Parameters {
		if parameter := &route.Parameters[i]; parameter.IsRequired() {
			subjects = append(subjects, stems.nouns(validValues(parameter))...)
		}
	}
	if p.subject == "" {
		subjects = append(subjects, stems.nouns(route.Description+" "+route.Returns)...)
	}
	for _, subject := range distinct(subjects) {
		c.searchers[subject] = append(c.searchers[subject], tool)
	}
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
		return "[No tool matches. Try other words.]"
	}
	for i, subject := range subjects {
		subjects[i] = spellings[subject]
	}
	return "[No tool matches. Try other words. The main subjects are: " + strings.Join(subjects, ", ") + ".]"
}

// Search returns the text that the model reads: at most limit tools or, for a limit of 0, as many as the query calls for.
func (c *Catalog) Search(query string, limit int) string {
	_, texts := c.answer(query, limit)
	if len(texts) == 0 {
		return c.hint
	}
	return strings.Join(texts, "\n")
}

// Rank returns the indexes of the tools that Search describes, the best first.
func (c *Catalog) Rank(query string, limit int) []int {
	tools, _ := c.answer(query, limit)
	return tools
}

// answer returns the tools to show, and the text of each.
func (c *Catalog) answer(text string, limit int) (tools []int, texts []string) {
	if named := c.exactNames(text); named != nil {
		for _, tool := range named {
			texts = append(texts, describeInFull(c.tools[tool]))
		}
		return named, texts
	}
	q := c.index.parse(text)
	choices := c.choose(q)
	room := requestAnswer
	if limit > 0 {
		choices = choices[:min(len(choices), limit)]
		room = maxAnswer
	} else if !q.isRequest {
		choices = withShortTail(choices)
	}
	stems := stemmer{}
	for _, choice := range choices {
		d := describer{Tool: c.tools[choice.tool], detail: choice.detail, asked: q.terms, stems: stems}
		described := d.describe()
		if len(tools) > 0 && length(described) > room {
			d.detail = brief
			described = d.describe()
		}
		if len(tools) > 0 && length(described) > room {
			break
		}
		room -= length(described) + len("\n")
		tools = append(tools, choice.tool)
		texts = append(texts, described)
	}
	return tools, texts
}

func withShortTail(choices []choice) []choice {
	var kept []choice
	names := 0
	for _, c := range choices {
		if c.detail == brief {
			if c.isWeak || names == keywordNames {
				continue
			}
			names++
		}
		kept = append(kept, c)
	}
	return kept
}

// exactNames returns the tools that the query names, or nil if it holds anything else.
func (c *Catalog) exactNames(query string) []int {
	var tools []int
	for name := range strings.SplitSeq(query, ",") {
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
