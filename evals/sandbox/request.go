package sandbox

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"

	"assync/internal/agent/config"
	"assync/internal/agent/model"
)

// FirstRequest returns the body of the agent's first request for a question.
// A server on loopback takes it and refuses it, so no model is asked.
func (s *Sandbox) FirstRequest(ctx context.Context, settings config.Settings, question string) (string, error) {
	first := make(chan []byte, 1)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if body, err := io.ReadAll(r.Body); err == nil && r.Method == http.MethodPost {
			select {
			case first <- body:
			default:
			}
		}
		http.Error(w, "there is no model here", http.StatusUnauthorized)
	}))
	defer server.Close()
	address, err := url.Parse(server.URL + "/v1")
	if err != nil {
		return "", err
	}
	settings.Endpoint = model.Endpoint{URL: address, Key: "sk-opens-nothing"}
	exchange, err := s.Ask(ctx, settings, question)
	if err != nil {
		return "", err
	}
	select {
	case body := <-first:
		return string(body), nil
	default:
		return "", fmt.Errorf("the agent made no request: %w", exchange.Report.Error)
	}
}
