package model

import (
	"net/http"
	"net/netip"
	"net/url"
	"strings"

	"github.com/openai/openai-go/v3/option"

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

// options tell the SDK where to ask, and who asks.
func (e Endpoint) options() []option.RequestOption {
	base := *e.URL
	base.RawQuery = ""
	options := []option.RequestOption{option.WithBaseURL(base.String())}
	for name, values := range e.URL.Query() { // such as Azure's api-version
		options = append(options, option.WithQuery(name, values[0]))
	}
	own := map[string]string{"Authorization": "Bearer " + e.Key, "OpenAI-Organization": e.Organization, "OpenAI-Project": e.Project}
	for name, value := range own {
		if e.Key != "" && value != "" {
			options = append(options, option.WithHeader(name, value))
		}
	}
	for name, values := range e.Headers {
		options = append(options, option.WithHeader(name, values[0]))
	}
	return options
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
