package secret

import "strings"

// A shape is one form of credential. Wherever a text holds one of its
// prefixes, match decides whether a credential is there.
type shape struct {
	kind     string // completes the sentence "The title holds …"
	prefixes []string
	match    matcher
}

// A matcher is given a prefix at text[start:end]. It returns the part of the
// text to hide, which is empty if there is no credential. To keep a search
// linear, a matcher that finds nothing must not read far.
type matcher func(text string, start, end int) (from, to int)

// shapes is the one table of credentials. The first row that matches wins.
var shapes = []shape{
	{"an Anthropic API key", []string{"sk-ant-"}, token(base64URL, 20)},
	{"an OpenRouter API key", []string{"sk-or-"}, token(base64URL, 20)},
	{"an API key", []string{"sk-"}, token(base64URL, 20)}, // OpenAI's form, which many others copy
	{"a Groq API key", []string{"gsk_"}, token(alphanumeric, 40)},
	{"an xAI API key", []string{"xai-"}, token(alphanumeric, 40)},
	{"a Perplexity API key", []string{"pplx-"}, token(alphanumeric, 40)},
	{"a Replicate token", []string{"r8_"}, token(alphanumeric, 37)},
	{"a Hugging Face token", []string{"hf_"}, token(alphanumeric, 34)},
	{"a GitHub token", []string{"ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"}, token(base64URL, 30)},
	{"a GitLab token", []string{"glpat-", "gldt-", "glrt-", "glptt-"}, token(base64URL, 20)},
	{"an AWS access key", []string{"AKIA", "ASIA"}, token(upperOrDigit, 16)},
	{"an AWS secret key", []string{"secret_access_key", "SECRET_ACCESS_KEY", "SecretAccessKey", "secretAccessKey"}, assigned(base64, 40)},
	{"a Google API key", []string{"AIza"}, token(base64URL, 35)},
	{"a Google OAuth credential", []string{"GOCSPX-", "ya29."}, token(base64URL, 28)},
	{"a Slack token", []string{"xoxb-", "xoxp-", "xoxa-", "xoxe-", "xoxs-", "xapp-"}, token(base64URL, 20)},
	{"a Slack webhook", []string{"hooks.slack.com/services/"}, token(base64, 40)},
	{"a Stripe key", []string{"sk_live_", "sk_test_", "rk_live_", "rk_test_", "whsec_"}, token(alphanumeric, 20)},
	{"an npm token", []string{"npm_"}, token(alphanumeric, 36)},
	{"a PyPI token", []string{"pypi-AgE"}, token(base64URL, 50)},
	{"a Docker token", []string{"dckr_pat_"}, token(base64URL, 24)},
	{"a DigitalOcean token", []string{"dop_v1_"}, token(alphanumeric, 64)},
	{"a Linear API key", []string{"lin_api_"}, token(alphanumeric, 40)},
	{"an age secret key", []string{"AGE-SECRET-KEY-1"}, token(upperOrDigit, 58)},
	{"a private key", []string{"-----BEGIN "}, privateKey},
	{"a JSON web token", []string{".eyJ"}, webToken},
	{"a password in a URL", []string{"://"}, urlPassword},
}

// opensPrefix marks the first two bytes of every prefix, so that a search
// passes over ordinary text at the cost of one look-up a byte.
var opensPrefix [256][256]bool

func init() {
	for _, s := range shapes {
		for _, prefix := range s.prefixes {
			opensPrefix[prefix[0]][prefix[1]] = true
		}
	}
}

// A match is a credential at text[from:to].
type match struct {
	kind     string
	from, to int
}

// firstMatch returns the first credential in the text.
func firstMatch(text string) (match, bool) {
	for at := 0; at+1 < len(text); at++ {
		if !opensPrefix[text[at]][text[at+1]] {
			continue
		}
		if m, found := matchAt(text, at); found {
			return m, true
		}
	}
	return match{}, false
}

func matchAt(text string, at int) (match, bool) {
	for _, s := range shapes {
		for _, prefix := range s.prefixes {
			if prefix[0] != text[at] || !strings.HasPrefix(text[at:], prefix) {
				continue
			}
			if from, to := s.match(text, at, at+len(prefix)); from < to {
				return match{s.kind, from, to}, true
			}
		}
	}
	return match{}, false
}
