package cmd

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/simctl/simctl/experiments"
	"github.com/simctl/simctl/internal/format"
	"github.com/simctl/simctl/internal/input"
	"github.com/simctl/simctl/output/compare"
	"github.com/simctl/simctl/scheduler"
)

type runFlags struct {
	experiments.Options
	out, shard  string
	sets        []string
	json, quiet bool

	cpuProfile, memProfile string
}

func newRun(registry *scheduler.Registry) *cobra.Command {
	var f runFlags
	command := &cobra.Command{
		Use:   "run EXPERIMENT",
		Short: "Run an experiment, write its results as Parquet and print a summary",
		Long:  "Run simulates what an experiment has not yet done, writes the results as Parquet and prints a summary.",
		Example: "  simctl run experiment.yaml\n" +
			"  simctl run experiment.yaml --out /tmp/try --json\n" +
			"  simctl run experiment.yaml --set scheduler.placement=BestFit --set seeds=10",
		Args:              oneExperiment,
		ValidArgsFunction: completeExperiment,
		Annotations:       keepsRuns,
		RunE: func(command *cobra.Command, args []string) error {
			return profileMemory(f.memProfile, func() error {
				return profileCPU(f.cpuProfile, func() error { return f.run(command, args[0], registry) })
			})
		},
	}
	flags := command.Flags()
	flags.StringVar(&f.out, "out", "", "write the results into `DIR` (default: results/<name> beside the experiment)")
	addSetFlag(command, &f.sets)
	flags.IntVar(&f.Jobs, "jobs", 0, "simulate `N` runs at once (default: one for each core)")
	flags.StringVar(&f.shard, "shard", "", "do only part `I/N` of the runs, with I from 0, and write no summary")
	flags.BoolVar(&f.Force, "force", false, "repeat runs that are done")
	flags.BoolVar(&f.json, "json", false, "print the summary as JSON")
	flags.BoolVarP(&f.quiet, "quiet", "q", false, "print no progress, and no summary unless --json asks for it")
	flags.BoolVar(&f.Audit, "audit", false, "check each placement against a plain scan, and the invariants (slow; repeats runs that are done)")
	flags.StringVar(&f.cpuProfile, "cpuprofile", "", "write a profile of the processor's time to `FILE`, for go tool pprof")
	flags.StringVar(&f.memProfile, "memprofile", "", "write a profile of allocations to `FILE`, for go tool pprof")
	_ = command.MarkFlagDirname("out") // It fails only for a flag that does not exist.
	return command
}

// check finds bad flags, and reads the shard.
func (f *runFlags) check(command *cobra.Command) error {
	given := command.Flags().Changed
	switch {
	case given("out") && f.out == "":
		return input.Place{Field: "--out"}.Errorf("found nothing, want a folder")
	case given("jobs") && f.Jobs < 1:
		return input.Place{Field: "--jobs"}.Errorf("found %d, want 1 or more", f.Jobs)
	case !given("shard"):
		return nil
	}
	i, n, _ := strings.Cut(f.shard, "/")
	index, indexErr := strconv.Atoi(i)
	shards, countErr := strconv.Atoi(n)
	if indexErr != nil || countErr != nil || index < 0 || index >= shards {
		return input.Place{Field: "--shard"}.Errorf("found %q, want I/N with I from 0 to N-1, such as 0/4", f.shard)
	}
	f.Shard = experiments.Shard{Index: index, Count: shards}
	return nil
}

func (f *runFlags) run(command *cobra.Command, path string, registry *scheduler.Registry) error {
	began := time.Now()
	if err := f.check(command); err != nil {
		return err
	}
	experiment, err := (&experiments.Loader{Registry: registry}).Plan(command.Context(), path, f.sets...)
	if err != nil {
		return err
	}
	if f.out != "" {
		experiment.Out = f.out
	}

	bar := progress{began: began}
	if !f.quiet && bar.attach(command.ErrOrStderr()) {
		f.Progress = bar.update
	}
	started := false
	f.Checked = func() {
		started = true
		warn(command, format.Condense(experiment.Warnings))
	}
	results, err := experiment.Execute(command.Context(), f.Options)
	bar.clear()
	warn(command, runWarnings(experiment, results))
	switch {
	case !started:
	case f.json:
		return errors.Join(err, printJSON(command, resultsAsJSON(experiment, results)))
	case f.quiet, command.Context().Err() != nil:
	case err == nil, len(results) > 1: // A sweep has a summary even if some of its runs failed.
		return errors.Join(err, show(command, describeResults(experiment, results, f.Options, time.Since(began))))
	}
	return err
}

// runWarnings returns the runs' warnings that the experiment has not given already.
func runWarnings(experiment *experiments.Experiment, results []experiments.Result) []string {
	given := map[string]bool{}
	for _, warning := range experiment.Warnings {
		given[warning] = true
	}
	swept := slices.ContainsFunc(results, func(r experiments.Result) bool { return !slices.Equal(r.Run.Values, results[0].Run.Values) })
	return format.Condense(slices.DeleteFunc(compare.Warnings(recordsOf(results), swept), func(warning string) bool { return given[warning] }))
}
