package experiments

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/simctl/simctl/internal/version"
	"github.com/simctl/simctl/output"
	"github.com/simctl/simctl/sim"
)

// Options adjust Execute. None of them changes a result.
type Options struct {
	// Force repeats the runs that are done.
	Force bool
	// Audit checks each placement against a plain scan, and each run's invariants.
	// It repeats the runs that are done, since there is no other way to check them.
	Audit bool
	// Jobs is how many runs are simulated at once. Zero: one for each core.
	Jobs int
	// Shard, if its Count is not zero, narrows the work to a part of the runs.
	Shard Shard
	// Checked, if not nil, is called when the inputs have been checked, before the first
	// run starts. The experiment's Warnings are then complete.
	Checked func()
	// Progress, if not nil, is told now and then, by one goroutine at a time, how many of
	// the runs to be simulated are over. One under way counts by the share of its tasks that have ended.
	Progress func(over float64, runs int)
}

// A Shard is every Count-th of an experiment's runs, starting with Index, from 0.
type Shard struct{ Index, Count int }

// A Result is what became of one run.
type Result struct {
	Run    *Run
	Record *output.Record // with the run's figures; nil if Err is not
	Reused bool           // it was done already
	Err    error
}

// Execute simulates the runs that are not yet done in e.Out, and writes the summary
// unless it is a shard. A run that fails does not stop the others. There is a result for each
// of e.Runs, or of the shard's, unless an input or the folder cannot be used. The error
// includes those of the first few runs that failed.
func (e *Experiment) Execute(ctx context.Context, options Options) (_ []Result, err error) {
	x := execution{Options: options, experiment: e, runs: distinct(e.Runs, func(r *Run) string { return r.ID })}
	if x.program, err = executable(); err != nil {
		return nil, fmt.Errorf("identifying this program: %w", err)
	}
	defer func() {
		if x.folder != nil {
			err = errors.Join(err, x.folder.Close())
		}
	}()
	if err := x.prepare(ctx); err != nil {
		return nil, err
	}
	if x.Checked != nil {
		x.Checked()
	}
	outcomes := x.perform(ctx)
	var results []Result
	for _, run := range e.Runs {
		if outcome := outcomes[run.ID]; outcome != nil {
			results = append(results, Result{Run: run, Record: outcome.Record, Reused: outcome.Reused, Err: outcome.Err})
		}
	}
	e.spellAsGiven(results)
	if x.Shard.Count > 0 {
		return results, failures(results)
	}
	return results, errors.Join(failures(results), x.writeSummary(results))
}

// An execution is one call of Execute.
type execution struct {
	Options
	experiment *Experiment
	runs       []*Run // one with each id
	program    string // what identifies this executable
	folder     *output.Folder
	done       map[string]*output.Record // the runs that need not be repeated

	progress sync.Mutex // guards over, and the calls of Progress
	over     float64    // runs, counting those under way in part
	pending  int        // runs to simulate
}

// prepare opens the folder and finds what is done. It checks the inputs of all other
// runs before it makes a folder or moves a result.
func (x *execution) prepare(ctx context.Context) error {
	e := x.experiment
	x.done = map[string]*output.Record{}
	if entries, _ := os.ReadDir(e.Out); len(entries) > 0 { // Opening reports what is wrong with the folder.
		if err := x.open(); err != nil {
			return err
		}
		if err := x.findDone(ctx); err != nil {
			return err
		}
	}
	if err := e.check(ctx, x.notDone(), x.Jobs); err != nil {
		return err
	}
	if err := x.open(); err != nil {
		return err
	}
	ids := make([]string, len(x.runs))
	for i, run := range x.runs {
		ids[i] = run.ID
	}
	if err := x.folder.Keep(ids); err != nil {
		return err
	}
	return x.findDone(ctx) // Some may have come back from _superseded.
}

func (x *execution) open() (err error) {
	switch e := x.experiment; {
	case x.folder != nil:
	case x.Shard == Shard{}:
		x.folder, err = output.Open(e.Out, e.Name)
	default:
		x.folder, err = output.OpenShard(e.Out, e.Name, x.Shard.Index, x.Shard.Count)
	}
	return err
}

func (x *execution) notDone() []*Run {
	return slices.DeleteFunc(slices.Clone(x.runs), func(r *Run) bool { return x.done[r.ID] != nil })
}

func (x *execution) findDone(ctx context.Context) error {
	if x.Force || x.Audit {
		return nil
	}
	runs := x.notDone()
	records := make([]*output.Record, len(runs))
	err := inParallel(ctx, len(runs), x.Jobs, func(i int) error {
		if !runs[i].external {
			records[i], _ = x.folder.Done(runs[i].ID, x.program)
		}
		return nil
	})
	for i, run := range runs {
		x.done[run.ID] = records[i]
	}
	return err
}

