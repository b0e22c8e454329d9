package cmd

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/simctl/simctl/experiments"
	"github.com/simctl/simctl/experiments/config"
	"github.com/simctl/simctl/experiments/search"
	"github.com/simctl/simctl/internal/format"
	"github.com/simctl/simctl/internal/input"
	"github.com/simctl/simctl/internal/waits"
	"github.com/simctl/simctl/scheduler"
)

type sizeFlags struct {
	runFlags
	vary, targets []string
	step          string
}

func newSize(registry *scheduler.Registry) *cobra.Command {
	var f sizeFlags
	command := &cobra.Command{
		Use:   "size EXPERIMENT --vary KEY=LO..HI --target TARGET",
		Short: "Find the smallest value of a setting, such as a number of hosts, that meets targets",
		Long: "Size searches for the smallest value of a setting that meets every target under every seed, and loses no task\n" +
			"unless a target allows for it. An experiment with a sweep gets an answer for each combination.\n" +
			"The runs are kept as ordinary results. The exit status is 1 if no value was found.",
		Example: "  simctl size experiment.yaml --vary topology.clusters.hosts.count=50..400 --target 'wait_p95_s<=1h'\n" +
			"  simctl size experiment.yaml --vary topology.clusters.hosts.memory=64GiB..1TiB --step 32GiB \\\n" +
			"    --target 'wait_mean_s[tenant=physics]<=10m' --target 'expired<=1%'",
		Args:              oneExperiment,
		ValidArgsFunction: completeExperiment,
		Annotations:       keepsRuns,
		RunE:              func(command *cobra.Command, args []string) error { return f.size(command, args[0], registry) },
	}
	flags := command.Flags()
	flags.StringArrayVar(&f.vary, "vary", nil, "the setting to search and its range, as `KEY=LO..HI`")
	flags.StringVar(&f.step, "step", "", "try only values that are a multiple of `STEP` above LO (default: 1, 1GiB or 1m, or finer if LO or HI is)")
	flags.StringArrayVar(&f.targets, "target", nil, "a `TARGET` such as 'wait_p95_s<=1h' or 'wait_max_s[partition=long]<1d' (repeatable)")
	flags.StringVar(&f.out, "out", "", "write the results into `DIR` (default: results/<name>-size beside the experiment)")
	addSetFlag(command, &f.sets)
	flags.IntVar(&f.Jobs, "jobs", 0, "simulate `N` runs at once (default: one for each core)")
	flags.BoolVar(&f.json, "json", false, "print the answer as JSON")
	flags.BoolVarP(&f.quiet, "quiet", "q", false, "print no progress, and no answer unless --json asks for it")
	_ = command.MarkFlagDirname("out") // It fails only for a flag that does not exist.
	return command
}

// read checks the flags, and returns the search that they ask for.
func (f *sizeFlags) read(command *cobra.Command, path string, registry *scheduler.Registry) (*search.Search, error) {
	switch err := f.check(command); {
	case err != nil:
		return nil, err
	case len(f.vary) != 1:
		return nil, input.Place{Field: "--vary"}.Errorf("found %d, want one, such as --vary topology.clusters.hosts.count=50..400", len(f.vary))
	case len(f.targets) == 0:
		return nil, input.Place{Field: "--target"}.Errorf("found none, want one or more, such as --target 'wait_p95_s<=1h'")
	}
	s := &search.Search{Path: path, Loader: &experiments.Loader{Registry: registry}}
	for _, text := range f.targets {
		target, err := search.ParseTarget(text)
		if err != nil {
			return nil, err
		}
		s.Targets = append(s.Targets, target)
	}
	var err error
	s.Range, err = config.Vary(f.vary[0], f.step, path, f.sets...)
	return s, err
}

// A sized is a search, and what its steps have come to.
type sized struct {
	*search.Search
	experiment *experiments.Experiment // of the last step, which has all the runs
	results    []experiments.Result
	beside     int // the other runs, at the present size
	simulated  int
}

