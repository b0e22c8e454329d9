package sim

import (
	"context"
	"fmt"

	"github.com/simctl/simctl/engine"
	"github.com/simctl/simctl/internal/input"
	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/scheduler"
	"github.com/simctl/simctl/sim/internal/meter"
)

// A run is the state of one simulation.
type run struct {
	*Config
	ctx  context.Context
	sink Sink
	err  error // the first thing that went wrong; it ends the run

	now       units.Time
	upcoming  units.Time // the instant of the next step; Never once the run has concluded
	inStep    bool       // stays set if a step panics
	finishes  engine.Engine[handle]
	scheduler *scheduler.Scheduler
	meter     *meter.Meter

	tasks          taskPool
	arrived        int // the cursor in the trace
	count          struct{ waiting, running, ended int }
	hosts          []hostLog
	savings        [][]saving // by host, the oldest first; nil until there is one
	clusters       []taskCounts
	tenants        []tenantLog
	tenantsSettled units.Time // when they last all were
	workflows      workflows

	passDue   bool       // something has happened since the last pass
	passAsked units.Time // when the queue asked for a pass
	preempted []handle   // by the present pass
	stranding bool       // a host has been lost, and waiting tasks may have needed it
	liveness  liveness
	polls     uint

	controllers [phases][]controller
	screeners   []screener
	observers   []observer
	pacer       *pacer  // nil if every pace is 1
	sleep       *sleep  // nil unless a host can
	supply      *supply // nil unless Topology.HasGrid

	gpus      gpuLog
	lookahead lookahead
	sampler   sampler
	tally     tally
	summary   Summary
	// scratch holds records while the sink has them, so that none is allocated.
	scratch struct {
		task    TaskRecord
		attempt AttemptRecord
		outage  OutageRecord
	}
}

// newRun returns a run that must be played or closed.
func newRun(ctx context.Context, cfg *Config, sink Sink) (*run, error) {
	if err := cfg.Check(); err != nil {
		return nil, err
	}
	hosts := len(cfg.Topology.Hosts)
	r := &run{
		Config: cfg, ctx: ctx, sink: sink, passAsked: units.Never,
		liveness:  liveness{lastOutage: units.Never},
		meter:     meter.New(cfg.Topology, cfg.Trace, cfg.Checkpoint, cfg.SlowContention),
		tasks:     newTaskPool(cfg),
		hosts:     make([]hostLog, hosts),
		clusters:  make([]taskCounts, len(cfg.Topology.Clusters)),
		tenants:   newTenantLogs(cfg),
		workflows: newWorkflows(cfg.Trace),
		sampler:   newSampler(cfg, sink),
	}
	driver := scheduler.Driver{Start: r.start, Preempt: r.preempt, Expire: r.expire, Cancel: r.cancel, Remaining: r.remaining}
	r.addPacer(&driver)
	r.addSleep(&driver)
	var err error
	if r.scheduler, err = cfg.newScheduler(r.tasks.tenants, driver); err != nil {
		return nil, err
	}
	r.addControllers()
	r.addGPULog()
	r.addSupply()
	return r, nil
}

func (cfg *Config) newScheduler(tenants []scheduler.Tenant, driver scheduler.Driver) (*scheduler.Scheduler, error) {
	smallest := units.Resources{Cores: units.MaxCores, Memory: units.MaxMemory, GPUs: units.MaxGPUs}
	var all units.Resources // Queues add up the requests of the tasks that wait.
	ungrouped := true
	for i := range cfg.Trace.Tasks {
		t := &cfg.Trace.Tasks[i]
		ungrouped = ungrouped && t.AffinityGroup == ""
		smallest, all = smallest.Min(t.Request), all.Plus(t.Request.Times(int(t.Replicas)))
		if max(int64(all.Cores), int64(all.Memory), int64(all.GPUs)) > units.MaxRequests {
			return nil, input.Place{Field: "workload"}.Errorf("the tasks' requests add up past the limit of %.0e MiB, "+
				"or thousandths of a core or GPU; check their units", units.MaxRequests)
		}
	}
	return scheduler.New(scheduler.Setup{
		Policy: cfg.Policy, Topology: cfg.Topology, Tenants: tenants,
		Driver: driver, Seed: cfg.Seed, Smallest: smallest, Ungrouped: ungrouped, Audit: cfg.Audit,
		Origin: cfg.Trace.Origin, Peak: cfg.peaks(),
		Requests: func(yield func(units.Resources, *scheduler.Selector) bool) {
			for i := range cfg.Trace.Tasks {
				if t := &cfg.Trace.Tasks[i]; !yield(t.Request, t.Selector) {
					return
				}
			}
		},
	})
}

