package cmd

import (
	"encoding/json"
	"errors"
	"time"

	"github.com/spf13/cobra"

	"github.com/simctl/simctl/experiments"
	"github.com/simctl/simctl/internal/input"
	"github.com/simctl/simctl/output"
	"github.com/simctl/simctl/scheduler"
)

type runFlags struct {
	experiments.Options
	out         string
	json, quiet bool
}

func newRun(registry *scheduler.Registry) *cobra.Command {
	var f runFlags
	command := &cobra.Command{
		Use:               "run EXPERIMENT",
		Short:             "Run an experiment, write its results as Parquet and print a summary",
		Long:              "Run simulates what an experiment has not yet done, writes the results as Parquet and prints a summary.",
		Example:           "  simctl run experiment.yaml\n  simctl run experiment.yaml --out /tmp/try --json",
		Args:              oneExperiment,
		ValidArgsFunction: completeExperiment,
		RunE:              func(command *cobra.Command, args []string) error { return f.run(command, args[0], registry) },
	}
	flags := command.Flags()
	flags.StringVar(&f.out, "out", "", "write the results into `DIR` (default: results/<name> beside the experiment)")
	flags.BoolVar(&f.Force, "force", false, "repeat runs that are done")
	flags.BoolVar(&f.json, "json", false, "print the summary as JSON")
	flags.BoolVar(&f.quiet, "quiet", false, "print no progress, and no summary unless --json asks for it")
	flags.BoolVar(&f.Audit, "audit", false, "check each placement against a plain scan, and the invariants (slow; repeats runs that are done)")
	_ = command.MarkFlagDirname("out") // It fails only for a flag that does not exist.
	return command
}

func (f *runFlags) run(command *cobra.Command, path string, registry *scheduler.Registry) error {
	began := time.Now()
	if command.Flags().Changed("out") && f.out == "" {
		return input.Place{Field: "--out"}.Errorf("found nothing, want a folder")
	}
	experiment, err := experiments.Load(command.Context(), path, registry)
	if err != nil {
		return err
	}
	warn(command, experiment.Warnings)
	if f.out != "" {
		experiment.Out = f.out
	}

	bar := progress{began: began}
	if !f.quiet && bar.attach(command.ErrOrStderr()) {
		f.Progress = bar.update
	}
	results, err := experiment.Execute(command.Context(), f.Options)
	bar.clear()
	for _, result := range results {
		if result.Record != nil {
			warn(command, result.Record.Warnings)
		}
	}
	switch {
	case results == nil:
	case f.json:
		return errors.Join(err, showJSON(command, experiment, results))
	case !f.quiet && err == nil:
		return show(command, describeResults(experiment, results, f.Audit, time.Since(began)))
	}
	return err
}

func showJSON(command *cobra.Command, experiment *experiments.Experiment, results []experiments.Result) error {
	type run struct {
		Run      string         `json:"run"`
		Seed     int64          `json:"seed"`
		Reused   bool           `json:"reused"`
		Summary  output.Metrics `json:"summary,omitempty"`
		Warnings []string       `json:"warnings,omitempty"`
		Error    string         `json:"error,omitempty"`
	}
	runs := make([]run, len(results))
	for i, result := range results {
		runs[i] = run{Run: result.Run.ID, Seed: result.Run.Config().Seed, Reused: result.Reused}
		if result.Err != nil {
			runs[i].Error = result.Err.Error()
		} else {
			runs[i].Summary, runs[i].Warnings = result.Record.Summary, result.Record.Warnings
		}
	}
	encoder := json.NewEncoder(command.OutOrStdout())
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(struct {
		Name     string   `json:"name"`
		Out      string   `json:"out"`
		Warnings []string `json:"warnings,omitempty"`
		Runs     []run    `json:"runs"`
	}{experiment.Name, experiment.Out, experiment.Warnings, runs})
}
