package e2e_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"assync/internal/testkit"
	fake "assync/internal/testkit/fakemodel"
)

func TestAnEndpointWithOnlyChatCompletions(t *testing.T) {
	t.Parallel()
	s := newScene(t, fake.Only(fake.Chat, showsThenAnswers()))
	s.ask("--no-prefetch", question).answers(answer)
	contains(t, s.requests(3)[2].Output(showTool), "mission_001") // one 404, and no second
}

func TestALocalServerAnswersAtTheFirstTry(t *testing.T) {
	t.Parallel()
	s := newScene(t, fake.Only(fake.Chat, says(answer)))
	s.ask("--local", "--model", "small", unread).answers(answer)
	contains(t, s.requests(1)[0].LastMessage(), unread)
}

func TestWhatALocalServerCutsIsNeverPrinted(t *testing.T) {
	type cut struct {
		finishReason string
		promptTokens int
		code         string
	}
	each(t, map[string]cut{
		"the reply":   {"length", 20_000, "MODEL_INCOMPLETE"},
		"the request": {"stop", 1026, "MODEL_CONTEXT_TOO_LONG"},
	}, func(t *testing.T, c cut) {
		s := newScene(t, fake.InOrder(object(fmt.Sprintf(
			`{"choices":[{"message":{"content":%q},"finish_reason":%q}],"usage":{"prompt_tokens":%d}}`, answer, c.finishReason, c.promptTokens))))
		s.ask("--local", "--model", "small", strings.Repeat("Please look. ", 1000)+question).fails(4, c.code, "hint: ")
	})
}

func TestAGatewayThatWantsAHeader(t *testing.T) {
	t.Parallel()
	const team = "blue-7Qx2"
	s := newScene(t, func(r fake.Request) fake.Reply {
		switch given := r.Header.Get("X-Team"); given {
		case "":
			return fake.Fail(http.StatusUnauthorized, "", "The header X-Team is missing.")
		case team:
			return fake.Write(answer)
		default:
			return fake.Fail(http.StatusForbidden, "", fmt.Sprintf("The team %q is unknown.", given))
		}
	})
	missing := s.ask(question)
	missing.fails(4, "OPENAI_API_KEY_REJECTED", "The header X-Team is missing.", "ASSYNC_AGENT_HEADERS")
	lacks(t, missing.Stderr, "set OPENAI_API_KEY")

	s.Setenv("ASSYNC_AGENT_HEADERS=X-Team: green")
	wrong := s.ask("-v", question)
	wrong.fails(4, "MODEL_REQUEST_FAILED", "is unknown")
	lacks(t, wrong.Stderr, "green")

	s.Setenv("ASSYNC_AGENT_HEADERS=X-Team: " + team)
	s.ask(question).answers(answer)
	s.ask("--local", "--model", "small", unread).answers(answer)
	const showsBoth = `sh -c 'echo "[$0][$ASSYNC_AGENT_HEADERS]" >&2' "$ASSYNC_AGENT_HEADERS"`
	s.ask("--server", showsBoth, question).fails(3, "MCP_SERVER_FAILED", "[][]")
}

func TestTheLowestEffortIsTheDefault(t *testing.T) {
	t.Parallel()
	s := newScene(t, says(answer))
	s.ask("--model", "gpt-6-luna", question).answers(answer)
	if effort := s.requests(1)[0].Reasoning.Effort; effort != "none" {
		t.Errorf("sent the effort %q", effort)
	}
}

func TestASessionOfFormat1ResumesOnEitherWire(t *testing.T) {
	t.Parallel()
	s := newScene(t, says("unused"))
	saved := os.DirFS(filepath.Join(testkit.Root(), "internal", "chat", "testdata", "format1"))
	if err := os.CopyFS(filepath.Join(s.Home, "assync"), saved); err != nil {
		t.Fatal(err)
	}
	earlier := []string{"Re: one", "Re: two", "some notes", "data:image/png"}
	for i, wire := range []fake.Wire{fake.Chat, fake.Responses, fake.Chat} {
		reply := "Reply " + strings.Repeat("again ", i) + "here."
		model := fake.Start(t, fake.Only(wire, says(reply)))
		chat := s.Command("assync", "chat", "--continue", "--project-id", "project_atlas", "--base-url", model.URL)
		chat.Stdin = strings.NewReader("And now?\n")
		contains(t, s.start(chat)().Stdout, reply)
		requests := model.Requests()
		contains(t, requests[len(requests)-1].Body, earlier...)
		earlier = append(earlier, reply)
	}
}