func (f *sizeFlags) size(command *cobra.Command, path string, registry *scheduler.Registry) (err error) {
	began := time.Now()
	var s sized
	if s.Search, err = f.read(command, path, registry); err != nil {
		return err
	}
	s.Execute = func(e *experiments.Experiment) ([]experiments.Result, error) { return f.execute(command, &s, e, began) }
	if err := s.Run(command.Context()); err != nil {
		return err
	}
	if err := f.measureAccuracy(command, &s, began); err != nil {
		return err
	}
	if err := s.finding().Write(s.experiment.Out); err != nil {
		return err
	}
	later := append(s.runWarnings(), s.accuracyWarnings()...)
	warn(command, later)
	if f.json {
		err = printJSON(command, s.asJSON(slices.Concat(format.Condense(s.experiment.Warnings), later)))
	} else if !f.quiet {
		err = show(command, s.describe(time.Since(began)))
	}
	const none = "no value that was tried meets the targets"
	missing := len(slices.DeleteFunc(slices.Clone(s.Answers), func(a *search.Answer) bool { return a.Smallest() != nil }))
	switch {
	case err != nil || missing == 0:
		return err
	case len(s.Answers) > 1:
		return fmt.Errorf("in %d of %d combinations, %s", missing, len(s.Answers), none)
	}
	return errors.New(none)
}

// execute does one step. The first gives the warnings about the inputs, before anything is simulated.
func (f *sizeFlags) execute(command *cobra.Command, s *sized, e *experiments.Experiment, began time.Time) (_ []experiments.Result, err error) {
	if e.Out += "-size"; f.out != "" {
		e.Out = f.out
	}
	options, bar := f.Options, progress{began: began}
	if !f.quiet && bar.attach(command.ErrOrStderr()) {
		options.Progress = bar.update
	}
	if s.experiment == nil {
		options.Checked = func() { warn(command, format.Condense(e.Warnings)) }
	}
	s.results, err = e.Execute(command.Context(), options)
	bar.clear()
	if s.experiment != nil {
		e.Warnings = s.experiment.Warnings // Those that were given.
	}
	s.experiment = e
	s.count(s.results)
	return s.results, err
}

// count adds the runs that were simulated.
func (s *sized) count(results []experiments.Result) {
	fresh := map[string]bool{}
	for _, result := range results {
		if !result.Reused {
			fresh[result.Run.ID] = true
		}
	}
	s.simulated += len(fresh)
}

// runWarnings returns the runs' own warnings, each with the values that gave it unless all did.
func (s *sized) runWarnings() []string {
	const mostValues = 8
	// The sizes that were tried are not meant to have the recorded waits.
	warnings := slices.DeleteFunc(runWarnings(s.experiment, s.results), func(w string) bool { return strings.HasPrefix(w, waits.FarApart) })
	for i, warning := range warnings {
		gave := func(r *search.Outcome) bool {
			return slices.ContainsFunc(r.Record.Warnings, func(w string) bool { return strings.HasPrefix(format.Shape(warning), format.Shape(w)) })
		}
		var indices []int
		all := true
		for _, a := range s.Answers {
			for _, t := range a.Trials {
				if slices.ContainsFunc(t.Outcomes, gave) {
					indices = append(indices, t.Index)
				} else {
					all = false
				}
			}
		}
		if slices.Sort(indices); !all && len(indices) > 0 {
			var values []string
			for _, index := range slices.Compact(indices) {
				values = append(values, s.Range.Values[index])
			}
			if n := len(values); n > mostValues {
				values = []string{fmt.Sprintf("%d values from %s to %s", n, values[0], values[n-1])}
			}
			warnings[i] = fmt.Sprintf("with %s at %s: %s", s.setting(), strings.Join(values, ", "), warning)
		}
	}
	return warnings
}

// setting returns the last word of the varied key.
func (s *sized) setting() string { return s.Range.Key[strings.LastIndex(s.Range.Key, ".")+1:] }
