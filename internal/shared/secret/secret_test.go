package secret_test

import (
	"testing"

	"assync/internal/shared/secret"
)

func TestHideParts(t *testing.T) {
	for _, c := range [][3]string{
		{"sk-Ab3dEf7hIj9lMn", "bad: sk-Ab3dE…, ***9lMn and (Ef7hIj9lMn)", "bad: [key] [key] and [key]"},
		{"sk-no-key-required", "a model is required", "a model is required"},
		{"allinlowercase", "bad key allinlowercase", "bad key [key]"},
		{"none", "none is left", "none is left"},
	} {
		if got := secret.HideParts(c[1], c[0]); got != c[2] {
			t.Errorf("%q gave %q, want %q", c[1], got, c[2])
		}
	}
}
