package spec

import (
	"slices"

	"github.com/simctl/simctl/experiments/internal/settings"
	"github.com/simctl/simctl/internal/table"
	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/scheduler"
	"github.com/simctl/simctl/sim"
	"github.com/simctl/simctl/sim/failure/failurefile"
	"github.com/simctl/simctl/topology/signalfile"
	"github.com/simctl/simctl/trace"
	"github.com/simctl/simctl/trace/tracefile"
)

// Files reads the files that settings name. What it returns may be shared among runs.
type Files interface {
	Trace(path string, options tracefile.Options) (*tracefile.Loaded, error)
	Signal(s signalfile.Signal, path string, options table.Options) (*signalfile.File, error)
	Failures(path string, options table.Options) (*failurefile.File, error)
}

// Workloads shares traces among runs.
type Workloads interface {
	// Workload returns what w.Load does, perhaps from an earlier call with the same key.
	Workload(w *Workload, seed int64, capacity units.Resources) (*trace.Trace, []string, error)
}

// Notes are what there is to say of a run that has been built.
type Notes struct {
	Warnings []string          // about its files
	Effects  []settings.Effect // of the settings that matter only with certain tasks or hosts
	outages  []firstOutage
}

// Config returns the run that the settings describe. builtIn has the plug-ins whose workings are known.
func (r *Run) Config(seed int64, files Files, workloads Workloads, builtIn *scheduler.Registry) (sim.Config, *Notes, error) {
	hosts, err := r.Topology.build()
	if err != nil {
		return sim.Config{}, nil, err
	}
	tasks, warnings, err := workloads.Workload(&r.Workload, seed, hosts.Capacity())
	if err != nil {
		return sim.Config{}, nil, err
	}
	if w := &r.Workload; r.lendsClock(tasks) {
		warnings = slices.DeleteFunc(slices.Clone(warnings), func(text string) bool { return text == w.undated("timezone") || text == w.undated("date_order") })
	}
	clock := r.Workload.clock(tasks)
	tasks = r.dated(tasks, clock)
	carbonWarnings, err := r.Topology.readSignals(hosts, files, clock)
	if err != nil {
		return sim.Config{}, nil, err
	}
	effects := &effects{Run: r, hosts: hosts, tasks: tasks, builtIn: builtIn}
	failures := failureBuilder{topology: hosts, given: r.Topology.givenNames(), clock: clock, files: files, effects: effects, scopes: map[string]*domains{}}
	if err := failures.addAll(r.Failures, r.leastLength(tasks)); err != nil {
		return sim.Config{}, nil, err
	}
	if err := r.Output.checkSamples(hosts, tasks, r.leastLength(tasks)); err != nil {
		return sim.Config{}, nil, err
	}
	config := sim.Config{
		Topology:       hosts,
		Trace:          tasks,
		Policy:         r.Scheduler.policy(),
		Failures:       failures.model,
		Seed:           seed,
		MaxFailures:    r.MaxFailures,
		MaxPreemptions: valueOr(r.MaxPreemptions, defaultMaxPreemptions),
		Suspend:        r.Suspend.build(),
		MaxOverrun:     r.Scheduler.MaxOverrun,
		SlowContention: r.Contention == "slow",
		Tenants:        r.Tenants.terms(),
		Until:          valueOr(r.Until, 0),
		Interval:       r.Output.Interval,
		Warmup:         valueOr(r.Output.Warmup, 0),
	}
	if c := r.Checkpoint; c != nil {
		config.Checkpoint = sim.Checkpoint{Interval: c.Interval, Duration: c.Duration, Scaling: valueOr(c.Scaling, 0)}
	}
	if config.Policy.Windows, err = failures.windows(r.Reservations, tasks); err != nil {
		return sim.Config{}, nil, err
	}
	var paceWarnings []string
	if config.Pace, paceWarnings, err = r.Pace.build(hosts, tasks, &r.Workload); err != nil {
		return sim.Config{}, nil, err
	}
	effects.noteAll()
	return config, &Notes{
		Warnings: slices.Concat(warnings, carbonWarnings, paceWarnings, openPartitions(hosts, tasks), effects.unkeptJobs(), effects.withoutSlurm(), failures.warnings, r.Tenants.absentFrom(tasks)),
		Effects:  effects.Effects, outages: failures.firsts,
	}, nil
}
