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

func TestDatabaseKeys(t *testing.T) {
	for _, c := range []struct{ connection, text, want string }{
		{"postgres://app:hunter2@db/x", "is hunter2 right?", "is [key] right?"},
		{"postgres://app:p%40ss9word@db/x", "p@ss9word, p%40ss9word", "[key], [key]"},
		{"postgres://db/x?password=hunter2&user=app", "hunter2", "[key]"},
		{"host=db password = 'open sesame now' user=app", "say open sesame now", "say [key]"},
		{"postgres://app:secret@db/x", "a secret in postgres://app:secret@db/x", "a secret in [key]"},
		{"postgres://app@db:5432/x", "postgres://app@db:5432/x", "postgres://app@db:5432/x"},
	} {
		if got := secret.DatabaseKeys(c.connection).Hide(c.text); got != c.want {
			t.Errorf("with %s, %q became %q, want %q", c.connection, c.text, got, c.want)
		}
	}
}
