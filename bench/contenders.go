package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"assync/evals/suite"
)

const agentName = "assync-agent"

// contender is a program that takes a question as its last argument.
type contender struct {
	name      string
	args, env []string
}

func (c contender) job(p place, question string) job {
	return job{name: c.name, place: p, args: append(slices.Clip(c.args), question), env: c.env}
}

// answer reads what the contender printed.
func (c contender) answer(stdout string) (answer suite.Answer, err error) {
	if !slices.Contains(c.args, "--json") {
		return suite.Answer{Text: strings.TrimSpace(stdout)}, nil
	}
	err = json.Unmarshal([]byte(stdout), &answer)
	return answer, err
}

// ours prints JSON, from which the graders learn the answer's queries.
func (l *lab) ours(flags ...string) contender {
	return contender{name: agentName, args: append([]string{l.binary(agentName), "--json"}, flags...)}
}

func (l *lab) installed(name string) string { return filepath.Join(l.root, ".cache", "peers", name) }

func (l *lab) peerFile(name string) string { return filepath.Join(l.root, "bench", "peers", name) }

// everyone lists us, and then the chosen peers. Each starts its real executable,
// since the shims of npm and of version managers would add to its time.
func (l *lab) everyone(o options) ([]contender, error) {
	codex, _ := filepath.Glob(l.installed("node_modules/@openai/codex-*/vendor/*/bin/codex"))
	if len(codex) == 0 {
		return nil, errors.New("the peers are not installed; run bench/peers/install.sh")
	}
	node, nodeErr := l.output(place{home: os.Getenv("HOME")}, "node", "--print", "process.execPath")
	crushHome, crushErr := l.configure("crush.json", "crush/crush.json")
	codexHome, codexErr := l.configure("codex.toml", "codex/config.toml")
	peers := map[string]contender{
		"crush": {
			name: "crush run",
			args: []string{l.installed("crush/bin/crush"), "run", "--quiet", "--data-dir", filepath.Join(crushHome, "data")},
			env:  []string{"CRUSH_GLOBAL_CONFIG=" + crushHome},
		},
		"javascript": {
			name: "JavaScript Agents SDK",
			args: []string{strings.TrimSpace(node), l.installed("agents_sdk.mjs")},
			env:  []string{"NODE_COMPILE_CACHE=" + filepath.Join(l.dir, "node")},
		},
		"python": {name: "Python Agents SDK", args: []string{l.installed("python/bin/python"), l.peerFile("agents_sdk.py")}},
		"codex":  {name: "codex exec", args: []string{codex[0], "exec", "--ephemeral"}, env: []string{"CODEX_HOME=" + codexHome}},
	}
	chosen := []contender{l.ours()}
	for name := range strings.SplitSeq(o.peers, ",") {
		if chosen = append(chosen, peers[name]); peers[name].name == "" {
			return nil, fmt.Errorf("-peers takes crush, javascript, python and codex, not %q", name)
		}
	}
	return chosen, errors.Join(nodeErr, crushErr, codexErr)
}

// configure copies a peer's settings with the model's address filled in, and returns their folder.
func (l *lab) configure(template, name string) (string, error) {
	settings, err := os.ReadFile(l.peerFile(template))
	if err != nil {
		return "", err
	}
	path := filepath.Join(l.dir, name)
	return filepath.Dir(path), writeFile(path, strings.ReplaceAll(string(settings), "$OPENAI_BASE_URL", l.model.server.URL+"/v1"))
}
