package main

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"assync/evals/suite"
	"assync/internal/agent/config"
	"assync/internal/agentrun"
	"assync/internal/shared/fault"
)

const description = "Tells whether a model is good enough for assync-agent, and proves that nothing was written. " +
	"It uses your model settings, and a throwaway ledger and repository."

type options struct {
	Suite       *string  `group:"Cases" placeholder:"NAME" enum:"core,full,real" xor:"cases" help:"core (the default), full or real."`
	Cases       string   `group:"Cases" placeholder:"DIR" xor:"cases" help:"Run your own cases."`
	Half        *string  `group:"Cases" placeholder:"HALF" enum:"tuning,held-out" help:"Run only the tuning or the held-out half."`
	Only        []string `group:"Cases" placeholder:"NAME" help:"Run only these cases, or kinds of case."`
	Trials      int      `group:"Cases" placeholder:"K" default:"1" help:"Runs of each case (1)."`
	Concurrency int      `group:"Cases" placeholder:"N" default:"4" help:"Trials at a time (4)."`
	JSON        bool     `group:"Cases" help:"Print the report as JSON."`

	Model      string `group:"Agent" placeholder:"NAME" help:"Model to ask."`
	Effort     string `group:"Agent" placeholder:"LEVEL" help:"Reasoning effort."`
	BaseURL    string `group:"Agent" placeholder:"URL" help:"Address of the model's API."`
	Local      *bool  `group:"Agent" help:"Use Ollama, llama.cpp or vLLM; send no key."`
	NoModel    bool   `group:"Agent" help:"Answer with no model and no key. A declined question is no failure."`
	Timeout    string `group:"Agent" placeholder:"TIME" help:"Limit for each trial."`
	MaxTurns   *int   `group:"Agent" placeholder:"N" help:"Most model requests for a trial."`
	NoPrefetch bool   `group:"Agent" help:"Let the model fetch what it needs."`
	NoVerify   bool   `group:"Agent" help:"Turn the agent's answer check off."`
}

// Validate is kong's hook.
func (o *options) Validate() error {
	if o.Trials < 1 || o.Concurrency < 1 {
		return errors.New("--trials and --concurrency must be at least 1")
	}
	return nil
}

// settings fails unless there is a model to ask, and a key if it needs one.
func (o *options) settings(ctx context.Context) (config.Settings, error) {
	settings, err := config.Load(config.Flags{
		Model: o.Model, Effort: o.Effort, BaseURL: o.BaseURL, Local: o.Local, NoModel: o.NoModel,
		Timeout: o.Timeout, MaxTurns: o.MaxTurns, NoPrefetch: o.NoPrefetch, NoVerify: o.NoVerify,
	})
	if err != nil || o.NoModel {
		return settings, err
	}
	err = settings.SetKey(config.EnvKey())
	if fault.Is(err, fault.KeyRequired) {
		err = fault.From(err).WithHint("The evals ask a real model. Set OPENAI_API_KEY, or use --local or --no-model.")
	}
	if err != nil {
		return settings, err
	}
	return settings, agentrun.New(settings).RequireModel(ctx)
}

func (o *options) cases(checkout string) ([]suite.Case, error) {
	name := *cmp.Or(o.Suite, new("core"))
	builtIn := map[string]string{"core": "core.yaml", "full": ".", "real": "real"}[name]
	cases, err := suite.Load(cmp.Or(o.Cases, filepath.Join(checkout, "evals", "cases", builtIn)))
	if err != nil {
		return nil, err
	}
	if o.Half != nil {
		cases = slices.DeleteFunc(cases, func(c suite.Case) bool { return c.HeldOut != (*o.Half == "held-out") })
		if len(cases) == 0 {
			return nil, fault.New(fault.Usage, "no case is in the %s half", *o.Half).WithHint("A case with `held_out: true` is held out, and the rest are for tuning.")
		}
	}
	return o.named(cases)
}

// named applies --only.
func (o *options) named(cases []suite.Case) ([]suite.Case, error) {
	if len(o.Only) == 0 {
		return cases, nil
	}
	var names []string
	for _, c := range cases {
		names = append(names, c.Name, cmp.Or(c.Kind, c.Name))
	}
	slices.Sort(names)
	names = slices.Compact(names)
	for _, name := range o.Only {
		if !slices.Contains(names, name) {
			return nil, fault.New(fault.Usage, "there is no case %q", name).WithHint("The chosen suite has: %s.", strings.Join(names, ", "))
		}
	}
	return slices.DeleteFunc(cases, func(c suite.Case) bool { return !slices.Contains(o.Only, c.Name) && !slices.Contains(o.Only, c.Kind) }), nil
}
