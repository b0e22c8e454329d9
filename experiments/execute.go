package experiments

import (
	"context"
	"errors"
	"fmt"
	"time"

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
	// Progress, if not nil, is told now and then how many of all runs' tasks have ended.
	Progress func(ended, total int)
}

// A Result is what became of one run.
type Result struct {
	Run    *Run
	Record *output.Record // with the run's figures; nil if Err is not
	Reused bool           // it was done already
	Err    error
}

// Execute simulates the runs that are not yet done in e.Out, and writes the summary.
// A run that fails does not stop the others. There is a result for each of e.Runs, unless
// the folder cannot be used; the error includes those of the runs.
func (e *Experiment) Execute(ctx context.Context, options Options) (_ []Result, err error) {
	program, err := executable()
	if err != nil {
		return nil, fmt.Errorf("identifying this program: %w", err)
	}
	folder, err := output.Open(e.Out, e.Name)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, folder.Close()) }()

	x := execution{Options: options, folder: folder, program: program}
	ids := make([]string, len(e.Runs))
	for i, run := range e.Runs {
		ids[i] = run.ID
		x.total += len(run.config.Trace.Tasks)
	}
	if err := folder.Keep(ids); err != nil {
		return nil, err
	}
	results := make([]Result, len(e.Runs))
	for i, run := range e.Runs {
		results[i] = x.result(ctx, run)
		x.ended += len(run.config.Trace.Tasks)
		if results[i].Err != nil {
			err = errors.Join(err, fmt.Errorf("run %s: %w", run.ID, results[i].Err))
		}
	}
	return results, errors.Join(err, x.writeSummary(results))
}

// An execution is one call of Execute.
type execution struct {
	Options
	folder       *output.Folder
	program      string
	ended, total int // tasks: of the runs that are over, and of all
}

func (x *execution) result(ctx context.Context, run *Run) Result {
	if record, done := x.folder.Done(run.ID, x.program); done && !x.Force && !x.Audit {
		return Result{Run: run, Record: record, Reused: true}
	}
	record, err := x.simulate(ctx, run)
	return Result{Run: run, Record: record, Err: err}
}

func (x *execution) simulate(ctx context.Context, run *Run) (_ *output.Record, err error) {
	defer catch(&err)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	began := time.Now()
	config := run.config
	config.Audit = x.Audit
	writer, err := x.folder.Begin(run.ID, &config, run.tables)
	if err != nil {
		return nil, err
	}
	defer writer.Abort()
	sink := writer.Sink()
	if x.Progress != nil {
		sink.Progress = func(ended int) { x.Progress(x.ended+ended, x.total) }
	}
	summary, err := sim.Run(ctx, config, sink)
	if err != nil {
		return nil, err
	}
	record := &output.Record{
		Seed:        config.Seed,
		Settings:    run.identity.settings,
		Inputs:      run.identity.inputs,
		Executable:  x.program,
		WallSeconds: time.Since(began).Seconds(),
		Summary:     output.Summarize(&config, summary),
		Warnings:    summary.Warnings,
	}
	if err := writer.Commit(record); err != nil {
		return nil, err
	}
	return record, nil
}

// writeSummary lists the runs that the folder holds, so that it agrees with the other
// tables: a repeat that failed has left the earlier result in place.
func (x *execution) writeSummary(results []Result) error {
	var records []*output.Record
	for _, result := range results {
		if result.Record != nil {
			records = append(records, result.Record)
		} else if earlier, done := x.folder.Done(result.Run.ID, x.program); done {
			records = append(records, earlier)
		}
	}
	return x.folder.WriteSummary(records)
}
