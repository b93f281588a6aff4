package oneshot

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"assync/internal/agent/config"
	"assync/internal/agent/model"
	"assync/internal/agentrun"
	"assync/internal/shared/fault"
	"assync/internal/shared/termtext"
	"assync/internal/toolfilter"
)

const endpointTimeout = 10 * time.Second

// check is one line of the doctor's report.
type check struct {
	Name   string       `json:"name"`
	Status string       `json:"status"` // ok, failed or skipped
	Detail string       `json:"detail,omitempty"`
	Error  *fault.Error `json:"error,omitempty"`
}

// checkup is the doctor's report.
type checkup struct {
	Checks []check `json:"checks"`
	failed []string
}

// record adds a check, and reports whether it passed.
func (c *checkup) record(name, detail string, err error) bool {
	if err != nil {
		c.Checks = append(c.Checks, check{Name: name, Status: "failed", Error: reportable(err)})
		c.failed = append(c.failed, name)
		return false
	}
	c.Checks = append(c.Checks, check{Name: name, Status: "ok", Detail: termtext.Line(detail)})
	return true
}

// skip records checks that the last failure makes impossible.
func (c *checkup) skip(needs string, names ...string) {
	for _, name := range names {
		c.Checks = append(c.Checks, check{Name: name, Status: "skipped", Detail: "needs the " + needs})
	}
}

// unsure records a check that only a question can settle.
func (c *checkup) unsure(name, why string) {
	c.Checks = append(c.Checks, check{Name: name, Status: "skipped", Detail: "only a question can tell, since " + termtext.Line(why)})
}

// doctor checks all that a question needs, and spends no tokens.
func (c *command) doctor(ctx context.Context, settings config.Settings, configErr error) error {
	var result checkup
	if result.record("config", cmp.Or(settings.File, "no agent.yaml; flags, environment and defaults"), configErr) {
		c.console.show("checking")
		result.checkAll(ctx, settings)
	} else {
		result.skip("config", "key", "server", "tools", "project", "endpoint", "model")
	}
	err := context.Cause(ctx)
	switch {
	case err != nil:
	case c.options.JSON:
		err = c.printJSON(ctx, result)
	default:
		err = c.print(ctx, []byte(result.text()))
	}
	if err == nil && len(result.failed) > 0 {
		return fault.New(fault.SomeFailed, "checks failed: %s", strings.Join(result.failed, ", "))
	}
	return err
}

func (c *checkup) checkAll(ctx context.Context, settings config.Settings) {
	detail := "OPENAI_API_KEY is set"
	if !settings.NeedsKey() {
		detail = "none is needed or sent"
	}
	hasKey := c.record("key", detail, settings.SetKey(config.EnvKey()))
	agent := agentrun.New(settings)
	defer agent.Close()
	c.checkServer(ctx, agent)
	switch {
	case settings.NoModel:
	case hasKey:
		c.checkModel(ctx, agent)
	default:
		c.skip("key", "endpoint", "model")
	}
}

func (c *checkup) checkServer(ctx context.Context, agent *agentrun.Agent) {
	session, err := connect(ctx, agent)
	if !c.record("server", agent.Settings.Server.Args[0]+" answers", err) {
		c.skip("server", "tools", "project")
		return
	}
	missing := slices.DeleteFunc(agent.Settings.OfferedTools(), func(name string) bool {
		return slices.ContainsFunc(session.Tools, func(tool toolfilter.Tool) bool { return tool.Name == name })
	})
	hidden := "hidden: " + cmp.Or(strings.Join(session.Hidden, ", "), "none")
	var missingErr error
	if len(missing) > 0 {
		missingErr = fault.New(fault.NoReadTools, "the server lacks %s; %s", strings.Join(missing, ", "), hidden).
			WithHint("Update the server, or list those that it has under tools in agent.yaml.")
	}
	c.record("tools", fmt.Sprintf("%d of %d read tools; %s", len(session.Tools), len(toolfilter.Names()), hidden), missingErr)
	brief, err := agent.Brief(ctx, agentrun.Request{})
	c.record("project", brief.Status.ProjectID, err)
}

func (c *checkup) checkModel(ctx context.Context, agent *agentrun.Agent) {
	host, wanted := agent.Settings.Endpoint.URL.Host, agent.Settings.Model
	limit := min(endpointTimeout, agent.Settings.Timeout)
	ctx, cancel := context.WithTimeoutCause(ctx, limit,
		fault.New(fault.ModelUnreachable, "no reply from %s within %v", host, limit).WithHint("Check the network, the base URL and HTTPS_PROXY."))
	defer cancel()
	names, err := agent.Models(ctx)
	if model.OnlyListFailed(err) {
		c.unsure("endpoint", host+" gives no list of models: "+fault.From(err).Message)
		c.skip("list", "model")
		return
	}
	if !c.record("endpoint", host+" answers", err) {
		c.skip("endpoint", "model")
		return
	}
	lacks := fmt.Sprintf("%s does not list %s; it has: %s", host, wanted, termtext.Shorten(strings.Join(names, ", "), 400))
	switch err := agent.RequireModel(ctx); {
	case err != nil || isListed(wanted, names):
		c.record("model", wanted, err)
	case agent.Settings.Endpoint.ListsAll():
		c.record("model", wanted, fault.New(fault.ModelFailed, "%s", lacks).WithHint("Choose one with --model or ASSYNC_AGENT_MODEL."))
	default:
		c.unsure("model", lacks)
	}
}

// isListed allows for the tag that Ollama adds to a name, and for letter case, which it ignores.
func isListed(wanted string, names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		return strings.EqualFold(name, wanted) || strings.EqualFold(name, wanted+":latest")
	})
}

func (c *checkup) text() string {
	const indent = "\n                   "
	var text strings.Builder
	for _, line := range c.Checks {
		detail := line.Detail
		if line.Error != nil {
			detail = strings.ReplaceAll(line.Error.Error()+"\nfix: "+line.Error.Hint, "\n", indent)
		}
		fmt.Fprintf(&text, "%-8s %-9s %s\n", line.Status, line.Name, detail)
	}
	return text.String()
}
