package main

import (
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"assync/internal/testkit/fakemodel"
)

const (
	question     = "Where does the project currently stand?"
	jsonQuestion = "Which commit is checked out?" // the model answers this one in JSON
	statusTool   = "assync_status_show"
)

// traffic is what one run sent.
type traffic struct {
	requests, bytes int
	refused         []string // other hosts that it asked the proxy for
}

// model is the scripted model. It is also each program's proxy, and as such
// refuses and notes every request for another host.
type model struct {
	server           *httptest.Server
	commit, decision *regexp.Regexp

	mu      sync.Mutex
	latency time.Duration
	seen    traffic
}

func startModel() *model {
	m := &model{commit: regexp.MustCompile(`\b[0-9a-f]{40}\b`), decision: regexp.MustCompile(`\bdecision_[0-9a-f]+\b`)}
	api := fakemodel.Handler(m.script, func(err error) { log.Print("the API would refuse a request: ", err) })
	m.server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodConnect && !r.URL.IsAbs() {
			api.ServeHTTP(w, r)
			return
		}
		m.mu.Lock()
		m.seen.refused = append(m.seen.refused, r.URL.Hostname())
		m.mu.Unlock()
		w.WriteHeader(http.StatusForbidden)
	}))
	return m
}

// reset sets the latency of what follows, and returns the traffic since the last call.
func (m *model) reset(latency time.Duration) traffic {
	m.mu.Lock()
	defer m.mu.Unlock()
	seen := m.seen
	m.seen, m.latency = traffic{}, latency
	return seen
}

func (m *model) script(r fakemodel.Request) fakemodel.Reply {
	m.mu.Lock()
	m.seen.requests++
	m.seen.bytes += len(r.Body)
	latency := m.latency
	m.mu.Unlock()
	time.Sleep(latency)
	return m.reply(r)
}

// reply treats every client alike: it answers as soon as a request holds the
// status, and otherwise calls the status tool by the name that the client gave it.
func (m *model) reply(r fakemodel.Request) fakemodel.Reply {
	for _, item := range slices.Backward(r.Input) {
		if item.Type == "function_call" && strings.HasSuffix(item.Name, statusTool) {
			// One delta is the least work for a client that streams.
			message := fakemodel.Message("final_answer", m.answer(r.Question(), r.Output(item.Name)))
			message.Unbroken = true
			return fakemodel.Output(message)
		}
	}
	for _, group := range append([]fakemodel.Tool{{Tools: r.Tools}}, r.Tools...) {
		for _, tool := range group.Tools {
			if strings.HasSuffix(tool.Name, statusTool) {
				call := fakemodel.FunctionCall(tool.Name, "{}")
				call.Namespace = group.Name
				return fakemodel.Output(call)
			}
		}
	}
	return fakemodel.Say("Project status") // a request on the side, as for a session's title
}

// answer is made from the status, so it is right only if the tool really ran.
func (m *model) answer(asked, status string) string {
	commit := m.commit.FindString(status)
	if asked == jsonQuestion {
		return fmt.Sprintf(`{"commit":%q}`, commit)
	}
	answer := "The project is at commit " + commit + "."
	if waiting := m.decision.FindString(status); waiting != "" {
		answer += " " + waiting + " is pending."
	}
	return answer
}
