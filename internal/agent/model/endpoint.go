package model

import (
	"net/http"
	"net/netip"
	"net/url"
	"strings"

	"assync/internal/shared/secret"
)

// Endpoint is where the model is, and who asks.
type Endpoint struct {
	URL          *url.URL
	Key          string // empty for a local server
	Organization string
	Project      string
	Headers      http.Header // the user's own, whose values are never shown
}

// Header returns the headers that say who asks.
func (e Endpoint) Header() http.Header {
	header := http.Header{}
	if e.Key != "" {
		header.Set("Authorization", "Bearer "+e.Key)
		if e.Organization != "" {
			header.Set("OpenAI-Organization", e.Organization)
		}
		if e.Project != "" {
			header.Set("OpenAI-Project", e.Project)
		}
	}
	for name := range e.Headers {
		header.Set(name, e.Headers.Get(name))
	}
	return header
}

// hideCredentials blanks the key and the headers' values where an error quotes them.
func (e Endpoint) hideCredentials(message string) string {
	message = secret.HideParts(message, e.Key)
	for name := range e.Headers {
		// A value such as "Bearer abc" may be quoted without its first word.
		for word := range strings.FieldsSeq(e.Headers.Get(name)) {
			const shortest = 4 // a shorter word is part of too many others
			if len(word) >= shortest {
				message = strings.ReplaceAll(secret.HideParts(message, word), word, secret.Mark)
			}
		}
	}
	return message
}

// IsLoopback reports whether an address is on this machine.
func IsLoopback(address *url.URL) bool {
	ip, err := netip.ParseAddr(address.Hostname())
	return err == nil && ip.IsLoopback() || strings.EqualFold(address.Hostname(), "localhost")
}
