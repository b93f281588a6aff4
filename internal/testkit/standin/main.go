// Command standin is an Assync MCP server that shares no code with ours. Its
// fields, letter case and wrapping differ, its write tool ignores
// ASSYNC_READ_ONLY, and its flags make it misbehave as real servers do.
package main

import (
	"bufio"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"strings"
	"sync"
)

type message struct {
	ID     json.RawMessage `json:"id"`
	Method string          `json:"method"`
	Params struct {
		Name      string                     `json:"name"`
		Version   string                     `json:"protocolVersion"`
		Cursor    string                     `json:"cursor"`
		Arguments map[string]json.RawMessage `json:"arguments"`
	} `json:"params"`
}

type server struct {
	version, tools, schema, frame, ask string
	showResult, showReply, die, hang   string
	listText                           string
	pageSize, missions                 int
	stuckCursor, endlessCursor         bool
	requireProject, refuseOthers       bool
	script                             []scripted

	log     io.Writer
	overlap int
	mu      sync.Mutex
	arrived int
	release chan struct{}
}

func main() {
	s := &server{log: io.Discard, release: make(chan struct{})}
	logPath := flag.String("log", "", "append the process id, the environment and each received line to this file")
	flag.StringVar(&s.version, "version", "2025-06-18", "protocol version; from 2026-07-28 there is no initialize")
	flag.StringVar(&s.tools, "tools", "", "list only the tools whose name contains this")
	flag.StringVar(&s.schema, "schema", "", "input schema of every tool")
	flag.StringVar(&s.frame, "frame", `"%s\n"`, "quoted format that wraps each message")
	flag.StringVar(&s.ask, "ask", "", "send the client a request with this method at each call")
	flag.StringVar(&s.showResult, "show-result", "", "result of assync_mission_show")
	flag.StringVar(&s.showReply, "show-reply", "", "whole reply to assync_mission_show; ID stands for the request's id")
	flag.StringVar(&s.die, "die", "", "exit on this tool or method")
	flag.StringVar(&s.hang, "hang", "", "never answer this tool or method")
	flag.IntVar(&s.pageSize, "page", 100, "tools to a page")
	flag.IntVar(&s.missions, "missions", 0, "more missions to list")
	flag.IntVar(&s.overlap, "overlap", 0, "answer no call until this many have arrived")
	flag.BoolVar(&s.stuckCursor, "stuck-cursor", false, "always give the same next cursor")
	flag.BoolVar(&s.endlessCursor, "endless-cursor", false, "always give a new next cursor")
	flag.BoolVar(&s.requireProject, "require-project", false, "the lists require project_id")
	flag.BoolVar(&s.refuseOthers, "refuse-others", false, "answer a request for another protocol version with an error")
	flag.StringVar(&s.listText, "list-text", "", "text that assync_mission_list returns")
	flag.Func("script", "file of JSON lines with schemas and results, which come before the built-in ones", s.readScript)
	flag.Parse()
	if *logPath != "" {
		file, err := os.OpenFile(*logPath, os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
		if err != nil {
			log.Fatal(err)
		}
		s.log = file
	}
	fmt.Fprintf(s.log, "pid %d\nenv %s\n", os.Getpid(), strings.Join(os.Environ(), "\nenv "))
	lines := bufio.NewScanner(os.Stdin)
	lines.Buffer(nil, 1<<24)
	for lines.Scan() {
		fmt.Fprintln(s.log, lines.Text())
		var request message
		if err := json.Unmarshal(lines.Bytes(), &request); err != nil {
			log.Fatal(err)
		}
		if request.ID != nil && request.Method != "" {
			go s.handle(request)
		}
	}
}
