package main

import (
	"fmt"
	"slices"
	"strings"
)

const (
	labelWidth = 200
	panelWidth = 230
	longestBar = 150
	rowHeight  = 28
	firstRow   = 44
)

// chart draws two panels of bars, each on a linear scale from zero. It has a
// background of its own, so it reads the same on light and dark pages.
func (r ranking) chart() string {
	panels := []struct {
		title string
		value func(entry) (float64, string)
	}{
		{"Time for a question", func(e entry) (float64, string) { return e.time().Seconds(), duration(e.time()) }},
		{"Memory with the server", func(e entry) (float64, string) { return e.peakMiB, mebibytes(e.peakMiB) }},
	}
	var svg strings.Builder
	width, height := labelWidth+len(panels)*panelWidth, firstRow+len(r)*rowHeight+8
	fmt.Fprintf(&svg, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" `+
		`font-family="system-ui, sans-serif" font-size="13" fill="#1f2328">`+"\n", width, height)
	svg.WriteString("<title>A question, with the model at 400 ms and 100 tokens a second. Shorter bars are better.</title>\n")
	svg.WriteString(`<rect width="100%" height="100%" rx="6" fill="#ffffff"/>` + "\n")
	for row, e := range r {
		fmt.Fprintf(&svg, `<text x="%d" y="%d" text-anchor="end">%s</text>`+"\n", labelWidth-10, firstRow+row*rowHeight+14, e.name)
	}
	for i, panel := range panels {
		x := labelWidth + i*panelWidth
		fmt.Fprintf(&svg, `<text x="%d" y="26" font-weight="bold">%s</text>`+"\n", x, panel.title)
		values, labels := make([]float64, len(r)), make([]string, len(r))
		for row, e := range r {
			values[row], labels[row] = panel.value(e)
		}
		for row := range r {
			colour := "#afb8c1"
			if row == 0 {
				colour = "#0969da"
			}
			y, length := firstRow+row*rowHeight, longestBar*values[row]/slices.Max(values)
			fmt.Fprintf(&svg, `<rect x="%d" y="%d" width="%.1f" height="18" fill="%s"/><text x="%.0f" y="%d">%s</text>`+"\n",
				x, y, length, colour, float64(x)+length+6, y+14, labels[row])
		}
	}
	return svg.String() + "</svg>\n"
}
