package ops

import (
	"regexp"
	"slices"
	"strings"

	"assync/internal/ledger"
	"assync/internal/ledger/store"
	"assync/internal/query"
	"assync/internal/query/search"
	"assync/internal/shared/fault"
	"assync/internal/shared/secret"
	"assync/internal/shared/termtext"
)

// search reads a page of the records that hold all the words of a text.
func (l *listing) search(n narrowing, offset int) (query.Page, error) {
	words, err := textWords(n.text)
	if err != nil {
		return query.Page{}, err
	}
	result, err := l.tx.Search(store.SearchQuery{Filter: n.Filter, Query: words, Offset: offset, Limit: l.Limit + 1})
	if err != nil {
		return query.Page{}, err
	}
	page := l.matches(result, words, n, offset)
	if page.Total = new(result.Total); l.Has("closed") {
		result, err = l.tx.Search(store.SearchQuery{Filter: n.undated(), Query: words, Limit: 1})
		page.Undated = result.Total
	}
	return page, err
}

// rank reads a page of the records that best fit a question.
func (l *listing) rank(n narrowing, offset int) (query.Page, error) {
	words, err := search.About(withoutKinds(l.asked.About)).Refine(func(words []search.Word) (map[string]int, error) {
		return l.tx.Frequencies(l.projectID, ledger.Kind(l.Kind), words)
	})
	if err != nil || len(words.Words) == 0 {
		return query.Page{Items: []ledger.Summary{}}, err
	}
	if n.isWhole {
		result, err := l.tx.Search(store.SearchQuery{Filter: n.Filter, Query: words, Offset: offset, Limit: l.Limit + 1})
		return l.matches(result, words, n, offset), err
	}
	selected, err := l.selection(n)
	if err != nil {
		return query.Page{}, err
	}
	isSelected := map[string]bool{}
	for _, it := range selected.Items {
		isSelected[it.ID] = true
	}
	result, err := l.tx.Search(store.SearchQuery{Filter: n.Filter, Query: words, Limit: store.RankedAtOnce})
	rows := slices.DeleteFunc(result.Rows, func(row store.Row) bool { return !isSelected[row.Summary.ID] })
	return l.matches(store.Result{Rows: rows[min(offset, len(rows)):min(offset+l.Limit+1, len(rows))]}, words, n, offset), err
}

func (l *listing) matches(result store.Result, words search.Query, n narrowing, offset int) query.Page {
	items := summaries(result.Rows, n.Clock())
	for i, row := range result.Rows {
		items[i].Snippet = snippet(words, row.Record)
	}
	page := query.Page{Items: l.fitToPage(items)}
	if next := offset + len(page.Items); len(page.Items) < len(items) || next < result.Total {
		page.NextCursor = writeCursor(next)
	}
	return page
}

// snippet is the passage that matched, apart from the title that stands beside it.
func snippet(words search.Query, r *ledger.Record) string {
	passages := store.Passages(r)
	for i, text := range passages {
		passages[i] = secret.Hide(text) // Once cut, a credential could not be recognised.
	}
	return termtext.Line(words.Snippet(passages...))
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
