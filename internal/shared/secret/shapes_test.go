package secret_test

import (
	"encoding/json"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"assync/internal/shared/secret"
)

// random stands for a credential's random part. The samples are put together
// here so that no scanner takes this file for a leak.
func random(length int) string { return strings.Repeat("q7Rw2ZpK9", 20)[:length] }

func pem(label, headers string) string {
	line := random(62) + "+/\n"
	return "-----BEGIN " + label + "-----\n" + headers + line + line + "Zp==\n-----END " + label + "-----"
}

var credentials = []struct{ kind, text string }{
	{"an API key", "sk-proj-" + random(30) + "_" + random(9)},
	{"an API key", "sk-" + strings.Repeat("3fa9", 8)},
	{"an Anthropic API key", "sk-ant-api03-" + random(95)},
	{"an OpenRouter API key", "sk-or-v1-" + strings.Repeat("3fa9", 16)},
	{"a Groq API key", "gsk_" + random(52)},
	{"an xAI API key", "xai-" + random(80)},
	{"a Perplexity API key", "pplx-" + random(48)},
	{"a Replicate token", "r8_" + random(37)},
	{"a Hugging Face token", "hf_" + random(34)},
	{"a GitHub token", "ghp_" + random(36)},
	{"a GitHub token", "github_pat_" + random(22) + "_" + random(59)},
	{"a GitLab token", "glpat-" + random(9) + "-" + random(10)},
	{"an AWS access key", "AKIA" + "QWRTZPKHJGFDSLMN"},
	{"a Google API key", "AIza" + random(35)},
	{"a Google OAuth credential", "GOCSPX-" + random(28)},
	{"a Slack token", "xoxb-" + "1234567890-1234567890123-" + random(24)},
	{"a Slack webhook", "hooks.slack.com/services/" + "T024BE7LD/B01LK2M3N/" + random(24)},
	{"a Stripe key", "sk_live_" + random(24)},
	{"an npm token", "npm_" + random(36)},
	{"a PyPI token", "pypi-AgE" + random(120)},
	{"a Docker token", "dckr_pat_" + random(27)},
	{"a DigitalOcean token", "dop_v1_" + strings.Repeat("3fa9", 16)},
	{"a Linear API key", "lin_api_" + random(40)},
	{"an age secret key", "AGE-SECRET-KEY-1" + strings.ToUpper(random(58))},
	{"a private key", pem("OPENSSH PRIVATE KEY", "")},
	{"a private key", pem("RSA PRIVATE KEY", "Proc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,3FA93FA93FA93FA9\n\n")},
	{"a private key", pem("PGP PRIVATE KEY BLOCK", "\n")},
	{"a JSON web token", "eyJ" + random(33) + ".eyJ" + random(70) + "." + random(43)},
}

func TestEachShapeIsFoundAndHiddenWhereverItStands(t *testing.T) {
	for _, c := range credentials {
		for _, before := range []string{"", "use ", "KEY=", "MY_", "Bearer%20", `one\n`, `\u003c`, "\x1b[31m", "鍵は"} {
			text := before + c.text + ", twice: " + c.text
			if kind, found := secret.Find(text); !found || kind != c.kind {
				t.Errorf("Find(%q) = %q, want %q", text, kind, c.kind)
			}
			if got, want := secret.Hide(text), before+"[key], twice: [key]"; got != want {
				t.Errorf("Hide(%q) = %q, want %q", text, got, want)
			}
		}
	}
}

func TestOnlyTheSecretPartIsHidden(t *testing.T) {
	for text, want := range map[string]string{
		"postgres://app:hunter2@db:5432/x?a=b":                            "postgres://app:[key]@db:5432/x?a=b",
		"redis://:p@ss#w0rd@cache and me@example.com":                     "redis://:[key]@cache and me@example.com",
		"https://ghp_" + random(36) + "@github.com":                       "https://[key]@github.com",
		"aws_secret_access_key = " + random(38) + "/+\nx":                 "aws_secret_access_key = [key]\nx",
		`{"SecretAccessKey": "` + random(40) + `"}`:                       `{"SecretAccessKey": "[key]"}`,
		`"secret_access_key:\n` + random(40) + `"`:                        `"secret_access_key:\n[key]"`,
		`"{\"SecretAccessKey\": \"` + random(40) + `\"}"`:                 `"{\"SecretAccessKey\": \"[key]\"}"`,
		pem("PRIVATE KEY", "")[:130] + " and so on":                       "[key] and so on",
		`"` + strings.ReplaceAll(pem("PRIVATE KEY", ""), "\n", `\n" + "`): `"[key]`,
	} {
		if got := secret.Hide(text); got != want {
			t.Errorf("Hide(%q) = %q, want %q", text, got, want)
		}
	}
}

