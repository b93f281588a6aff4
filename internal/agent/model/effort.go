package model

import "strings"

// Efforts lists the reasoning efforts that the API knows, lowest first.
func Efforts() []string {
	return []string{"none", "minimal", "low", "medium", "high", "xhigh", "max"}
}

// lowestEffort is empty for an unknown model, which might refuse any effort.
func lowestEffort(name string) string {
	// A snapshot ends in its date, and gateways name the maker.
	name, _, _ = strings.Cut(name, "-20")
	family, isGPT := strings.CutPrefix(strings.TrimPrefix(name, "openai/"), "gpt-")
	if !isGPT {
		return ""
	}
	switch family {
	case "5.1", "5.2", "5.3-codex", "5.4", "5.4-mini", "5.4-nano", "5.5", "5.6", "5.6-sol", "5.6-terra", "5.6-luna",
		"6-luna", "6-sol", "6.1-terra":
		return "none"
	case "5", "5-mini", "5-nano":
		return "minimal"
	case "5.2-codex", "6.1-sol", "6.2-sol", "6-astra", "6.2-astra", "6.3-astra":
		return "low"
	case "5.2-pro", "5.4-pro":
		return "medium"
	}
	return ""
}
