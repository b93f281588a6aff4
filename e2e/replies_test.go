package e2e_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	fake "assync/internal/testkit/fakemodel"
)

// On the stand-in server, the reader has a draft for this question.
const (
	howMany    = "How many missions are blocked?"
	oneBlocked = "There is 1 blocked mission."
	oneActive  = "There is 1 active mission."
)

func TestTheRulesOfAReply(t *testing.T) {
	type want struct {
		replies []string // one for each request
		answer  string
	}
	const query = "count state:active"
	each(t, map[string]want{
		"a query":                 {[]string{query}, oneActive},
		"in a fence":              {[]string{"```text\n" + query + "\n```"}, oneActive},
		"in backticks":            {[]string{"`" + query + "`"}, oneActive},
		"in capitals":             {[]string{"COUNT State:Active"}, oneActive},
		"two, with CRLF":          {[]string{"\r\n" + query + "\r\n\r\ncount state:blocked\r\n"}, oneActive + "\n" + oneBlocked},
		"ok":                      {[]string{"ok"}, oneBlocked},
		"OK.":                     {[]string{"OK."}, oneBlocked},
		"ok in a fence":           {[]string{"```\nok\n```"}, oneBlocked},
		"writing":                 {[]string{"write\n" + answer + "\n\nThat is all."}, answer + "\n\nThat is all."},
		"Write in a fence":        {[]string{"```\nWrite\n" + answer + "\n```"}, answer},
		"writing like a query":    {[]string{"write\nShow care."}, "Show care."},
		"prose, then a query":     {[]string{answer, query}, oneActive},
		"prose twice is writing":  {[]string{"Hm.", "**" + answer + "**\n\n- Yes"}, "**" + answer + "**\n\n- Yes"},
		"prose above a query":     {[]string{"Here it is:\n" + query, query}, oneActive},
		"a query inside writing":  {[]string{"write\nHere it is:\n" + query, query}, oneActive},
		"ok as writing":           {[]string{"write\nok", "ok"}, oneBlocked},
		"writing with no text":    {[]string{"write", query}, oneActive},
		"a mistake, then a query": {[]string{"count state:launched", query}, oneActive},
	}, func(t *testing.T, c want) {
		s := newScene(t, replies(c.replies...))
		s.ask(howMany).answers(c.answer)
		contains(t, s.requests(len(c.replies))[0].LastMessage(), "Draft: count missions state:blocked\n")
	})
}

func TestRepliesThatNeverPrint(t *testing.T) {
	const call = `{"name":"assync_mission_show","arguments":{"key":"mission_001"}}`
	each(t, map[string][2]string{
		"prose and a query":    {"Here it is:\ncount state:active", "mixes"},
		"a query and writing":  {"count state:active\nwrite\nAll is well.", "mixes"},
		"a query in tags":      {"<query>\nquote decision [BACK-634]\n</query>", "in tags"},
		"five queries":         {strings.Repeat("count\n", 5), "more than 4"},
		"a broken query":       {"list state:open sort:best", "best"},
		"a call":               {call, "tool call"},
		"a call in tags":       {"<tool_call>\n" + call + "\n</tool_call>", "tool call"},
		"a call in a fence":    {"```json\n[" + call + "]\n```", "tool call"},
		"a call as a function": {`assync_mission_show(key="mission_001")`, "tool call"},
		"a call as writing":    {"write\n<tool_call>assync_status_show", "tool call"},
	}, func(t *testing.T, c [2]string) {
		s := newScene(t, replies(c[0]))
		s.ask("--no-verify", howMany).fails(6, "ANSWER_NOT_GROUNDED", c[1])
		contains(t, s.requests(2)[1].LastMessage(), c[1])
	})
}

func TestOKWithNoDraftIsNoAnswer(t *testing.T) {
	t.Parallel()
	s := newScene(t, replies("ok"))
	s.ask(unread).fails(4, "MODEL_EMPTY", "no draft")
	s.requests(2)
}

func TestProseIsCheckedLikeWriting(t *testing.T) {
	t.Parallel()
	s := newScene(t, replies("mission_001 is completed."))
	s.ask(question).fails(6, "ANSWER_NOT_GROUNDED", "mission_001")
	s.requests(2)
	fields(t, s.ask("--json", "--no-verify", question).Stdout, map[string]string{
		"answer": `"mission_001 is completed."`, "words": `"mission_001 is completed."`, "facts": "[]", "checked": "false", "requests": "1",
	})
}

func TestFactsRefusesWriting(t *testing.T) {
	t.Parallel()
	s := newScene(t, replies("write\n"+answer, "ok", "write\nNOT_VERIFIED: no idea.", answer))
	s.ask("--facts", howMany).answers(oneBlocked)
	s.ask("--facts", howMany).answers(notRead)
	s.ask("--facts", "--no-verify", howMany).fails(6, "ANSWER_NOT_GROUNDED", "reply with a query")
}

func TestAQueryAmongTheThinkingIsRead(t *testing.T) {
	t.Parallel()
	thinks := func(text string) fake.Script {
		return fake.Only(fake.Chat, fake.InOrder(object(
			fmt.Sprintf(`{"choices":[{"message":{"content":"","reasoning_content":%q},"finish_reason":"stop"}]}`, text))))
	}
	newScene(t, thinks("count state:active")).ask(howMany).answers(oneActive)
	newScene(t, thinks(`{"query":"count state:active"}`)).ask("--local", "--model", "small", unread).answers(oneActive)
	for _, thought := range []string{"Let me ponder.", "write\nLet me ponder."} {
		got := newScene(t, thinks(thought)).ask(howMany)
		got.fails(4, "MODEL_EMPTY")
		lacks(t, got.Stderr, "ponder")
	}
}

func TestWhatAsksForMoreThanAQueryGetsNoDraft(t *testing.T) {
	t.Parallel()
	s := newScene(t, replies("count state:active"))
	s.pipe("A log", howMany, "-").answers(oneActive)
	s.ask("--no-prefetch", howMany).answers(oneActive)
	s.ask("--schema", s.Write("schema.json", "{}"), howMany).fails(4, "ANSWER_SCHEMA_MISMATCH")
	s.configure("system_prompt: Speak as a pirate.")
	s.ask(howMany).answers(oneActive)
	for _, request := range s.requests(5) {
		lacks(t, request.Text(), "Draft: ")
	}
	s.ask("--no-model", howMany).answers(oneBlocked)
}

func TestALocalModelIsAskedOnlyWithoutADraft(t *testing.T) {
	t.Parallel()
	s := newSample(t, replies(`{"query":"count label:chat"}`, `{"write":"Hello, all."}`))
	s.Setenv("OPENAI_API_KEY=", "ASSYNC_AGENT_LOCAL=true", "ASSYNC_AGENT_MODEL=small")
	s.ask(howMany).answers(oneBlocked)
	s.requests(0)

	s.ask("Zounds, whither the chat?").answers("There is 1 mission with the label chat.")
	schema := s.requests(1)[0].Schema
	grammar := regexp.MustCompile(gjson.GetBytes(schema, "anyOf.0.properties.query.pattern").Str)
	for query, isAdmitted := range map[string]bool{"count label:chat": true, "unknown": true, "count label:agent": false, "show mission_404": false, "Hello": false} {
		if grammar.MatchString(query) != isAdmitted {
			t.Errorf("%q should be admitted: %t, by %s", query, isAdmitted, schema)
		}
	}

	s.ask("Draft a greeting for the team.").answers("Hello, all.")
	contains(t, string(s.requests(2)[1].Schema), `"write"`)
}
