package ops

import (
	"regexp"
	"slices"
	"strings"

	"assync/internal/ledger"
	"assync/internal/ledger/store"
	"assync/internal/query/search"
	"assync/internal/shared/fault"
	"assync/internal/shared/secret"
	"assync/internal/shared/termtext"
)

// search reads the records that hold all the words of a text.
func (l *listing) search(offset int) ([]ledger.Summary, error) {
	words, err := textWords(l.text)
	if err != nil {
		return nil, err
	}
	result := l.tx.Search(store.SearchQuery{Filter: l.filter, Query: words, Offset: offset, Limit: l.Limit + 1})
	if l.page.Total = &result.Total; l.filter.Timed() {
		l.page.Undated = l.tx.Search(store.SearchQuery{Filter: l.undated(), Query: words, Limit: 1}).Total
	}
	return l.matches(result.Rows, words), nil
}

// rank reads the records that best fit a question.
func (l *listing) rank(offset int) ([]ledger.Summary, error) {
	words := search.About(withoutKinds(l.asked.About)).Refine(func(words []search.Word) map[string]int {
		return l.tx.Frequencies(l.page.ProjectID, l.asked.Kind, words)
	})
	if len(words.Words) == 0 {
		return nil, nil
	}
	if l.isWhole {
		result := l.tx.Search(store.SearchQuery{Filter: l.filter, Query: words, Offset: offset, Limit: l.Limit + 1})
		return l.matches(result.Rows, words), nil
	}
	selected, err := l.selection()
	if err != nil {
		return nil, err
	}
	isSelected := setOf(itemIDs(selected.Items))
	result := l.tx.Search(store.SearchQuery{Filter: l.filter, Query: words, Limit: store.RankedAtOnce})
	rows := slices.DeleteFunc(result.Rows, func(row store.Row) bool { return !isSelected[row.Summary.ID] })
	return l.matches(window(rows, offset, l.Limit), words), nil
}

// matches gives each row the passage that matched, apart from the title that stands beside it.
func (l *listing) matches(rows []store.Row, words search.Query) []ledger.Summary {
	items := l.summaries(rows)
	for i, row := range rows {
		var passages []string
		for _, text := range store.Passages(row.Record) {
			passages = append(passages, secret.Hide(text)) // Once cut, a credential could not be recognised.
		}
		items[i].Snippet = termtext.Line(words.Snippet(passages...))
	}
	return items
}

// textWords turns the value of text: into the words that a store looks for.
func textWords(text string) (search.Query, error) {
	words := search.Text(withoutKinds(text))
	switch {
	case len(words.Words) == 0:
		return words, fault.New(ledger.Invalid, "%q holds no letters or digits to search for", ledger.Brief(text))
	case len(words.Words) > search.MaxWords:
		return words, fault.New(ledger.Invalid, "a search takes at most %d words", search.MaxWords).WithHint("For a long text, use about.")
	}
	return words, nil
}

// withoutKinds drops the prefix of each id, as the index does. Only a word's start
// counts, so that permission_denied is left whole.
func withoutKinds(text string) string {
	kinds := strings.ReplaceAll(ledger.Join(ledger.Kinds()), ", ", "|")
	return regexp.MustCompile(`(?i)\b(`+kinds+`)_`).ReplaceAllString(text, " ")
}
