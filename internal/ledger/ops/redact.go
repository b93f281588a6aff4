package ops

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"unicode"

	"assync/internal/ledger"
)

// Blank names a field or a comment of a record.
type Blank struct {
	ID    string `json:"id"`
	Field string `json:"field"`
}

// Redaction reports what was blanked.
type Redaction struct {
	Blank
	// Blanked is false if the field had no text left to remove, present or past.
	Blanked bool `json:"blanked"`
	// Also lists the copies that were blanked with it.
	Also []Blank `json:"also,omitempty"`
	// StillIn lists records in which some other field, present or past, holds the
	// same text, or a word of it that could be the secret.
	StillIn []string `json:"still_in"`
}

// Redact blanks a field or a comment, every value that it ever had, and the copies
// that the ledger made of those. Then it removes what traces it can from the database.
func (s Service) Redact(ctx context.Context, name, field string) (Redaction, error) {
	at, err := s.prepare(ctx, named(anyKind, name))
	if err != nil {
		return Redaction{}, err
	}
	report := Redaction{Blank: Blank{at.record.ID, field}}
	err = s.Write(ctx, func(w *Write) error {
		removed, err := w.Redact(at.record.ID, field)
		if err != nil {
			return err
		}
		all := map[string][]ledger.Value{at.record.ID: removed}
		if err := w.RedactCopies(all); err != nil {
			return err
		}
		report.Blanked = len(w.Blanked) > 0
		report.Also = slices.DeleteFunc(w.Blanked, func(b Blank) bool { return b == report.Blank })
		report.StillIn = w.OtherHolders(slices.Concat(slices.Collect(maps.Values(all))...))
		return nil
	})
	if err != nil {
		return report, err
	}
	return report, s.Scrub(ctx)
}

// Scrub follows a write that blanked a secret, so that no free page keeps the text.
func (s Service) Scrub(ctx context.Context) error {
	if err := s.Store.Scrub(ctx); err != nil {
		failure := ledger.Fault(err)
		failure.Message = "the field is blank, but its old text may still be in the file: " + failure.Message
		return failure
	}
	return nil
}

// Redact blanks one field of a record and of its history, and returns the values it removed.
func (w *Write) Redact(id, field string) ([]ledger.Value, error) {
	return w.blank(id, field, func(ledger.Value) bool { return true })
}

// blank redacts those of a field's values that match, and returns them. If there
// were any, it logs an event with no values, which carries the redaction to other copies.
func (w *Write) blank(id, field string, matches func(ledger.Value) bool) (removed []ledger.Value, err error) {
	remove := func(value *ledger.Value) bool {
		text := *value
		if !matches(text) || !value.Redact() {
			return false
		}
		removed = append(removed, text)
		return true
	}
	before, err := w.Get(id)
	if err != nil {
		return nil, err
	}
	current, err := before.Text(field)
	if err != nil {
		return nil, err
	}
	after, history := before.Clone(), w.History(id, -1)
	for _, event := range history {
		for i := range event.Changes {
			if change := &event.Changes[i]; change.Field == field {
				remove(&change.Before)
				remove(&change.After)
			}
		}
	}
	comment, isWhole := before.Comment(field), matches(current)
	if comment == nil && (remove(&current) || len(removed) > 0) {
		after.SetText(field, current)
		w.Blanked = append(w.Blanked, Blank{id, field})
	}
	if isWhole || len(removed) > 0 {
		for _, gone := range after.ClosePlaces([]string{field}, history) {
			removed, w.Blanked = append(removed, ledger.Value{gone.Text}), append(w.Blanked, Blank{id, gone.ID})
		}
	}
	if comment != nil && after.Comment(field) == nil {
		field, _ = before.PlaceOf(*comment)
	}
	if len(removed) == 0 {
		return nil, nil
	}
	for _, event := range history {
		w.RewriteChanges(event)
	}
	after.UpdatedAt = w.timeAfter(before.UpdatedAt)
	event := w.Actor.NewEvent(after.UpdatedAt, ledger.Redaction, after.ProjectID, id, []ledger.Change{{Field: field}})
	return removed, w.Carry(before, &after, event)
}

