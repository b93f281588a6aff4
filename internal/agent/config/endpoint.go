package config

import (
	"cmp"
	"net/netip"
	"net/url"
	"strings"

	"assync/internal/agent/model"
	"assync/internal/shared/fault"
)

const (
	keyVariable = "OPENAI_API_KEY"
	openAIHost  = "api.openai.com"
	ollamaURL   = "http://127.0.0.1:11434/v1"
	urlSettings = "--base-url, OPENAI_BASE_URL or base_url"
)

func endpoint(flag, inFile string, local bool) (model.Endpoint, error) {
	inherited, fallback := env("OPENAI_BASE_URL"), "https://"+openAIHost+"/v1"
	if local {
		// A variable set for other tools must not take a local run off this machine.
		if parsed, err := url.Parse(inherited); err != nil || !isLoopback(parsed) {
			inherited = ""
		}
		fallback = ollamaURL
	}
	parsed, err := url.Parse(pick(flag, inherited, inFile, fallback))
	if err != nil || parsed.Hostname() == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return model.Endpoint{}, invalid(urlSettings, "the base URL is not an address such as https://host/v1")
	}
	if parsed.User != nil {
		return model.Endpoint{}, invalid(urlSettings, "the base URL holds a user name or password; a key belongs in %s", keyVariable)
	}
	parsed.Host = strings.ToLower(parsed.Host)
	parsed.Path = strings.TrimSuffix(strings.TrimRight(parsed.Path, "/"), "/responses")
	if local {
		parsed.Path = cmp.Or(parsed.Path, "/v1") // local servers print their address without it
	}
	found := model.Endpoint{URL: parsed, Organization: env("OPENAI_ORG_ID"), Project: env("OPENAI_PROJECT_ID")}
	if !isToken(found.Organization + found.Project) {
		return model.Endpoint{}, invalid("the variable", "OPENAI_ORG_ID or OPENAI_PROJECT_ID holds a character that no id has")
	}
	return found, nil
}

func isLoopback(address *url.URL) bool {
	ip, err := netip.ParseAddr(address.Hostname())
	return err == nil && ip.IsLoopback() || strings.EqualFold(address.Hostname(), "localhost")
}

// isToken reports whether text can stand in a header as one word.
func isToken(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r <= ' ' || r > '~' })
}

// EnvKey is OPENAI_API_KEY, or empty if that is unset or blank.
func EnvKey() string { return env(keyVariable) }

// SetKey gives the endpoint its key. A local model needs none, and gets none.
func (s *Settings) SetKey(key string) error {
	switch key = pick(key); {
	case s.Local:
		return nil
	case key == "":
		return fault.New(fault.KeyRequired, "no API key is set").
			WithHint("Set %s; only assync chat reads the keychain. Or use --local or --brief, which need no key.", keyVariable)
	case !isToken(key):
		return invalid(keyVariable, "the API key holds a space, a line break or a character outside ASCII")
	case s.Endpoint.URL.Scheme != "https" && !isLoopback(s.Endpoint.URL):
		return fault.New(fault.ConfigInvalid, "the API key would travel to %s over plain http", s.Endpoint.URL.Host).
			WithHint("Use an https base URL, or --local with --base-url, which sends no key.")
	}
	s.Endpoint.Key, s.Server.Secret = key, key
	return nil
}

// IsOpenAI reports whether the model is at OpenAI's own endpoint.
func (s *Settings) IsOpenAI() bool {
	return !s.Local && s.Endpoint.URL.Scheme == "https" && s.Endpoint.URL.Hostname() == openAIHost
}

// OnThisMachine reports whether the model's address is a loopback one.
func (s *Settings) OnThisMachine() bool { return isLoopback(s.Endpoint.URL) }
