package format

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"github.com/JohannesKaufmann/dom"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// findContent removes what a reader of the page would skip, and returns the part that it is about.
func findContent(root *html.Node) *html.Node {
	prune(root, false)
	mains := appendMains(nil, root)
	if slices.ContainsFunc(mains, isShown) { // the others are views that a script may switch to
		for _, main := range mains {
			if !isShown(main) {
				remove(main)
			}
		}
		mains = appendMains(nil, root)
	}
	if len(mains) == 1 {
		return mains[0]
	}
	return root
}

// appendMains appends the outermost main elements under parent that have text.
func appendMains(mains []*html.Node, parent *html.Node) []*html.Node {
	for n := range parent.ChildNodes() {
		switch {
		case !isMain(n):
			mains = appendMains(mains, n)
		case hasText(n):
			mains = append(mains, n)
		}
	}
	return mains
}

func isShown(n *html.Node) bool {
	_, isHidden := dom.GetAttribute(n, "hidden")
	style := strings.ReplaceAll(attribute(n, "style"), " ", "")
	return !isHidden && attribute(n, "aria-hidden") != "true" && !strings.Contains(style, "display:none")
}

// prune removes the furniture under parent. inContent says that parent is in an article or the like.
func prune(parent *html.Node, inContent bool) {
	for _, n := range dom.AllChildElements(parent) {
		if isFurniture(n) || !inContent && isPageFrame(n) {
			remove(n)
			continue
		}
		n.Attr = slices.DeleteFunc(n.Attr, isUselessAddress)
		isFrame := n.DataAtom == atom.Header || n.DataAtom == atom.Aside // judged once, as a whole
		prune(n, inContent || isFrame || isMain(n) || n.DataAtom == atom.Article || n.DataAtom == atom.Section)
	}
}

// remove takes n out, but keeps the texts round it apart: the converter joins them in quadratic time.
func remove(n *html.Node) {
	if n.PrevSibling != nil && n.PrevSibling.Type == html.TextNode {
		n.Parent.InsertBefore(&html.Node{Type: html.ElementNode, Data: "span"}, n)
	}
	n.Parent.RemoveChild(n)
}

// isFurniture reports whether an element is navigation, a control, decoration or hidden.
func isFurniture(n *html.Node) bool {
	switch n.DataAtom {
	case atom.Html, atom.Body, atom.Main: // pages hide these until a script has run
		return false
	case atom.Nav, atom.Svg, atom.Template, atom.Select, atom.Dialog:
		return true
	case atom.Img:
		return attribute(n, "alt") == ""
	}
	switch attribute(n, "role") {
	case "navigation", "banner", "contentinfo", "search", "menu", "menubar":
		return true
	}
	// A missing cell would shift the others to the wrong columns.
	return !isShown(n) && n.DataAtom != atom.Td && n.DataAtom != atom.Th
}

// isPageFrame reports whether an element outside the content is the site's, and not this page's.
func isPageFrame(n *html.Node) bool {
	switch n.DataAtom {
	case atom.Footer:
		return true
	case atom.Header, atom.Aside:
		hasLink := dom.FindFirstNode(n, func(inner *html.Node) bool { return inner.DataAtom == atom.A }) != nil
		return hasLink && dom.FindFirstNode(n, isHeadline) == nil
	}
	return false
}

func isUselessAddress(a html.Attribute) bool {
	if a.Key != "href" && a.Key != "src" {
		return false
	}
	return strings.HasPrefix(a.Val, "#") || strings.HasPrefix(a.Val, "javascript:") || strings.HasPrefix(a.Val, "data:")
}

func isMain(n *html.Node) bool     { return n.DataAtom == atom.Main || attribute(n, "role") == "main" }
func isHeadline(n *html.Node) bool { return n.DataAtom == atom.H1 }
func hasText(n *html.Node) bool    { return len(bytes.TrimSpace(textOf(n))) > 0 }

func attribute(n *html.Node, name string) string { return dom.GetAttributeOr(n, name, "") }

// textOf returns all the text under root, with nothing between the pieces.
func textOf(root *html.Node) []byte {
	var text []byte
	for n := range root.Descendants() {
		if n.Type == html.TextNode {
			text = append(text, n.Data...)
		}
	}
	return text
}

// What the converter is given at most. Each is a way for a small page to become huge Markdown.
const (
	maxNodes        = 2 * maxTags
	maxAddressBytes = 4 << 20 // an unclosed link is repeated in every paragraph
	maxIndents      = 12      // lists and quotes within each other
	maxSpan         = 1000
	maxTableCells   = 500_000 // short rows are filled up, and spans are spelled out
)

func isCheapToConvert(content *html.Node) bool {
	var cost conversionCost
	cost.add(content, 0, &tableSize{})
	return cost.nodes <= maxNodes && cost.addressBytes <= maxAddressBytes && cost.indents <= maxIndents &&
		cost.longestSpan <= maxSpan && cost.tableCells <= maxTableCells
}

type conversionCost struct {
	nodes, addressBytes, indents, tableCells int
	longestSpan                              int // of a cell, or of a whole row
}

// tableSize is a bound on a table's size once its spans are spelled out.
type tableSize struct {
	rowWidths []int
	row       int // the number of rows so far
}

// add counts n, which stands in so many lists and quotes, and in that table.
func (c *conversionCost) add(n *html.Node, indents int, table *tableSize) {
	c.nodes++
	c.addressBytes += len(attribute(n, "href"))
	switch n.DataAtom {
	case atom.Ul, atom.Ol, atom.Blockquote:
		indents += 1 + len(attribute(n, "start"))/4 // a long number widens the indent
		c.indents = max(c.indents, indents)
	case atom.Table:
		table = &tableSize{}
	case atom.Tr:
		table.row++
	case atom.Td, atom.Th:
		rows, columns := span(n, "rowspan"), span(n, "colspan")
		c.longestSpan = max(c.longestSpan, rows, columns)
		table.addCell(rows, columns)
	}
	for child := range n.ChildNodes() {
		c.add(child, indents, table)
	}
	if n.DataAtom == atom.Table && len(table.rowWidths) > 0 {
		width := slices.Max(table.rowWidths)
		c.longestSpan = max(c.longestSpan, width)
		c.tableCells += min(width, maxSpan) * len(table.rowWidths)
	}
}

func (t *tableSize) addCell(rows, columns int) {
	for len(t.rowWidths) < t.row+rows {
		t.rowWidths = append(t.rowWidths, 0)
	}
	for i := range rows {
		t.rowWidths[t.row+i] += columns
	}
}

// span returns a cell's rowspan or colspan. One past maxSpan stands for any greater.
func span(cell *html.Node, name string) int {
	count, _ := strconv.Atoi(attribute(cell, name))
	return min(max(count, 1), maxSpan+1)
}
