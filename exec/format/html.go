package format

import (
	"bytes"
	"errors"
	"strings"

	"github.com/JohannesKaufmann/dom"
	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/base"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/commonmark"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/strikethrough"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/table"
	"golang.org/x/net/html"

	"github.com/hookcard/hookcard/exec/wire"
)

// readHTML returns a page's content as Markdown, or as plain text when asPlainText is set or the
// page is too large or intricate to convert quickly.
func readHTML(source []byte, redactor *wire.Redactor, asPlainText bool) ([]byte, error) {
	page := simplify(source, redactor)
	if !page.hasMarkup {
		return source, nil // plain text under a server's default label, whose lines matter
	}
	root, err := html.Parse(&page.markup)
	if err != nil {
		return nil, errors.New("it cannot be read as HTML: it is nested over 512 deep")
	}
	if !page.isWhole {
		return plainText(source), nil
	}

	content := findContent(root)
	joined := textOf(content)
	// Markdown's signs would stand between the parts of a credential that tags have split.
	hasSplitSecret := !bytes.Equal(redactor.Redact(joined), joined)
	var text []byte
	switch {
	case !isCheapToConvert(content):
		return plainText(source), nil
	case asPlainText, hasSplitSecret:
		var markup bytes.Buffer
		err = html.Render(&markup, content)
		text = plainText(markup.Bytes())
	default:
		text, err = toMarkdown(content)
	}
	if err != nil {
		return nil, errors.New("its HTML cannot be turned into text")
	}

	if dom.FindFirstNode(content, isHeadline) == nil && !bytes.Contains(text, []byte(page.title)) {
		text = bytes.TrimSpace(append([]byte(page.title+"\n\n"), text...))
	}
	if len(text) == 0 {
		return []byte("(an HTML page with no text)"), nil
	}
	return text, nil
}

func toMarkdown(content *html.Node) ([]byte, error) {
	c := converter.NewConverter(
		// A model would copy the backslash of order\_id, and redaction would miss a credential with one.
		converter.WithEscapeMode(converter.EscapeModeDisabled),
		converter.WithPlugins(
			base.NewBasePlugin(),
			commonmark.NewCommonmarkPlugin(
				commonmark.WithLinkEmptyHrefBehavior(commonmark.LinkBehaviorSkip),
				commonmark.WithLinkEmptyContentBehavior(commonmark.LinkBehaviorSkip),
				commonmark.WithListEndComment(false),
			),
			strikethrough.NewStrikethroughPlugin(),
			table.NewTablePlugin(
				table.WithCellPaddingBehavior(table.CellPaddingBehaviorMinimal),
				table.WithNewlineBehavior(table.NewlineBehaviorPreserve),
				table.WithHeaderPromotion(true),
				table.WithSkipEmptyRows(true),
			),
		),
	)
	// The base plugin writes < as &lt;. Escaping before it and unescaping after it leaves text as it is.
	c.Register.TextTransformer(func(_ converter.Context, text string) string { return html.EscapeString(text) }, converter.PriorityEarly)
	c.Register.TextTransformer(func(_ converter.Context, text string) string { return html.UnescapeString(text) }, converter.PriorityLate)
	// The cells of a table that Markdown cannot express would otherwise run together.
	for _, cell := range []string{"td", "th"} {
		c.Register.RendererFor(cell, converter.TagTypeBlock, renderCell, converter.PriorityStandard)
	}
	return c.ConvertNode(content)
}

func renderCell(ctx converter.Context, w converter.Writer, cell *html.Node) converter.RenderStatus {
	var text bytes.Buffer
	ctx.RenderChildNodes(ctx, &text, cell)
	content := text.String()
	if !strings.Contains(strings.TrimSpace(content), "\n") {
		content = strings.ReplaceAll(content, "|", `\|`)
	}
	_, _ = w.WriteString("\n\n" + content + "\n\n") // to memory
	return converter.RenderSuccess
}
