package config

import (
	"cmp"
	"net/http"
	"net/url"
	"strings"
	"unicode"

	"assync/internal/agent/model"
	"assync/internal/shared/fault"
)

const (
	keyVariable = "OPENAI_API_KEY"
	openAIHost  = "api.openai.com"
	ollamaURL   = "http://127.0.0.1:11434/v1"
	urlSettings = "--base-url, OPENAI_BASE_URL or base_url"
)

// baseURL chooses among the flag, the variable, the file and the default.
func baseURL(flag string, f file, local bool) string {
	inVariable := env("OPENAI_BASE_URL")
	if !local {
		return pick(flag, inVariable, f.BaseURL, "https://"+openAIHost+"/v1")
	}
	// An address that was set for a hosted model must not take a local run off this machine.
	inFile := pick(f.BaseURL)
	if !f.Local {
		inFile = onlyIfLoopback(inFile)
	}
	return pick(flag, onlyIfLoopback(inVariable), inFile, ollamaURL)
}

func onlyIfLoopback(address string) string {
	if parsed, err := url.Parse(address); err != nil || !model.IsLoopback(parsed) {
		return ""
	}
	return address
}

func isWebAddress(address *url.URL) bool {
	return address.Hostname() != "" && (address.Scheme == "http" || address.Scheme == "https")
}

// endpoint checks and tidies a base URL, and adds the headers that the environment sets.
func endpoint(address string, local bool) (model.Endpoint, error) {
	parsed, err := url.Parse(address)
	if err != nil || !isWebAddress(parsed) {
		return model.Endpoint{}, invalid(urlSettings, "the base URL is not an address such as https://host/v1")
	}
	if parsed.User != nil {
		return model.Endpoint{}, invalid(urlSettings, "the base URL holds a user name or password; a key belongs in %s", keyVariable)
	}
	parsed.Host = strings.ToLower(parsed.Host)
	parsed.Path = strings.TrimRight(parsed.Path, "/")
	for _, route := range []string{"/responses", "/chat/completions"} { // people paste the whole address
		parsed.Path = strings.TrimSuffix(parsed.Path, route)
	}
	if local {
		parsed.Path = cmp.Or(parsed.Path, "/v1") // local servers print their address without it
	}
	found := model.Endpoint{URL: parsed, Organization: env("OPENAI_ORG_ID"), Project: env("OPENAI_PROJECT_ID")}
	if !isToken(found.Organization + found.Project) {
		return model.Endpoint{}, invalid("the variable", "OPENAI_ORG_ID or OPENAI_PROJECT_ID holds a character that no id has")
	}
	found.Headers, err = headers(parsed, local)
	return found, err
}

// headers reads the user's own headers, one `Name: value` to a line. Its errors
// quote nothing, since any part of a mistyped line may be a token.
func headers(address *url.URL, local bool) (http.Header, error) {
	variable := "ASSYNC_AGENT_HEADERS"
	if env(variable) == "" && !local { // what is set for OpenAI's SDKs is not meant for a local server
		variable = "OPENAI_CUSTOM_HEADERS"
	}
	if env(variable) == "" {
		return nil, nil
	}
	if !isPrivate(address) {
		return nil, fault.New(fault.ConfigInvalid, "the headers in %s would travel to %s over plain http", variable, address.Host).
			WithHint("Use an https base URL, or unset %s.", variable)
	}
	header := http.Header{}
	for i, line := range strings.Split(env(variable), "\n") {
		if pick(line) == "" {
			continue
		}
		name, value, _ := strings.Cut(line, ":")
		name, value = pick(name), pick(value)
		if !isHeaderName(name) || value == "" || strings.ContainsFunc(value, unicode.IsControl) {
			return nil, invalid(variable, "line %d of %s is not `Name: value`", i+1, variable)
		}
		if header.Get(name) != "" {
			return nil, invalid(variable, "line %d of %s repeats an earlier header", i+1, variable)
		}
		header.Set(name, value)
	}
	return header, nil
}

func isHeaderName(name string) bool {
	return name != "" && isToken(name) && !strings.ContainsAny(name, `"(),/;<=>?@[\]{}`)
}

// isPrivate reports whether a credential sent to this address is safe on its way.
func isPrivate(address *url.URL) bool { return address.Scheme == "https" || model.IsLoopback(address) }

// isToken reports whether text can stand in a header as one word.
func isToken(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r <= ' ' || r > '~' })
}

// EnvKey is OPENAI_API_KEY, or empty if that is unset or blank.
func EnvKey() string { return env(keyVariable) }

// NeedsKey reports whether a hosted model is to be asked.
func (s *Settings) NeedsKey() bool { return !s.Local && !s.NoModel }

// SetKey gives the endpoint its key, if it needs one.
func (s *Settings) SetKey(key string) error {
	switch key = pick(key); {
	case !s.NeedsKey():
		return nil
	case key == "":
		return fault.New(fault.KeyRequired, "no API key is set").
			WithHint("Set %s; only assync chat reads the keychain. Or use --no-model or --local, which need no key.", keyVariable)
	case !isToken(key):
		return invalid(keyVariable, "the API key holds a space, a line break or a character outside ASCII")
	case !isPrivate(s.Endpoint.URL):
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
func (s *Settings) OnThisMachine() bool { return model.IsLoopback(s.Endpoint.URL) }
