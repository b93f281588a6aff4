package e2e_test

import (
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"assync/internal/testkit"
	fake "assync/internal/testkit/fakemodel"
)

// A stand-in on loopback plays each vendor's list of models, behind a proxy that forwards nothing.
func TestDoctorFailsOnlyASetUpThatCannotWork(t *testing.T) {
	type vendor struct {
		host, keyHeader string
		status          int
		list, statuses  string
	}
	const bearer, other = "Authorization", `{"data":[{"id":"other"}]}`
	each(t, map[string]vendor{
		"a bare array":           {"api.together.ai", bearer, 200, `[{"id":"mine"}]`, `"ok","ok"`},
		"a header of its own":    {"api.anthropic.com", "X-Api-Key", 200, `{"data":[{"id":"mine"}]}`, `"ok","ok"`},
		"a prefix":               {"generativelanguage.googleapis.com", bearer, 200, `{"data":[{"id":"models/mine"}]}`, `"ok","ok"`},
		"an alias":               {"api.anthropic.com", "X-Api-Key", 200, other, `"ok","skipped"`},
		"a deployment":           {"shop.openai.azure.com", bearer, 200, other, `"ok","skipped"`},
		"no list":                {"gateway.invalid", bearer, 404, `[{"error":{"message":"not found"}}]`, `"skipped","skipped"`},
		"a key that cannot list": {"api.openai.com", bearer, 401, `{"error":"Missing scopes: api.model.read"}`, `"skipped","skipped"`},
		"a wrong key":            {"api.openai.com", "X-Other", 200, other, `"failed","skipped"`},
		"a wrong model":          {"api.openai.com", bearer, 200, other, `"ok","failed"`},
	}, func(t *testing.T, v vendor) {
		s := newScene(t, says(answer))
		var asked atomic.Bool
		s.Setenv(fake.Proxy(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			asked.Store(true)
			reply := fake.Raw(v.status, "application/json", v.list)
			if !strings.HasSuffix(r.Header.Get(v.keyHeader), testkit.Key) || v.keyHeader != bearer && r.Header.Get(bearer) != "" {
				reply = fake.Fail(http.StatusUnauthorized, "", "Invalid bearer token")
			}
			reply(w, fake.Request{})
		}), "gateway.invalid", v.host)...)
		doctor := func(host string) outcome {
			return s.ask("--doctor", "--json", "--base-url", "https://"+host+"/v1", "--model", "mine")
		}
		// Name a real host only once a name that cannot resolve has shown that the proxy takes all.
		if got := doctor("gateway.invalid"); !asked.Load() {
			t.Fatalf("the proxy was not used: %+v", got.Outcome)
		}
		got := doctor(v.host)
		fields(t, got.Stdout, map[string]string{"checks.#.status": `["ok","ok","ok","ok","ok",` + v.statuses + `]`})
		if (got.Status == 1) != strings.Contains(v.statuses, "failed") {
			t.Errorf("status %d", got.Status)
		}
	})
}
