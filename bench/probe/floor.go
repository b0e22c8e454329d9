package main

import (
	"context"
	"errors"
	"path/filepath"
	"runtime"
	"time"

	"github.com/simctl/simctl/experiments"
	"github.com/simctl/simctl/output"
	"github.com/simctl/simctl/sim"
)

// A floor is what a run would take, in seconds, if simulating were free.
type floor struct{ Decode, Encode float64 }

// measureFloor times the loading of an experiment of one run, and then the writing of its records from memory.
func measureFloor(ctx context.Context, path, scratch string) (_ floor, err error) {
	began := time.Now()
	experiment, err := experiments.Load(ctx, path, experiments.DefaultRegistry())
	if err != nil {
		return floor{}, err
	}
	config, err := experiment.Runs[0].Config()
	if err != nil {
		return floor{}, err
	}
	decode := time.Since(began)

	experiment.Out = filepath.Join(scratch, "whole")
	results, err := experiment.Execute(ctx, experiments.Options{})
	if err != nil {
		return floor{}, err
	}
	var tables []string
	for _, table := range results[0].Record.Tables {
		tables = append(tables, table.Name)
	}
	folder, err := output.Open(filepath.Join(scratch, "replayed"), experiment.Name)
	if err != nil {
		return floor{}, err
	}
	defer func() { err = errors.Join(err, folder.Close()) }()
	writer, err := folder.Begin(experiment.Runs[0].ID, &config, tables)
	if err != nil {
		return floor{}, err
	}
	defer writer.Abort()
	var writes tape
	if _, err := sim.Run(ctx, config, writes.before(writer.Sink())); err != nil {
		return floor{}, err
	}

	runtime.GC()
	began = time.Now()
	for _, write := range writes {
		if err := write(); err != nil {
			return floor{}, err
		}
	}
	err = writer.Commit(&output.Record{})
	return floor{decode.Seconds(), time.Since(began).Seconds()}, err
}

// A tape holds calls to a sink, to be made later in the same order.
type tape []func() error

// before returns a sink that puts on the tape whatever s would take.
func (t *tape) before(s sim.Sink) sim.Sink {
	return sim.Sink{
		Task: hold(t, s.Task), Attempt: hold(t, s.Attempt), Host: hold(t, s.Host), Outage: hold(t, s.Outage),
		ClusterSample: hold(t, s.ClusterSample), HostSample: hold(t, s.HostSample),
		Tenant: hold(t, s.Tenant), TenantSample: hold(t, s.TenantSample),
	}
}

func hold[R any](t *tape, write func(*R) error) func(*R) error {
	if write == nil {
		return nil
	}
	return func(record *R) error {
		kept := *record
		*t = append(*t, func() error { return write(&kept) })
		return nil
	}
}
