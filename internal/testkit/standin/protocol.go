package main

import (
	"cmp"
	"fmt"
	"log"
	"strconv"
	"strings"
)

// handle never replies to a method that it does not know.
func (s *server) handle(request message) {
	subject := cmp.Or(request.Params.Name, request.Method)
	stateless := s.version == "2026-07-28"
	switch {
	case subject == s.die:
		log.Fatal("the disk is on fire")
	case subject == s.hang:
	case request.Method == "initialize" && stateless:
		s.send(`{"jsonrpc":"2.0","id":%s,"error":{"code":-32601,"message":"Method not found"}}`, request.ID)
	case request.Method == "initialize" && s.refuseOthers && request.Params.Version != s.version:
		s.send(`{"jsonrpc":"2.0","id":%s,"error":{"code":-32602,"message":"Unsupported protocol version","data":{"supported":[%q]}}}`, request.ID, s.version)
	case request.Method == "initialize":
		s.reply(request, `{"protocolVersion":%q,"capabilities":{"tools":{}},"serverInfo":{"name":"standin","version":"1"}}`, s.version)
	case request.Method == "server/discover" && stateless:
		s.reply(request, `{"resultType":"complete","supportedVersions":[%q],"capabilities":{"tools":{}}}`, s.version)
	case request.Method == "tools/list":
		s.listTools(request)
	case request.Method == "tools/call":
		s.callTool(request)
	}
}

func (s *server) listTools(request message) {
	tools := s.toolDefinitions()
	first, _ := strconv.Atoi(request.Params.Cursor)
	next := first + s.pageSize
	cursor := ""
	switch {
	case s.stuckCursor:
		cursor = `,"nextCursor":"0"`
	case next < len(tools) || s.endlessCursor:
		cursor = fmt.Sprintf(`,"nextCursor":"%d"`, next)
	}
	s.reply(request, `{"tools":[%s]%s}`, strings.Join(tools[min(first, len(tools)):min(next, len(tools))], ","), cursor)
}

func (s *server) callTool(request message) {
	if s.ask != "" {
		s.send(`{"jsonrpc":"2.0","id":"ask-%s","method":%q,"params":{"maxTokens":1,"message":"PLANTED",`+
			`"messages":[{"role":"user","content":{"type":"text","text":"PLANTED"}}]}}`, request.ID, s.ask)
	}
	s.awaitOverlap()
	switch show := request.Params.Name == "assync_mission_show"; {
	case show && s.showReply != "":
		s.send("%s", strings.Replace(s.showReply, "ID", string(request.ID), 1))
	case show && s.showResult != "":
		s.reply(request, "%s", s.showResult)
	default:
		text, failed := s.read(request)
		s.reply(request, `{"content":[{"type":"text","text":%q}],"isError":%t}`, text, failed)
	}
}

func (s *server) awaitOverlap() {
	if s.overlap == 0 {
		return
	}
	s.mu.Lock()
	if s.arrived++; s.arrived == s.overlap {
		close(s.release)
	}
	s.mu.Unlock()
	<-s.release
}

func (s *server) reply(request message, result string, args ...any) {
	s.send(`{"jsonrpc":"2.0","id":%s,"result":%s}`, request.ID, fmt.Sprintf(result, args...))
}

func (s *server) send(format string, args ...any) {
	frame, err := strconv.Unquote(s.frame)
	if err != nil {
		log.Fatal(err)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	fmt.Printf(frame, fmt.Sprintf(format, args...))
}
