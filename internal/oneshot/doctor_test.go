package oneshot

import "testing"

func TestAModelIsFoundAsItsEndpointListsIt(t *testing.T) {
	names := []string{"gpt-5.4-mini", "qwen3:latest", "granite:2b"}
	for model, want := range map[string]bool{"gpt-5.4-mini": true, "qwen3": true, "Granite:2B": true, "granite": false, "gpt-5.4": false} {
		if isListed(model, names) != want {
			t.Errorf("%s: want %v", model, want)
		}
	}
}
