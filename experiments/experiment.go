// Package experiments turns an experiment file into runs, and runs into a results folder.
//
//	experiment, err := experiments.Load(ctx, "study/experiment.yaml", experiments.DefaultRegistry())
//	...
//	results, err := experiment.Execute(ctx, experiments.Options{})
//
// docs/experiments.md describes the file.
package experiments

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/simctl/simctl/experiments/config"
	"github.com/simctl/simctl/experiments/internal/settings"
	"github.com/simctl/simctl/experiments/internal/sweep"
	"github.com/simctl/simctl/internal/input"
	"github.com/simctl/simctl/output"
	"github.com/simctl/simctl/scheduler"
)

// An Experiment is the runs that an experiment file describes.
type Experiment struct {
	Name string
	// Out is the folder that Execute writes to. It starts as results/<Name>, beside the file.
	Out  string
	Axes []output.Axis // the swept keys
	// Runs has each combination of the axes' values, the last axis changing fastest,
	// and within a combination each seed.
	Runs     []*Run
	Warnings []string // about the settings, and the inputs that have been read

	path      string
	sets      []string
	overrides []settings.Edit // one for each of sets
	registry  *scheduler.Registry
	sweep     *sweep.Sweep
	files     *config.Library
	unused    []string // the warnings about settings that the inputs leave with no effect
}

// Load reads the experiment file at path and every file that it names, and checks
// them for every combination of the sweep. The registry has the plug-ins that the file
// may name. Each of sets is a KEY=VALUE, as the flag --set takes.
//
// The file may also be an experiment of OpenDC's, ending in .json. Load writes nothing,
// except such a file's inline workloads into the user's cache.
func Load(ctx context.Context, path string, registry *scheduler.Registry, sets ...string) (*Experiment, error) {
	e, err := (&Loader{Registry: registry}).Plan(ctx, path, sets...)
	if err != nil {
		return nil, err
	}
	if err := e.check(ctx, e.Runs, 0); err != nil {
		return nil, err
	}
	return e, nil
}

// A Loader serves a program that tries many variants of an experiment: all that it plans
// read each input once between them, so inputs must not change while it is in use.
type Loader struct {
	Registry *scheduler.Registry

	files config.Library
	dir   string // what paths in sets are relative to, if not the working directory
}

// Plan is [Load] without parsing the traces: it checks the settings and finds the runs' ids.
// Execute checks the rest, for just the runs that are not done.
func (l *Loader) Plan(ctx context.Context, path string, sets ...string) (*Experiment, error) {
	overrides, err := settings.ParseEdits(sets, l.dir)
	if err != nil {
		return nil, err
	}
	return abandonable(ctx, func() (*Experiment, error) {
		root, warnings, err := config.Read(path)
		if err != nil {
			return nil, err
		}
		e := &Experiment{path: path, sets: sets, overrides: overrides, registry: l.Registry, files: &l.files, Warnings: warnings}
		return e, e.plan(ctx, root)
	})
}

// plan lists the runs of a tree of settings.
func (e *Experiment) plan(ctx context.Context, root *settings.Node) (err error) {
	if e.sweep, err = sweep.New(root, e.overrides); err != nil {
		return err
	}
	e.sweep.ShortenPaths(filepath.Dir(e.path))
	e.sweep.FindUnits(e.registry)
	e.Axes = e.sweep.Axes
	seeds := e.sweep.Seeds
	e.Runs = make([]*Run, e.sweep.Combinations*len(seeds))
	warnings, effects := make([][]string, e.sweep.Combinations), make([][]settings.Effect, e.sweep.Combinations)
	kept := make([][]string, e.sweep.Combinations)
	err = inParallel(ctx, e.sweep.Combinations, 0, func(i int) error {
		values := e.sweep.Values(i)
		r, err := e.resolve(i)
		if err != nil {
			return e.blame(values, err)
		}
		warnings[i], effects[i], kept[i] = r.warnings, r.effects, r.Workload.Keep
		if i == 0 {
			e.Name = r.Name
		}
		hosts, capacity := r.Topology.Size()
		first := r.identity.runID(seeds[0])
		for j, seed := range seeds {
			e.Runs[i*len(seeds)+j] = &Run{
				ID: r.identity.runID(seed), Seed: seed, Values: values, Hosts: hosts,
				external: r.Scheduler.External(), experiment: e, combination: i, firstID: first, workload: keyOf(r.Workload.Key(seed, capacity)),
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	if i := slices.IndexFunc(kept, func(names []string) bool { return !slices.Equal(names, kept[0]) }); i >= 0 {
		return e.blame(e.sweep.Values(i), input.Place{Field: "workload.keep"}.Errorf(
			"found %q here and %q in another combination; the tasks table must have the same columns in every run", kept[i], kept[0]))
	}
	e.Out = filepath.Join(filepath.Dir(e.path), "results", e.Name)
	e.warn(slices.Concat(slices.Concat(warnings...), settings.Unused(slices.Concat(effects...)), e.sweep.Warnings()))
	e.warnOfTwins()
	return nil
}

// warnOfTwins notes combinations that come to the same settings.
func (e *Experiment) warnOfTwins() {
	first := map[string]*Run{}
	var twins []*Run
	for runs := range slices.Chunk(e.Runs, len(e.sweep.Seeds)) {
		if run := runs[0]; first[run.ID] == nil {
			first[run.ID] = run
		} else {
			twins = append(twins, run)
		}
	}
	if len(twins) == 0 {
		return
	}
	text := fmt.Sprintf("%s: sweep: (%s) has the same settings as (%s), so they are simulated once and each has its row in the summary",
		e.path, describe(e.Axes, twins[0].Values), describe(e.Axes, first[twins[0].ID].Values))
	if len(twins) > 1 {
		text += fmt.Sprintf("; %d combinations in all repeat another", len(twins))
	}
	e.warn([]string{text})
}

// check builds one of the runs of each combination among runs, to find bad inputs.
func (e *Experiment) check(ctx context.Context, runs []*Run, jobs int) error {
	runs = byWorkload(distinct(runs, func(r *Run) int { return r.combination }))
	warnings, effects := make([][]string, len(runs)), make([][]settings.Effect, len(runs))
	_, err := abandonable(ctx, func() (any, error) {
		return nil, inParallel(ctx, len(runs), jobs, func(i int) error {
			built, err := runs[i].build()
			if err == nil {
				warnings[i], effects[i] = built.Warnings, built.Effects
			}
			return e.blame(runs[i].Values, err)
		})
	})
	if err != nil {
		return err
	}
	if combinations(runs) == combinations(e.Runs) { // Otherwise one that was not built may use the setting.
		e.unused = settings.Unused(slices.Concat(effects...))
	}
	e.warn(slices.Concat(slices.Concat(warnings...), e.unused))
	return nil
}

// combinations counts the different settings among runs.
func combinations(runs []*Run) int {
	return len(distinct(runs, func(r *Run) string { return r.firstID }))
}

func (e *Experiment) warn(warnings []string) {
	e.Warnings = distinct(append(e.Warnings, warnings...), func(text string) string { return text })
}

// distinct returns the first item with each key.
func distinct[T any, K comparable](items []T, key func(T) K) []T {
	var firsts []T
	seen := map[K]bool{}
	for _, item := range items {
		if k := key(item); !seen[k] {
			firsts, seen[k] = append(firsts, item), true
		}
	}
	return firsts
}
