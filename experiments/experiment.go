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
	"errors"
	"fmt"
	"path/filepath"
	"runtime/debug"

	"github.com/simctl/simctl/experiments/internal/settings"
	"github.com/simctl/simctl/experiments/internal/spec"
	"github.com/simctl/simctl/internal/input"
	"github.com/simctl/simctl/scheduler"
	"github.com/simctl/simctl/sim"
)

// An Experiment is a checked experiment file, with its inputs in memory.
type Experiment struct {
	Name string
	// Out is the folder that Execute writes to. Load sets it to results/<Name>, beside the file.
	Out      string
	Runs     []*Run
	Warnings []string // about the settings and the inputs
}

// A Run is one simulation of an experiment.
type Run struct {
	// ID is a digest of the settings, the seed and the inputs' contents.
	ID string

	config   sim.Config
	tables   []string
	identity identity
}

// Config returns what to give sim.Run, to simulate without writing results.
// What it points to is shared, and must not be changed.
func (r *Run) Config() sim.Config { return r.config }

// Rejections counts, by reason, the tasks that could not be placed on the empty topology.
func (r *Run) Rejections() (_ map[string]int, err error) {
	defer catch(&err)
	return sim.Rejections(r.config)
}

// Load reads the experiment file at path and every file that it names, and checks
// them. It writes nothing. The registry has the plug-ins that the file may name.
func Load(ctx context.Context, path string, registry *scheduler.Registry) (*Experiment, error) {
	var (
		experiment *Experiment
		err        error
		loaded     = make(chan struct{})
	)
	go func() {
		defer close(loaded)
		defer catch(&err)
		experiment, err = load(path, registry)
	}()
	select {
	case <-loaded:
		return experiment, err
	case <-ctx.Done(): // The readers cannot be stopped, but need not be waited for.
		return nil, ctx.Err()
	}
}

func load(path string, registry *scheduler.Registry) (*Experiment, error) {
	root, err := settings.Read(path)
	if err != nil {
		return nil, err
	}
	if root, err = settings.Expand[spec.Experiment](root); err != nil {
		return nil, err
	}
	var file spec.Experiment
	decoder := settings.Decoder{Registry: registry}
	if err := decoder.Decode(root, &file); err != nil {
		return nil, err
	}
	run, warnings, err := newRun(&file.Run, 0, new(library))
	if err != nil {
		return nil, inFile(path, err)
	}
	return &Experiment{
		Name:     file.Name,
		Out:      filepath.Join(filepath.Dir(path), "results", file.Name),
		Runs:     []*Run{run},
		Warnings: append(decoder.Warnings, warnings...),
	}, nil
}

// newRun reads the trace, the other inputs and the digests side by side.
func newRun(s *spec.Run, seed int64, files *library) (*Run, []string, error) {
	background(func() (any, error) { return files.Trace(s.Workload.Path.Name, s.Workload.Options()) })
	identified := background(func() (identity, error) { return identify(s, files) })

	config, warnings, err := s.Config(seed, files)
	if err != nil {
		return nil, nil, err
	}
	if err := config.Check(); err != nil {
		return nil, nil, err
	}
	identity, err := identified()
	if err != nil {
		return nil, nil, err
	}
	return &Run{ID: identity.runID(seed), config: config, tables: s.Output.Tables, identity: identity}, warnings, nil
}

// inFile blames the experiment file for bad input that names no file of its own.
func inFile(path string, err error) error {
	if bad, ok := errors.AsType[*input.Error](err); ok && bad.Place.File == "" {
		return input.Place{File: path}.Errorf("%w", err)
	}
	return err
}

// catch, when deferred, turns a panic into an error, so that a faulty plug-in costs
// one run and leaves the results folder in order.
func catch(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("a plug-in, or simctl itself, panicked: %v\n\n%s", cause, debug.Stack())
	}
}