// RedactCopies blanks the copies of the text that was removed, which it takes by record and adds to.
func (w *Write) RedactCopies(removed map[string][]ledger.Value) error {
	err := w.redactTwins(removed)
	for _, id := range slices.Sorted(maps.Keys(removed)) {
		if err == nil {
			err = w.blankCopies(id, removed[id])
		}
	}
	return err
}

// blankCopies blanks the copies that the ledger itself made of text that was removed
// from a record. A grant copies a request's words to its target, and a criterion
// that is met is kept by its text.
func (w *Write) blankCopies(id string, removed []ledger.Value) error {
	record, err := w.Get(id)
	if err != nil {
		return err
	}
	granted := []string{"outcome", "rationale", "note"}
	places := map[string][]string{id: {"acceptance_criteria", "criteria_met"}, record.TargetID: granted}
	for _, request := range w.requests(record, ledger.Authorization.States()...) {
		places[request.ID] = granted
	}
	secrets := map[string]bool{}
	for _, text := range slices.Concat(removed...) {
		secrets[text] = text != ledger.Redacted
	}
	isCopy := func(value ledger.Value) bool {
		return slices.ContainsFunc(value, func(item string) bool { return secrets[item] })
	}
	if record.Kind == ledger.Mission {
		if _, err := w.blank(id, "ref", func(ref ledger.Value) bool { return isMadeOf(ref, removed) }); err != nil {
			return err
		}
	}
	for other, fields := range places {
		for _, field := range fields {
			if !ledger.KindOf(other).Has(field) {
				continue
			}
			if _, err := w.blank(other, field, isCopy); err != nil {
				return err
			}
		}
	}
	return nil
}

// isMadeOf reports whether a ref ends in the first words of one of the texts, as that of
// a check box with no number does.
func isMadeOf(ref ledger.Value, texts []ledger.Value) bool {
	isBreak := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	_, words, _ := strings.Cut(strings.Join(ref, ""), "/")
	words, _, _ = strings.Cut(words, "~")
	return strings.ContainsFunc(words, unicode.IsLower) && slices.ContainsFunc(slices.Concat(texts...), func(text string) bool {
		return strings.HasPrefix(strings.Join(strings.FieldsFunc(strings.ToLower(text), isBreak), "-"), words)
	})
}

// OtherHolders lists the records that still hold removed text, whole or in part.
func (w *Write) OtherHolders(removed []ledger.Value) []string {
	ids := []string{}
	for _, text := range likelySecrets(slices.Concat(removed...)) {
		ids = append(ids, w.Holders(text)...)
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// likelySecrets picks from removed texts what could be the secret: each word that looks
// like one, or else the whole text. Each costs a scan of the ledger, so only the
// longest are kept.
func likelySecrets(texts []string) (found []string) {
	// Shorter text is no secret, and would match all over the ledger.
	const shortest, most = 8, 20
	isBreak := func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("\"'`=:@/,;()<>[]{}", r) }
	for _, text := range texts {
		before := len(found)
		for word := range strings.FieldsFuncSeq(text, isBreak) {
			if word = strings.TrimRight(word, ".!?"); len(word) >= shortest && looksSecret(word) {
				found = append(found, word)
			}
		}
		if len(found) == before && len(text) >= shortest && text != ledger.Redacted {
			found = append(found, text)
		}
	}
	slices.SortFunc(found, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	found = slices.Compact(found)
	return found[:min(len(found), most)]
}

// looksSecret accepts a word that mixes letters and digits, or is longer than
// ordinary words are, unless it is a record's id.
func looksSecret(word string) bool {
	const longestWord = 16
	if slices.Contains(ledger.Kinds(), ledger.KindOf(word)) {
		return false
	}
	return len(word) > longestWord || strings.ContainsFunc(word, unicode.IsDigit) && strings.ContainsFunc(word, unicode.IsLetter)
}
