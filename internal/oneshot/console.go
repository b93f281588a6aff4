package oneshot

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"

	"assync/internal/agentrun"
	"assync/internal/shared/termtext"
)

const (
	eraseLine   = "\r\x1b[K"
	redrawEvery = 100 * time.Millisecond
)

// console owns stderr: warnings, the -v log, and on a terminal one status line.
// It is safe for concurrent use.
type console struct {
	file     *os.File
	verbose  bool
	terminal bool
	waits    bool // a status is drawn only after a pause

	mu     sync.Mutex
	warned map[string]bool
	status string // empty when the line is erased
	since  time.Time
	redraw *time.Timer
}

func newConsole(streams Streams, options Options) *console {
	c := &console{file: streams.Err, verbose: options.Verbose, warned: map[string]bool{}}
	wouldEraseTyping := options.Batch == "-" && isTerminal(streams.In)
	c.terminal = isTerminal(streams.Err) && os.Getenv("TERM") != "dumb" && !wouldEraseTyping
	// A pipe's reader, such as jq, is about to print the last line of the output.
	out, err := streams.Out.Stat()
	c.waits = err == nil && out.Mode()&os.ModeNamedPipe != 0
	c.redraw = time.AfterFunc(redrawEvery, c.tick)
	return c
}

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// follow returns the observer of a lone question: it logs, and shows the step under way.
func (c *console) follow() func(agentrun.Event) error {
	c.show("starting the server")
	var running []agentrun.Call
	return agentrun.Observers(c.logger(""), func(event agentrun.Event) error {
		switch event := event.(type) {
		case agentrun.ModelStarted:
			c.show("waiting for the model")
		case agentrun.ToolStarted:
			running = append(running, event.Call)
			c.show(event.Tool)
		case agentrun.ToolFinished:
			if running = slices.DeleteFunc(running, func(call agentrun.Call) bool { return call == event.Call }); len(running) > 0 {
				c.show(running[0].Tool)
			}
		}
		return nil
	})
}

// logger returns an observer that warns and, under -v, logs with this prefix.
func (c *console) logger(prefix string) func(agentrun.Event) error {
	return func(event agentrun.Event) error {
		if connected, ok := event.(agentrun.Connected); ok && len(connected.Missing) > 0 {
			c.warn(fmt.Errorf("the server lacks %s", strings.Join(connected.Missing, ", ")))
		}
		if !c.verbose {
			return nil
		}
		if line := describe(event); line != "" {
			c.mu.Lock()
			defer c.mu.Unlock()
			c.println(prefix + line)
		}
		return nil
	}
}

// describe returns the line that -v logs for an event, if there is one.
func describe(event agentrun.Event) string {
	timed := func(kind string, span agentrun.Span, format string, args ...any) string {
		return fmt.Sprintf("%-6s %8.1f ms  %s", kind, milliseconds(span.Duration), termtext.Line(fmt.Sprintf(format, args...)))
	}
	switch event := event.(type) {
	case agentrun.Connected:
		return timed("server", event.Span, "%d tools", len(event.Tools))
	case agentrun.ModelReplied:
		usage := event.Reply.Usage
		return timed("model", event.Span, "%d tokens in (%d cached), %d out%s",
			usage.InputTokens, usage.CachedTokens, usage.OutputTokens, suffixIf(event.Err != nil, "failed"))
	case agentrun.ToolFinished:
		return timed("tool", event.Span, "%s %s: %d bytes%s%s", event.Tool, termtext.Shorten(event.Arguments, 120),
			len(event.Output), suffixIf(event.Prefetched, "prefetched"), suffixIf(event.Failed, "failed"))
	case agentrun.Answered:
		return "query  " + termtext.Line(event.Query)
	case agentrun.Repairing:
		return "repair " + termtext.Line(strings.Join(event.Problems, "; "))
	}
	return ""
}

func suffixIf(applies bool, text string) string {
	if applies {
		return ", " + text
	}
	return ""
}

// warn prints each warning once, and ignores nil.
func (c *console) warn(warning error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	const most = 100 // a long batch could otherwise remember one for each question
	if warning != nil && !c.warned[warning.Error()] && len(c.warned) < most {
		c.warned[warning.Error()] = true
		c.println("warning: " + termtext.Line(warning.Error()))
	}
}

// show puts text on the status line, with a running time. An empty text erases the line.
func (c *console) show(text string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.terminal || text == c.status {
		return
	}
	c.status, c.since = text, time.Now()
	c.redraw.Reset(redrawEvery)
	if text == "" || !c.waits {
		c.draw()
	}
}

// tick keeps the time running, and brings the status back after a line was printed over it.
func (c *console) tick() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.status != "" {
		c.draw()
		c.redraw.Reset(redrawEvery)
	}
}

func (c *console) draw() {
	var line string
	if c.status != "" {
		line = fmt.Sprintf("%s %.1fs", c.status, time.Since(c.since).Seconds())
	}
	if width, _, err := term.GetSize(int(c.file.Fd())); err == nil && width > 1 {
		line = termtext.Shorten(line, width-1) // a line that wraps cannot be erased
	}
	fmt.Fprint(c.file, eraseLine+line)
}

func (c *console) println(line string) {
	if c.status != "" {
		line = eraseLine + line
	}
	fmt.Fprintln(c.file, line)
}
