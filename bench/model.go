package main

import (
	"log"
	"net/http"
	"net/http/httptest"
	"sync"
	"time"

	"assync/evals/replies"
	"assync/internal/testkit/fakemodel"
)

// pace is how long the scripted model takes over a reply. The zero pace is at once.
type pace struct {
	firstToken, perToken time.Duration
	countTokens          func(text string) int
}

// traffic is what one run exchanged with the model.
type traffic struct {
	requests, bytes int
	tokensOut       int      // counted only at a pace
	refused         []string // other hosts that it asked the proxy for
}

// model is the scripted model. It is also each program's proxy, and as such
// refuses and notes every request for another host.
type model struct {
	server *httptest.Server

	mu   sync.Mutex
	book replies.Book
	pace pace
	seen traffic
}

func startModel() *model {
	m := &model{}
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

// begin sets the replies and the pace of the next run, and forgets the last one's traffic.
func (m *model) begin(book replies.Book, pace pace) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.book, m.pace, m.seen = book, pace, traffic{}
}

func (m *model) traffic() traffic {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.seen
}

// script sends a reply whole, at the moment when its last token would come.
func (m *model) script(r fakemodel.Request) fakemodel.Reply {
	m.mu.Lock()
	output, tokens := m.book.Next(r), 0
	if m.pace.countTokens != nil {
		tokens = m.pace.countTokens(output.Name + output.Arguments + output.Content.String())
	}
	m.seen.requests++
	m.seen.bytes += len(r.Body)
	m.seen.tokensOut += tokens
	wait := m.pace.firstToken + time.Duration(tokens)*m.pace.perToken
	m.mu.Unlock()
	time.Sleep(wait)
	return fakemodel.Output(output)
}

const statusQuestion = "Where does the project currently stand?"

// statusBook answers statusQuestion. The answer holds the commit, so it is right only if the status was read.
func statusBook(p place) replies.Book {
	return replies.Book{statusQuestion: {
		Query: "status", Calls: []string{"status_show {}"}, Needs: p.head,
		Prose: "The project is on main, at " + p.head + ".",
	}}
}
