// Package markdown lays an answer out for a terminal. HTML, entities and
// backslashes stay as they are written, so that what shows is what was checked.
package markdown

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"
)

// minWidth is where nesting stops indenting.
const minWidth = 8

type renderer struct{ source []byte }

// Render lays out source, which must hold no control characters.
func Render(source string, width int) string {
	if isTooCostly(source) {
		return source
	}
	r := renderer{[]byte(source)}
	return r.blocks(parse(r.source), width, "\n\n")
}

func (r renderer) blocks(parent ast.Node, width int, gap string) string {
	var parts []string
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		parts = append(parts, r.block(node, max(width, minWidth)))
	}
	return strings.Join(parts, gap)
}

func (r renderer) block(node ast.Node, width int) string {
	indents := slices.Contains([]ast.NodeKind{ast.KindBlockquote, ast.KindList, ast.KindListItem}, node.Kind())
	if indents && width <= minWidth {
		return r.blocks(node, width, "\n")
	}
	switch node := node.(type) {
	case *ast.Heading:
		return Bold(Wrap(r.inlines(node), width, 0))
	case *ast.Blockquote:
		bar := Faint("│ ")
		return indent(r.blocks(node, width-2, "\n\n"), bar, bar)
	case *ast.List:
		return r.list(node, width)
	case *ast.FencedCodeBlock, *ast.CodeBlock:
		// The terminal folds a long command, which can then be copied whole.
		return Accent(indent(r.verbatim(node), "  ", "  "))
	case *ast.HTMLBlock:
		html := r.verbatim(node)
		if node.HasClosure() {
			html += "\n" + strings.TrimRight(string(node.ClosureLine.Value(r.source)), "\n")
		}
		return Wrap(html, width, 0)
	case *ast.ThematicBreak:
		return Faint(strings.Repeat("─", width))
	case *gfm.Table:
		return r.table(node, width)
	}
	return Wrap(r.inlines(node), width, 0)
}

func (r renderer) verbatim(node ast.Node) string {
	return strings.TrimRight(string(node.Lines().Value(r.source)), "\n")
}

func (r renderer) list(list *ast.List, width int) string {
	gap := "\n\n"
	if list.IsTight {
		gap = "\n"
	}
	var items []string
	for item := list.FirstChild(); item != nil; item = item.NextSibling() {
		marker := "• "
		if list.IsOrdered() {
			number, _ := item.AttributeString(numberAttribute)
			marker = fmt.Sprintf("%s. ", number)
		}
		hang := ansi.StringWidth(marker)
		items = append(items, indent(r.blocks(item, width-hang, gap), marker, strings.Repeat(" ", hang)))
	}
	return strings.Join(items, gap)
}

func (r renderer) inlines(parent ast.Node) string {
	var out strings.Builder
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		out.WriteString(r.inline(node))
	}
	return out.String()
}

func (r renderer) inline(node ast.Node) string {
	switch node := node.(type) {
	case *ast.Text:
		return r.text(node)
	case *ast.CodeSpan:
		return Accent(r.inlines(node))
	case *ast.Emphasis:
		if node.Level == 1 {
			return styled("3", "23", r.inlines(node))
		}
		return Bold(r.inlines(node))
	case *ast.Link:
		return r.link(node, node.Destination, node.Title)
	case *ast.Image:
		return r.link(node, node.Destination, node.Title)
	case *ast.AutoLink:
		return string(node.Label(r.source))
	case *ast.RawHTML:
		return string(node.Segments.Value(r.source))
	}
	return r.inlines(node)
}

// text keeps the line breaks that a model writes, and every backslash, which in
// C:\dir\.git or a\.b is no escape.
func (r renderer) text(node *ast.Text) string {
	value := string(node.Value(r.source))
	if node.HardLineBreak() && bytes.HasPrefix(r.source[node.Segment.Stop:], []byte(`\`)) {
		value += `\`
	}
	if node.SoftLineBreak() || node.HardLineBreak() {
		value += "\n"
	}
	return value
}

// link shows the address, so that a label cannot hide where it leads.
func (r renderer) link(node ast.Node, address, title []byte) string {
	label, target := r.inlines(node), string(address)
	if len(title) > 0 {
		target += ` "` + string(title) + `"`
	}
	if label == target {
		return label
	}
	return label + " (" + target + ")"
}

func indent(text, first, rest string) string {
	return first + strings.ReplaceAll(text, "\n", "\n"+rest)
}