// step simulates the next instant, and reports whether there is another.
func (r *run) step() bool {
	if r.upcoming == units.Never || r.err != nil {
		return false
	}
	r.inStep = true
	if r.upcoming > r.now {
		r.advance(r.upcoming)
	}
	next := units.Never
	if r.err == nil && r.instant() {
		for _, o := range r.observers {
			o.afterInstant()
		}
		next = r.nextInstant()
	}
	r.fail(r.scheduler.Err())
	r.inStep = false
	if next == units.Never {
		r.conclude()
	}
	r.upcoming = next
	return next != units.Never && r.err == nil
}

// instant does all that happens now, and reports whether the run may go on.
func (r *run) instant() bool {
	for r.err == nil {
		r.finishAttempts()
		if r.over() {
			return false
		}
		r.control(early)
		r.admitArrivals()
		r.pass()
		if r.finishes.Next() <= r.now {
			continue // A task of zero length has started.
		}
		r.control(late)
		if r.nextPass() > r.now {
			r.control(closing)
			return !r.over()
		}
	}
	return false
}

func (r *run) over() bool {
	if r.Until > 0 {
		return r.now == r.Until
	}
	return r.count.ended == len(r.Trace.Tasks)
}

// nextInstant returns when something may happen next, or Never if the run ends now.
func (r *run) nextInstant() units.Time {
	next := min(r.finishes.Next(), r.nextPass(), r.nextControl())
	if r.arrived < len(r.Trace.Tasks) {
		next = min(next, r.Trace.Tasks[r.arrived].Submit)
	}
	switch {
	case r.Until > 0:
		return min(next, r.Until)
	case !r.goesOn():
		return units.Never
	}
	return next
}

// advance closes the present instant, and moves the clock to the next.
func (r *run) advance(next units.Time) {
	if next > units.MaxTime {
		r.fail(input.Place{}.Errorf("the run goes past the limit of 1000 years of simulated time; " +
			"check the units of the trace's times, or set until"))
		return
	}
	r.supply.keepUp()
	r.sampleBefore(next)
	r.tallyUntil(next)
	r.now = next
	r.finishes.Advance(next)
	r.poll()
}

// poll now and then reports progress, and looks whether the run is still wanted.
func (r *run) poll() {
	r.polls++
	if r.polls%1024 != 0 {
		return
	}
	r.fail(r.ctx.Err())
	if r.sink.Progress != nil {
		r.sink.Progress(r.count.ended)
	}
}

// conclude ends the run now, unless it has ended or broken off.
func (r *run) conclude() {
	if r.upcoming == units.Never || r.err != nil || r.inStep {
		return
	}
	r.upcoming = units.Never
	if r.sampler.last < r.now && r.sampler.next != units.Never {
		r.sample(r.now)
	}
	r.tallyUntil(r.now)
	r.abandonTasks()
	r.summarize(r.closeHosts(), r.closeTenants())
	r.checkSignalRanges()
	r.fail(r.scheduler.Err())
	if r.sink.Progress != nil {
		r.sink.Progress(r.count.ended)
	}
}

func (r *run) fail(err error) {
	if r.err == nil {
		r.err = err
	}
}

func (r *run) warn(format string, args ...any) {
	r.summary.Warnings = append(r.summary.Warnings, fmt.Sprintf(format, args...))
}

// emit gives a record to one of the sink's functions, if it has that one.
func emit[R any](r *run, to func(*R) error, record *R) {
	if to != nil && r.err == nil {
		r.err = to(record)
	}
}
