package ops_test

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"assync/internal/ledger"
	"assync/internal/ledger/ops"
	"assync/internal/shared/fault"
)

func searchable(t *testing.T) backlog {
	t.Helper()
	b := newBacklog(t)
	b.must(b.carry(
		ledger.Record{ID: "mission_page", Title: "Add a checkout page", Goal: "Keeps records of each search."},
		ledger.Record{ID: "mission_rds", Title: "Move to RDS", Ref: "SHOP-634", DependsOn: []string{"mission_page"}},
		ledger.Record{ID: "mission_find", Title: "Faster search", State: ledger.Completed},
		ledger.Record{ID: "mission_cafe", Title: "Café menus in Łódź", Goal: "Straße names are migrated."},
		ledger.Record{ID: "mission_board", Title: "Kanban drag and drop", Comments: []ledger.Comment{
			{ID: "comment_1", Author: "codex", At: noon(7, 1), Text: strings.Repeat("Some words. ", 30) + "Safari loses the card. " + strings.Repeat("More. ", 40)},
		}},
		ledger.Record{ID: "mission_zh", Title: "修复登录页面的错误"},
		ledger.Record{ID: "mission_ja", Title: "データベースをPostgresに移行する"},
		ledger.Record{ID: "mission_th", Title: "แก้ไขหน้าชำระเงิน"},
		ledger.Record{ID: "decision_css", Question: "Which styles?", State: ledger.Resolved, Outcome: "Tailwind"},
	))
	return b
}

func TestTextFindsAllItsWords(t *testing.T) {
	t.Parallel()
	b := searchable(t)
	for text, ids := range map[string]string{
		"add checkout page": "page",
		"PAGE, checkout":    "page",
		"adding pages":      "page",
		"checkout kanban":   "",
		"RDS":               "rds",
		"search":            "find page", // A title weighs more.
		"sea":               "find page",
		"shop-634":          "rds",
		"mission_page":      "page rds",
		"mission":           "",
		"cafe lodz":         "cafe",
		"cafe\u0301":        "cafe",
		"strasse migration": "cafe",
		"migrate":           "cafe",
		"ＫＡＮＢＡＮ":            "board",
		"safari":            "board",
		"登录":                "zh",
		"误":                 "zh",
		"登录错误":              "",
		"登录 错误":             "zh",
		"データベース postgres":   "ja",
		"ชำระเงิน":          "th",
		`"kanban" OR rds`:   "",
		`title:kanban`:      "",
		`-kanban* (drop)^`:  "board",
	} {
		b.want(ops.Query{Text: text}, ids)
	}
	snippet := b.list(ops.Query{Text: "safari cards"}).Items[0].Snippet
	if !strings.Contains(snippet, "words. Safari loses the card. More.") || len(snippet) > 160 {
		t.Errorf("the snippet is %q", snippet)
	}
}

func TestAboutTakesAWholeQuestion(t *testing.T) {
	t.Parallel()
	b := searchable(t)
	for question, ids := range map[string]string{
		"Is the kanbna drag and drop done?": "board",
		"What about kanbna?":                "board",
		"Where is the serch work?":          "find page",
		"Who builds the checkout, or RDS?":  "rds page",
		"What is it?":                       "",
		"登录页面的问题修好了吗？":                      "zh",
	} {
		b.want(ops.Query{About: question}, ids)
	}
	b.want(ops.Query{Kind: ledger.Decision, About: "Why did we choose Tailwind?"}, "css")
	b.want(ops.Query{About: "search", State: "open"}, "page")
}

func TestATitleOutranksWordsScatteredInALongText(t *testing.T) {
	t.Parallel()
	b := searchable(t)
	b.must(b.carry(
		ledger.Record{ID: "mission_title", Title: "Fix draft editing", Goal: strings.Repeat("Other words. ", 20)},
		ledger.Record{ID: "mission_long", Title: "Forms", Goal: strings.Repeat("Fix and edit a draft, then commit. ", 5)},
	))
	b.want(ops.Query{About: "Which commit fixed draft editing?"}, "title long")
}

func TestATitleCountsHoweverLongItsRecordIs(t *testing.T) {
	t.Parallel()
	b := searchable(t)
	b.must(b.carry(
		ledger.Record{ID: "mission_title", Title: "Zeppelin", Goal: strings.Repeat("Other words. ", 50)},
		ledger.Record{ID: "mission_short", Title: "Forms", Goal: strings.Repeat("Zeppelin. ", 8)},
	))
	b.want(ops.Query{Text: "zeppelin"}, "title short")
}

func TestAWordThatEndsInAKindIsNoID(t *testing.T) {
	t.Parallel()
	b := newBacklog(t)
	b.must(b.carry(
		ledger.Record{ID: "mission_right", Title: "Handle permission_denied"},
		ledger.Record{ID: "mission_wrong", Title: "Denied requests per second"},
	))
	b.want(ops.Query{Text: "permission_denied"}, "right")
	b.want(ops.Query{About: "Who reads permission_bits?"}, "right")
	b.want(ops.Query{Text: "(MISSION_wrong)"}, "wrong")
}

func TestSearchFollowsEdits(t *testing.T) {
	t.Parallel()
	b := searchable(t)
	b.ok(b.person.EditMission(t.Context(), ops.MissionEdit{ID: "rds", Title: "Move to Aurora"}))
	b.ok(b.agent.Comment(t.Context(), ops.NewComment{ID: "shop-634", Text: "Needs a replica"}))
	b.want(ops.Query{Text: "aurora replica"}, "rds")
	b.want(ops.Query{Text: "move to", State: "planned"}, "rds")
	b.ok(b.person.ClaimMission(t.Context(), ops.Claim{ID: "page"}))
	b.want(ops.Query{Text: "checkout", State: "planned"}, "")
	b.want(ops.Query{Text: "checkout", State: "active", Assignee: "me"}, "page")
}

func TestWordsAreNeverSyntax(t *testing.T) {
	t.Parallel()
	b := newBacklog(t)
	pieces := rapid.OneOf(rapid.StringN(0, 6, -1), rapid.SampledFrom([]string{`"`, "'", "*", " NEAR(", " AND ", " OR ", " NOT ", ":", "&", "!", `\`, "_", "日本"}))
	count := 0
	rapid.Check(t, func(rt *rapid.T) {
		count++
		id, text := fmt.Sprint("mission_", count), strings.Join(rapid.SliceOfN(pieces, 1, 5).Draw(rt, "pieces"), "")
		b.must(b.carry(ledger.Record{ID: id, Title: "Title " + text, Labels: []string{id}}))
		b.list(ops.Query{About: text})
		page, err := b.person.List(t.Context(), ops.Query{Kind: ledger.Mission, Text: text, Label: id, Limit: 1})
		if hasNoWords := fault.Is(err, ledger.Invalid); !hasNoWords && (err != nil || *page.Total != 1) {
			rt.Fatalf("%q does not find itself: %v", text, err)
		}
	})
}
