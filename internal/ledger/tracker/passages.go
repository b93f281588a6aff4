package tracker

import (
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// passage is a line of Markdown that a reader sees. Its text is without comments, and
// without the marks of the heading, list or quotation that it is in.
type passage struct {
	text string
	// line is its index among the lines of the document.
	line int
	// heading is its level if it is one, and else 0.
	heading int
	// continues is set for all lines of a paragraph but the first.
	continues bool
}

// passages parses a document, and leaves out its fenced code.
func passages(document string) (found []passage) {
	source := []byte(document)
	root := parser.NewParser(parser.WithBlockParsers(parser.DefaultBlockParsers()...)).Parse(text.NewReader(source))
	line, counted := 0, 0
	// The walk cannot fail, since the visitor does not.
	_ = ast.Walk(root, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering || node.Type() != ast.TypeBlock || node.Kind() == ast.KindFencedCodeBlock || node.Lines().Len() == 0 {
			return ast.WalkContinue, nil
		}
		start := max(counted, node.Lines().At(0).Start)
		line, counted = line+strings.Count(document[counted:start], "\n"), start
		block, level := string(node.Lines().Value(source)), 0
		switch node := node.(type) {
		case *ast.Heading:
			level = node.Level
		case *ast.HTMLBlock:
			if block = htmlTag().ReplaceAllString(block, ""); node.HasClosure() {
				block += string(node.ClosureLine.Value(source))
			}
		}
		block = htmlComment().ReplaceAllStringFunc(block, func(comment string) string { return strings.Repeat("\n", strings.Count(comment, "\n")) })
		for i, seen := range strings.Split(block, "\n") {
			if seen = strings.TrimSpace(seen); seen != "" {
				found = append(found, passage{text: seen, line: line + i, heading: level, continues: i > 0})
			}
		}
		return ast.WalkContinue, nil
	})
	return found
}
