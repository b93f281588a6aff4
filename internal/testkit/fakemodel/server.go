// Package fakemodel is a scripted model on loopback. It serves the Responses API
// and Chat Completions, and is as strict about its requests as OpenAI is.
package fakemodel

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

// Model is the one model that the server lists. It answers to any name.
const Model = "gpt-5.4-mini"

// Handler serves script under any path prefix. A request that the real API
// would refuse gets a 400, and is passed to rejected.
func Handler(script Script, rejected func(error)) http.Handler {
	var count atomic.Int64
	return http.HandlerFunc(func(w http.ResponseWriter, httpRequest *http.Request) {
		path := httpRequest.URL.Path
		if httpRequest.Method == http.MethodGet && strings.HasSuffix(path, "/models") {
			Raw(http.StatusOK, "application/json", fmt.Sprintf(`{"object":"list","data":[{"id":%q}]}`, Model))(w, Request{})
			return
		}
		wire := Responses
		if strings.HasSuffix(path, string(Chat)) {
			wire = Chat
		}
		if httpRequest.Method != http.MethodPost || !strings.HasSuffix(path, string(wire)) {
			http.NotFound(w, httpRequest)
			return
		}
		body, err := io.ReadAll(httpRequest.Body)
		if err != nil {
			return // the client left
		}
		request := Request{Wire: wire, Header: httpRequest.Header, Body: string(body)}
		if err := request.read(body); err != nil {
			rejected(err)
			Fail(http.StatusBadRequest, "invalid_request", err.Error())(w, request)
			return
		}
		request.Number = int(count.Add(1))
		script(request)(w, request)
	})
}

// Server runs a script for one test, and keeps the requests.
type Server struct {
	URL string // the base URL

	mu       sync.Mutex
	requests []Request
}

// Start serves script until the test ends. An invalid request fails the test.
func Start(tb testing.TB, script Script) *Server {
	tb.Helper()
	server := &Server{}
	recording := func(r Request) Reply {
		server.mu.Lock()
		server.requests = append(server.requests, r)
		server.mu.Unlock()
		return script(r)
	}
	listener := httptest.NewServer(Handler(recording, func(err error) {
		tb.Errorf("the API would refuse this request: %v", err)
	}))
	tb.Cleanup(listener.Close)
	server.URL = listener.URL + "/v1"
	return server
}

// Requests returns the accepted requests so far.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}
