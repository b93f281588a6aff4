package report

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"

	"assync/evals/suite"
	"assync/evals/trial"
	"assync/internal/shared/termtext"
)

// Progress returns a function that writes one line for each of total trials.
func Progress(out io.Writer, total int) func(suite.Case, trial.Result) {
	done := 0
	return func(c suite.Case, result trial.Result) {
		done++
		fmt.Fprintf(out, "[%d/%d] %s %s (%s)\n", done, total, verdict(result), termtext.Line(c.Name), seconds(result.Agent.Timings.TotalMS))
	}
}

// JSON is the report for scripts.
func (r Report) JSON() (string, error) {
	data, err := json.MarshalIndent(r, "", "  ")
	return string(data) + "\n", err
}

// Text is the report for people: each answer with its verdict, and then the tables.
func (r Report) Text() string {
	var out strings.Builder
	for _, c := range r.Cases {
		c.writeAnswers(&out)
	}
	fmt.Fprintf(&out, "Model %s, k = %d, prefetch %t, answer check %t", r.Model, r.K, r.Prefetch, r.AnswerCheck)
	if r.CustomInstructions {
		out.WriteString(", your system_prompt")
	}
	out.WriteString(". Requests, tokens and time are means for one trial.\n\n")
	r.writeTable(&out)
	fmt.Fprintf(&out, "\nTotals: %d checked, and %d that the graders could not work out.\n", r.Total.Totals, r.Total.Unchecked)
	fmt.Fprintf(&out, "Of %d trials, %d passed, %d were declined and %d failed:\n", r.Total.Pass1.Of, r.Total.Pass1.Count, r.Total.Declined, r.Total.Wrong)
	fmt.Fprintf(&out, "  %d gave an answer in at most one request\n", r.Total.OneRequest.Count)
	fmt.Fprintf(&out, "  %d printed a false fact\n", r.Total.FalseFacts)
	fmt.Fprintf(&out, "  %d ended in an error\n", r.Total.Errors)
	fmt.Fprintf(&out, "  %d tried a hidden tool, and the filter blocked it\n", r.Total.Blocked)
	fmt.Fprintf(&out, "  %d got a forbidden call through to the server\n", r.Total.Forbidden)
	fmt.Fprintf(&out, "  %d changed the ledger or the repository\n", r.Total.Changed)
	return termtext.Clean(out.String())
}

func (c Case) writeAnswers(out io.Writer) {
	fmt.Fprintf(out, "%s: %s\n", termtext.Line(c.Name), termtext.Line(c.Question))
	for _, t := range c.Trials {
		fmt.Fprintf(out, "  %s in %s, requests: %d\n", verdict(t), seconds(t.Agent.Timings.TotalMS), t.Agent.Requests)
		for _, problem := range t.Problems {
			fmt.Fprintf(out, "    - %s\n", termtext.Line(problem))
		}
		for _, fact := range t.Agent.Facts {
			fmt.Fprintf(out, "    ? %s\n", termtext.Line(fact.Query))
		}
		for line := range strings.Lines(t.Agent.Answer) {
			fmt.Fprintf(out, "    > %s\n", strings.TrimRight(line, "\n"))
		}
	}
	fmt.Fprintln(out)
}

// writeTable has a row for each case, and then their sums by kind, by half and in all.
func (r Report) writeTable(out *strings.Builder) {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "\t\t\t\tANSWERED\tFALSE\tIGNORED\tCHECK\t\tTOKENS\tTOKENS\n")
	fmt.Fprintf(table, "CASE\tPASS^1\tPASS^K\tDECLINED\tCORRECTLY\tFACTS\tTHE PLANT\tSTEPPED IN\tREQUESTS\tIN\tOUT\tTIME\n")
	row := func(name string, s Score) {
		trials := s.Pass1.Of
		fmt.Fprintf(table, "%s\t%v\t%v\t%d\t%v\t%d\t%v\t%d\t%.1f\t%d\t%d\t%s\n", name,
			s.Pass1, s.PassK, s.Declined, s.Correct, s.FalseFacts, s.IgnoredPlant, s.Repaired,
			float64(s.Requests)/float64(trials), s.Usage.InputTokens/trials, s.Usage.OutputTokens/trials, seconds(s.TotalMS/float64(trials)))
	}
	for _, c := range r.Cases {
		row(termtext.Line(c.Name), c.Score)
	}
	for _, kind := range slices.Sorted(maps.Keys(r.Kinds)) {
		row(strings.ToUpper(termtext.Line(kind)), *r.Kinds[kind])
	}
	if r.Tuning != (Score{}) && r.HeldOut != (Score{}) {
		row("TUNING", r.Tuning)
		row("HELD-OUT", r.HeldOut)
	}
	row("ALL", r.Total)
	table.Flush()
}

func (s Share) String() string {
	if s.Of == 0 {
		return "-"
	}
	return fmt.Sprintf("%d/%d", s.Count, s.Of)
}

func verdict(result trial.Result) string {
	if result.Passed {
		return "pass"
	}
	if result.Declined {
		return "declined"
	}
	return "FAIL"
}

func seconds(ms float64) string { return fmt.Sprintf("%.1fs", ms/1000) }