var harmless = []string{
	"commit 3f2a9c41d07be5586a1c0f4e9d2b7a6c8e5f1d30, mission_a05be318, 550e8400-e29b-41d4-a716-446655440000",
	"sha512-" + random(86) + "==",
	"task-" + random(30), "sk-learn-upgrade-to-version-2", "sk-1234-fix-oauth2-login-page", "sk-no-key-required",
	"sk-ant-api03-YOUR_API_KEY_GOES_HERE", "sk-proj-" + strings.Repeat("X", 40), "ghp_" + strings.Repeat("x", 36),
	"xoxb-your-bot-token-goes-here", "AKIAIOSFODNN7EXAMPLE", "ASIAPACIFIC",
	"npm_config_registry_url_for_the_private_mirror", "hf_hub_download(repo_id)",
	"aws_secret_access_key = os.environ['AWS_SECRET_ACCESS_KEY']",
	"Refuse -----BEGIN RSA PRIVATE KEY----- as in 3f2a9c41d07be5586a1c0f4e9d2b7a6c8e5f1d303f2a9c41d07be5586a1c0f4e",
	"-----BEGIN PRIVATE KEY-----\n...\n-----END PRIVATE KEY-----", pem("CERTIFICATE", ""), pem("PUBLIC KEY", ""),
	"postgres://user:password@localhost/db", "postgres://postgres:postgres@db", "mysql://root:${DB_PASSWORD}@db",
	"https://x:$TOKEN@host", "https://%s:%s@%s", "amqp://u:<password>@h", "https://u:****@h", "https://u:YOUR_TOKEN@h",
	"s|(postgresql://[^:]+:)[^@]+(@)|",
	"ssh://git@github.com:22/a/b", "http://localhost:3000/@vite/client", "http://localhost:3000?to=me@example.com",
	"(http://localhost:8080),me@example.com", "http://[::1]:8080", "postgres://app:CHANGE_ME_in_production@db",
}

func TestOrdinaryTextIsLeftAlone(t *testing.T) {
	for _, text := range harmless {
		if kind, found := secret.Find(text); found {
			t.Errorf("%q was taken for %s", text, kind)
		}
	}
}

func TestJSONKeepsItsShape(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c := rapid.SampledFrom(credentials).Draw(t, "credential")
		before := rapid.String().Draw(t, "before") + rapid.SampledFrom([]string{"\n", "\t", "<", `"`, " "}).Draw(t, "gap")
		cut := c.text[:rapid.IntRange(0, len(c.text)).Draw(t, "cut")]
		encoded, _ := json.Marshal(map[string]string{"a": cut, "b": before + c.text})
		var got map[string]string
		if err := json.Unmarshal([]byte(secret.Hide(string(encoded))), &got); err != nil || got["b"] != before+secret.Mark {
			t.Fatalf("%s became %q: %v", encoded, got, err)
		}
	})
}

func FuzzHide(f *testing.F) {
	for _, c := range credentials {
		f.Add("a://b:hunter2@c " + c.text)
	}
	for _, text := range harmless {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		hidden := secret.Hide(text)
		if _, found := secret.Find(text); found == (hidden == text) {
			t.Errorf("Find says %t, but Hide(%q) = %q", found, text, hidden)
		}
		encoded, _ := json.Marshal(map[string]string{"a": text, "b": text})
		if got := secret.Hide(string(encoded)); !json.Valid([]byte(got)) {
			t.Errorf("%s became %s", encoded, got)
		}
	})
}

// BenchmarkHide has ordinary text, and the texts that make each matcher work hardest.
func BenchmarkHide(b *testing.B) {
	for name, unit := range map[string]string{
		"prose":  "The release waits for a decision on signing; see mission_a05be318 and the task list. ",
		"tokens": "sk-", "urls": "://a:b", "jwt": "eyJ.eyJ", "pem": "-----BEGIN PRIVATE KEY----- ",
	} {
		text := strings.Repeat(unit, 1<<20/len(unit))
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				secret.Hide(text)
			}
		})
	}
}
