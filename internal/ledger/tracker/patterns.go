package tracker

import (
	"regexp"
	"sync"
)

// Each pattern has an example of what it matches. They are compiled on first
// use, so that other commands do not pay for them at start.
var (
	// assignee: [@codex, @claude]
	bareMention = pattern(`(?m)(^[\w-]+:[ \t]+|^[ \t]*-[ \t]+|[\[,][ \t]*)(@[^,\]\n"']*)`)
	// - [x] #2
	listMarker = pattern(`^\s*(?:[-*+]|\d+[.)])\s+(?:\[([ xX])\]\s*(?:#\d+\s+)?)?`)
	// <!-- SECTION:NOTES:BEGIN -->
	blockMarker = pattern(`^<!-- (?:SECTION:[A-Z_]+|AC|DOD|COMMENTS):(?:BEGIN|END) -->$`)
	// ---
	ruleLine = pattern(`(?m)^---[ \t]*$`)
	// ===== and -----, under a heading
	underline = pattern(`^ {0,3}(?:={2,}|-{2,})[ \t]*$`)
	// Context and **Status**, but not a list item, a quotation, a table's row or code
	headingText = pattern(`^ {0,3}(?:[^\s#>|<*+=~\x60-]|\*\S)`)
	// <!-- optional -->
	htmlComment = pattern(`(?s)<!--.*?-->`)
	// <td> and </b>
	htmlTag = pattern(`</?\w[^>\n]*>`)
	// [x] and - [ ]*, which is Kiro's box for an optional task
	checkBox = pattern(`^(?:[-*+]\s*)?\[([ xX~/-]?)\](\\?\*\s)?(\s+\S.*|[^(\s].*)`)
	// T001 [P] [US1] Add a page, and 2.1 Add a page
	boxText = pattern(`(?s)^(?:~*\[?(T-?\d+[a-z]?(?:\.\d+)*|\d+(?:\.\d+)+[a-z]?|\d+\.)[\]:.)]?\s+)?((?:\[(?:P|US-?\d+)\]\s*)*)(.*)`)
	// depends on T012, T013
	boxDependencies = pattern(`(?i)\bdepends on:?(?:(?:[ ,]|and)+T\d+[a-z]?)+`)
	// 5th
	dayEnding = pattern(`(\d)(?:st|nd|rd|th)\b`)
	// 007, in task-007.01
	leadingZeros = pattern(`\b0+(\d)`)

	// 0007 and shop-adr-ui-0007, in those names followed by -use-postgres
	adrNumber = pattern(`(?i)^((?:(?:[a-z]+[-_])*adr[-_ ]?(?:[a-z]+[-_])?)?\d+)(?:[-_. ]|$)`)
	// adr, in shop-adr-0007 and adr007
	adrWord = pattern(`(?i)^(?:[a-z]+[-_])*?(adr)[-_\d]`)
	// 20260731 and 2026-07-31, at the start of a name
	datedName = pattern(`^(?:19|20)\d\d-?[01]\d-?[0-3]\d`)
	// "7. ", "ADR-0007: " and "Architecture Decision Record: "
	titlePrefix = pattern(`(?i)^(?:\d+\.\s+|(?:\w+-)*adr[- ]?(?:\w+-)?\d+\s*[-:.–—]?\s+|(?:adr|architecture decision record)\s*[-:]\s+)`)
	// **Status:** accepted, and 1. Status
	labelled = pattern(`^\PL*(\pL[\pL ]{0,20}?)\s*(?:[:：–—]|\s-\s|\*\*|__|\*?$)[*_:\s]*(.*)`)
	// **Status:**, said again under the heading
	statusPrefix = pattern(`(?i)^\PL*(?:\pL+ )?status[*_]*:`)
	// ~~Accepted~~
	struckOut = pattern(`(?s)~~.*?~~|<(?:s|del|strike)>.*?</(?:s|del|strike)>`)
	// 2026
	someYear = pattern(`\b(?:19|20)\d\d\b`)
	// [9. Use SQLite](0009-use-sqlite.md)
	markdownLink = pattern(`\]\(([^)#\s]+\.md)`)
	// by ADR-0009, by decision-9, by 9
	successorRef = pattern(`(?i)(?:^|(?:by|par|por|durch|замен\pL+):?\s+)[\[*]*(?:([a-z][a-z-]*?)[- ]?)?#?(\d+)\b`)
	// Chosen option: "SQLite", because
	chosenOption = pattern(`(?i)^\W*chosen option\W*?:[*\s]*["“'](.+?)["”'](?:[*]*[,.]|\s+because|\s*\n|$)`)
)

func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
