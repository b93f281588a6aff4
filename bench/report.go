package main

import (
	"fmt"
	"os"
	"regexp"
	"runtime"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
)

const (
	pagePath  = "docs/speed.md"
	chartPath = "docs/speed.svg"
)

// publish puts a part's figures into the page.
func publish(part, figures string) error {
	page, err := pageWith(part, figures)
	if err != nil {
		return err
	}
	return os.WriteFile(pagePath, []byte(page), 0o644)
}

func pageWith(part, figures string) (string, error) {
	page, err := os.ReadFile(pagePath)
	if err != nil {
		return "", err
	}
	return splice(string(page), part, figures)
}

// splice replaces what stands between a part's two markers.
func splice(page, part, figures string) (string, error) {
	opening, closing := "<!-- bench:"+part+" -->\n", "<!-- /bench:"+part+" -->"
	before, rest, _ := strings.Cut(page, opening)
	_, after, found := strings.Cut(rest, closing)
	if !found {
		return "", fmt.Errorf("%s lacks the markers of bench:%s", pagePath, part)
	}
	return before + opening + figures + closing + after, nil
}

func describeMachine() string {
	processor := runtime.GOARCH
	info, _ := os.ReadFile("/proc/cpuinfo") // not every processor has a name there
	if name := regexp.MustCompile(`model name\s*: (.+)`).FindSubmatch(info); name != nil {
		processor = string(name[1])
	}
	load, _ := os.ReadFile("/proc/loadavg")
	lastMinute, _, _ := strings.Cut(string(load), " ")
	return fmt.Sprintf("Measured on Linux, %d cores of %s, %s; the load average was %s at the start.\n",
		runtime.NumCPU(), processor, runtime.Version(), lastMinute)
}

// table is a Markdown table whose columns after the first hold figures.
type table struct{ lines []string }

func newTable(headings ...string) *table {
	t := &table{}
	t.add(headings...)
	t.lines = append(t.lines, "|---|"+strings.Repeat("--:|", len(headings)-1))
	return t
}

func (t *table) add(cells ...string) { t.lines = append(t.lines, "| "+strings.Join(cells, " | ")+" |") }

func (t *table) String() string { return strings.Join(t.lines, "\n") + "\n\n" }

func ratio(a, b time.Duration) float64 { return float64(a) / float64(b) }

func duration(d time.Duration) string {
	if d < 100*time.Millisecond {
		return fmt.Sprintf("%.1f ms", ratio(d, time.Millisecond))
	}
	return humanize.Comma(d.Round(time.Millisecond).Milliseconds()) + " ms"
}

func mebibytes(size float64) string { return fmt.Sprintf("%.0f MiB", size) }
