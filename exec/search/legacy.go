package search

import "github.com/hookcard/hookcard/cards"

// Document is the text of one tool.
type Document struct {
	Name, Description, WhenToUse, Parameters string
}

// Index ranks documents as a [Catalog] ranks tools.
type Index struct{ catalog *Catalog }

// New indexes the documents.
func New(documents []Document) *Index {
	tools := make([]Tool, len(documents))
	for i, d := range documents {
		route := &cards.Route{Name: d.Name, Description: d.Description, WhenToUse: d.WhenToUse, ResponseDescription: d.Parameters}
		tools[i] = Tool{Source: cards.NewTool(&cards.Card{}, route)}
	}
	return &Index{NewCatalog(tools)}
}

// Find returns the positions of at most limit documents, the best first.
func (x *Index) Find(query string, limit int) []int { return x.catalog.Rank(query, limit) }
