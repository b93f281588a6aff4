package markdown

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// The parser's time can grow with the square of the marks, or with their number times the size.
const (
	maxSource = 64 << 10
	maxMarks  = 4 << 10
)

func isTooCostly(source string) bool {
	marks := 0
	for _, mark := range "*[<>|`-+.)\n" {
		marks += strings.Count(source, string(mark))
	}
	return len(source) > maxSource || marks > maxMarks
}

// parse leaves out the default transformer, so link definitions stay text.
func parse(source []byte) ast.Node {
	blocks := append(parser.DefaultBlockParsers(), util.Prioritized(numberedItems{parser.NewListItemParser()}, 399)) // just ahead of the plain one
	inlines := append(parser.DefaultInlineParsers(), util.Prioritized(literalMarks{}, 0))
	syntax := parser.NewParser(parser.WithBlockParsers(blocks...), parser.WithInlineParsers(inlines...))
	return goldmark.New(goldmark.WithParser(syntax), goldmark.WithExtensions(extension.Table)).Parser().Parse(text.NewReader(source))
}

const numberAttribute = "number"

// numberedItems notes the number that an item was written with, since Markdown counts on from the first.
type numberedItems struct{ parser.BlockParser }

func (p numberedItems) Open(parent ast.Node, reader text.Reader, state parser.Context) (ast.Node, parser.State) {
	line, _ := reader.PeekLine()
	item, next := p.BlockParser.Open(parent, reader, state)
	if item != nil {
		item.SetAttributeString(numberAttribute, bytes.TrimSpace(line[:max(bytes.IndexAny(line, ".)"), 0)]))
	}
	return item, next
}

// literalMarks keeps the marks of __init__.py, 2*3*4 and src/*.go, which as
// emphasis would vanish and leave another name or number.
type literalMarks struct{}

func (literalMarks) Trigger() []byte { return []byte("*_") }

func (literalMarks) Parse(_ ast.Node, block text.Reader, _ parser.Context) ast.Node {
	line, segment := block.PeekLine()
	before := block.PrecendingCharacter()
	size := len(line) - len(bytes.TrimLeft(line, string(line[0])))
	if line[0] == '*' && !isOperatorOrGlob(before, size, line[size:]) {
		return nil
	}
	block.Advance(size)
	return ast.NewTextSegment(segment.WithStop(segment.Start + size))
}

// isOperatorOrGlob judges a run of stars by what is on each side of it.
func isOperatorOrGlob(before rune, stars int, rest []byte) bool {
	after, _ := utf8.DecodeRune(rest)
	switch {
	case isAlphanumeric(before) && isAlphanumeric(after): // 2*3
		return true
	case before == '/': // src/* and src/**/
		return stars == 1 || after == '/'
	}
	extension, dotted := bytes.CutPrefix(rest, []byte(".")) // *.go
	first, _ := utf8.DecodeRune(extension)
	return stars == 1 && dotted && isAlphanumeric(first)
}

// isAlphanumeric leaves out scripts that have no spaces, where emphasis does touch letters.
func isAlphanumeric(r rune) bool {
	return r < utf8.RuneSelf && util.IsAlphaNumeric(byte(r))
}
