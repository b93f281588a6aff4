package backlog

// The words that generated records are made of. They share many with the stories, as a real backlog would.
var (
	areas = []struct {
		label string
		parts []string
	}{
		{"board", []string{"kanban column header", "kanban card menu", "swimlane view", "card cover image", "board filter bar", "drag handle"}},
		{"editor", []string{"Markdown preview", "draft list", "comment editor", "mention picker", "checklist editor", "attachment drop zone"}},
		{"navigation", []string{"search box", "command palette", "sidebar", "breadcrumb bar", "project switcher", "recent items menu"}},
		{"accounts", []string{"login form", "password reset page", "invitation email", "team settings page", "profile page", "session list"}},
		{"billing", []string{"invoice page", "plan picker", "payment form", "usage report", "trial banner", "receipt email"}},
		{"api", []string{"webhook settings page", "token list", "REST task endpoint", "CSV import wizard", "export dialog", "audit log"}},
		{"planning", []string{"calendar view", "due date picker", "milestone page", "timeline", "burndown chart", "sprint report"}},
		{"alerts", []string{"notification centre", "daily digest", "reminder dialog", "Slack message", "unread badge", "activity feed"}},
		{"site", []string{"home page", "blog index", "careers page", "newsletter form"}},
	}
	tasks = []struct{ label, title, goal string }{
		{"bug", "Fix the layout of the %s", "Nothing in the %s overlaps or is cut off."},
		{"bug", "The %s shows stale data", "The %s is right after any change, without a reload."},
		{"bug", "Fix a crash in the %s", "The %s opens even when a record has empty fields."},
		{"bug", "The %s loses focus", "The cursor stays in the %s while someone types."},
		{"bug", "Wrong dates in the %s", "The %s shows each date as its reader expects."},
		{"feature", "Add keyboard shortcuts to the %s", "The %s can be used without a mouse."},
		{"feature", "Add an empty state to the %s", "A new user sees what the %s is for."},
		{"feature", "Translate the %s", "The %s is in German, French and Japanese."},
		{"feature", "Redesign the %s", "The %s follows the new style guide."},
		{"feature", "Let guests use the %s", "Someone with a shared link can read the %s."},
		{"performance", "Speed up the %s", "The %s is ready within 200 ms."},
		{"performance", "Cache the %s", "A second visit to the %s makes no request."},
		{"chore", "Move the %s to Tailwind classes", "The %s has no style sheet of its own."},
		{"chore", "Write tests for the %s", "A change that breaks the %s fails the build."},
		{"chore", "Log errors from the %s", "Support can see why the %s failed."},
		{"docs", "Document the %s", "The manual has a page on the %s, with a screenshot."},
	}
	settings = []string{
		"on mobile", "in Safari", "in Firefox", "for large teams", "for archived projects",
		"on tablets", "in the desktop app", "for admins", "after an import", "on slow networks",
	}
	backgrounds = []string{
		"Several customers have written to support about it.", "It came up in the last usability test.",
		"This is left over from the redesign.", "Keep the change small, and behind a flag if need be.",
		"The old behaviour is described in the manual, which must change too.", "Sales has asked for it twice.",
	}
	criteria = []string{"It works in the three main browsers", "No new warning is logged", "The changelog has a line", "A screen reader announces it"}
	remarks  = []string{
		"I can reproduce this on staging.", "The first attempt broke two tests, so I am trying another way.", "Ready for review.",
		"Please keep the old behaviour for existing teams.", "Rebased on main.", "This is smaller than it looked.", "Checked on a phone too.",
	}
	steps   = []string{"Write the migration", "Update the snapshots", "Find the cause", "Answer the review", "Add the feature flag", "Check it on staging"}
	choices = []struct {
		question string
		options  []string
	}{
		{"Does %q ship behind a flag?", []string{"Behind a flag", "To everyone at once"}},
		{"Should %q be done on the client or the server?", []string{"On the client", "On the server"}},
		{"Do we use a library for %q?", []string{"Use a library", "Write our own"}},
		{"Which plans get %q?", []string{"All plans", "Paid plans only"}},
	}
	reasons = []string{"It is the easier one to undo.", "It needs the least new code.", "Support expects fewer questions that way.", "It was faster in a trial."}
)
