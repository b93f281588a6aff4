package main

import (
	"encoding/json"
	"os"
	"slices"
)

// scripted is a tool's schema, or its result for the calls that have these arguments, among others.
type scripted struct {
	Tool      string                     `json:"tool"`
	Schema    json.RawMessage            `json:"schema"`
	Arguments map[string]json.RawMessage `json:"arguments"`
	// Result is JSON, or else a string of plain text.
	Result json.RawMessage `json:"result"`
}

func (s *server) readScript(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	for lines := json.NewDecoder(file); lines.More(); {
		var line scripted
		if err := lines.Decode(&line); err != nil {
			return err
		}
		s.script = append(s.script, line)
	}
	return nil
}

func (s *server) scriptedSchema(tool string) string {
	if at := slices.IndexFunc(s.script, func(line scripted) bool { return line.Tool == tool && line.Schema != nil }); at >= 0 {
		return string(s.script[at].Schema)
	}
	return ""
}

// scriptedResult is the first that fits a call.
func (s *server) scriptedResult(request message) (text string, found bool) {
	for _, line := range s.script {
		fits := line.Tool == request.Params.Name && line.Result != nil
		for name, value := range line.Arguments {
			fits = fits && string(request.Params.Arguments[name]) == string(value)
		}
		if !fits {
			continue
		}
		if json.Unmarshal(line.Result, &text) != nil {
			text = string(line.Result)
		}
		return text, true
	}
	return "", false
}
