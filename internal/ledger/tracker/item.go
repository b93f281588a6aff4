package tracker

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"assync/internal/ledger"
	"assync/internal/query"
)

// maxLabels is how many labels of the greatest length fit in their field.
const maxLabels = ledger.MaxText / ledger.MaxName

// item is a record as a reader leaves it.
type item struct {
	ledger.Record
	// place is the file or line that it came from.
	place string
	// file is the path of its file in the repository. It is empty for a file from elsewhere.
	file string
	// line is the first line of a box.
	line string
	// fields holds what the record has no field for.
	fields *fields
	links  []link
	// shelf is the word for why the item is set aside, if it is.
	shelf string
	// archived sets an item apart from a live one that is otherwise the same.
	archived bool
	// lacksClosing says that a closed item has no date but that of its creation.
	lacksClosing bool
	// hasOwnID says that a copy with the same id and creation time is this item, whatever its title.
	hasOwnID bool
}

// relation is a kind of link, in words that fit between two refs.
type relation string

const (
	dependsOn    relation = "depends on"
	childOf      relation = "is part of"
	supersededBy relation = "is superseded by"
	// These two become dependencies on the children of their target.
	waitsForAll relation = "waits for the children of"
	waitsForAny relation = "waits for a child of"
)

type link struct {
	relation relation
	ref      string
	// holdsIfMissing says that the item must wait even if the source lacks ref.
	holdsIfMissing bool
}

func (it *item) addLinks(relation relation, refs ...string) {
	for _, ref := range refs {
		it.links = append(it.links, link{relation: relation, ref: ref})
	}
}

// newMission takes the fields that all trackers name alike.
func newMission(place, ref string, f *fields) item {
	it := item{place: place, fields: f}
	it.Kind, it.Ref = ledger.Mission, ref
	it.Title = cmp.Or(f.text("title"), ref)
	it.CreatedAt = f.date("created_at", "created_date")
	it.UpdatedAt = f.date("updated_at", "updated_date")
	it.ClosedAt = f.date("closed_at", "completed_date")
	if it.Assignee = people(f.take("assignee", "assignees")); slices.ContainsFunc(ledger.SplitList(it.Assignee), isLongName) {
		f.add("assignee", it.Assignee)
		it.Assignee = ""
	}
	it.addLabels(f.take("labels")...)
	// "Task" is what a tracker calls an item of no particular type.
	if kind := f.text("issue_type", "type"); !strings.EqualFold(kind, "task") {
		it.addLabels(kind)
	}
	if priority := f.text("priority"); priority != "" && !it.setPriority(priority) {
		f.add("priority", priority)
	}
	return it
}

func isLongName(name string) bool { return len(name) > ledger.MaxName }

// people joins names as the ledger does, without the @ of a mention.
func people(names []string) string {
	var plain []string
	for _, name := range names {
		if name = strings.TrimPrefix(name, "@"); name != "" && !slices.Contains(plain, name) {
			plain = append(plain, name)
		}
	}
	return strings.Join(plain, ", ")
}

func (it *item) addLabels(labels ...string) {
	for _, label := range labels {
		if isLongName(label) || len(it.Labels) == maxLabels {
			it.fields.add("label", label)
		} else if label != "" && !slices.Contains(it.Labels, label) {
			it.Labels = append(it.Labels, label)
		}
	}
}

func (it *item) setPriority(text string) bool {
	priority, err := query.ParsePriority(text)
	if err == nil {
		it.Priority = &priority
	}
	return err == nil
}

// addCriteria takes each line as a criterion.
func (it *item) addCriteria(lines string) {
	for line := range strings.Lines(lines) {
		if text, mark, _ := cutBullet(line); text != "" {
			it.AcceptanceCriteria = append(it.AcceptanceCriteria, text)
			if strings.EqualFold(mark, "x") {
				it.CriteriaMet = append(it.CriteriaMet, text)
			}
		}
	}
}

// addComment gives a comment with no date that of the item.
func (it *item) addComment(author string, at time.Time, text string) {
	if text = cleanText(text); text != "" {
		author = cmp.Or(people([]string{author}), "unknown")
		it.Comments = append(it.Comments, ledger.Comment{Author: author, At: cmp.Or(at, it.CreatedAt), Text: text})
	}
}

// cleanText makes a text the same however its file was saved.
func cleanText(text string) string {
	return strings.TrimSpace(strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n"))
}

// paragraphs joins the texts that are not empty.
func paragraphs(texts ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return text == "" }), "\n\n")
}

// titled puts a heading over a text that is not empty.
func titled(heading, text string) string {
	if text == "" {
		return ""
	}
	return section{heading, text}.String()
}