// perform returns what became of each of this shard's runs, by id.
func (x *execution) perform(ctx context.Context) map[string]*Result {
	outcomes := map[string]*Result{}
	var pending []*Run
	for i, run := range x.runs {
		if x.Shard.Count > 0 && i%x.Shard.Count != x.Shard.Index {
			continue
		}
		record := x.done[run.ID]
		outcomes[run.ID] = &Result{Record: record, Reused: record != nil}
		if record == nil {
			pending = append(pending, run)
		}
	}
	pending, x.pending = byWorkload(pending), len(pending)
	var commits sync.WaitGroup
	defer commits.Wait()
	// Each run keeps its own error, also that of an interruption.
	_ = inParallel(context.WithoutCancel(ctx), len(pending), x.Jobs, func(i int) error {
		outcome, advance := outcomes[pending[i].ID], x.progressOfOne()
		if outcome.Err = ctx.Err(); outcome.Err != nil {
			return nil //nolint:nilerr // The outcome has it.
		}
		record, committed, err := x.simulate(ctx, pending[i], advance)
		if outcome.Err = err; err == nil {
			commits.Go(func() { // The next run need not wait for the disk.
				if outcome.Err = committed(); outcome.Err == nil {
					outcome.Record = record
				}
			})
		}
		if ctx.Err() == nil {
			advance(1)
		}
		return nil
	})
	return outcomes
}

// progressOfOne returns a function that one run tells which share of it is over.
func (x *execution) progressOfOne() func(share float64) {
	reported := 0.0
	return func(share float64) {
		if x.Progress == nil {
			return
		}
		x.progress.Lock()
		defer x.progress.Unlock()
		x.over, reported = x.over+(share-reported), share
		x.Progress(x.over, x.pending)
	}
}

// simulate returns a run's record, and what waits until the run is in the folder.
func (x *execution) simulate(ctx context.Context, run *Run, advance func(share float64)) (_ *output.Record, committed func() error, err error) {
	defer catch(&err)
	began := time.Now()
	built, err := abandonable(ctx, run.build)
	if err != nil {
		return nil, nil, err
	}
	config := built.config
	config.Audit = x.Audit
	writer, err := x.folder.Begin(run.ID, &config, built.tables)
	if err != nil {
		return nil, nil, err
	}
	defer writer.Abort()
	sink := writer.Sink()
	sink.Progress = func(ended int) { advance(float64(ended) / float64(len(config.Trace.Tasks)+1)) }
	summary, err := sim.Run(ctx, config, sink)
	if err != nil {
		return nil, nil, err
	}
	record := &output.Record{
		Seed:          config.Seed,
		Settings:      built.identity.settings,
		Inputs:        built.identity.inputs,
		SimctlVersion: version.Current().Version,
		Executable:    x.program,
		WallSeconds:   time.Since(began).Seconds(),
		Summary:       output.Summarize(&config, summary),
		Warnings:      slices.Concat(built.Warnings, x.experiment.unused, built.Missed(summary.End), summary.Warnings), // A run that is reused reads no input.
	}
	x.experiment.makePortable(record)
	return record, writer.StartCommit(record), nil
}

// writeSummary lists the runs that the folder holds, so that it agrees with the other
// tables: a repeat that failed has left the earlier result in place.
func (x *execution) writeSummary(results []Result) error {
	rows := make([]output.Row, len(results))
	for i, result := range results {
		run := result.Run
		rows[i] = output.Row{Run: run.ID, Seed: run.Seed, Values: run.Values, Record: result.Record}
		if result.Record == nil {
			rows[i].Record, _ = x.folder.Done(run.ID, x.program)
		}
	}
	if err := x.folder.WriteSource(x.experiment.source()); err != nil {
		return err
	}
	return x.folder.WriteSummary(x.experiment.Axes, rows)
}

// failures joins the errors of the first few runs that failed, and an interruption once.
func failures(results []Result) error {
	const most = 3
	var errs []error
	var interrupted error
	for _, result := range results {
		if errors.Is(result.Err, context.Canceled) || errors.Is(result.Err, context.DeadlineExceeded) {
			interrupted = result.Err
		} else if result.Err != nil {
			errs = append(errs, fmt.Errorf("run %s: %w", result.Run, result.Err))
		}
	}
	if failed := len(errs); failed > most {
		errs = append(errs[:most], fmt.Errorf("and %d more: %d of the %d runs failed", failed-most, failed, len(results)))
	}
	return errors.Join(append(errs, interrupted)...)
}
