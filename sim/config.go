package sim

import (
	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/scheduler"
	"github.com/simctl/simctl/sim/failure"
	"github.com/simctl/simctl/sim/internal/meter"
	"github.com/simctl/simctl/topology"
	"github.com/simctl/simctl/trace"
)

// Config is everything that decides a run. Run only reads it.
type Config struct {
	Topology *topology.Topology
	Trace    *trace.Trace
	Policy   scheduler.Policy
	Failures failure.Model
	Seed     int64

	// MaxFailures ends a task at that many interruptions. Zero: no limit.
	MaxFailures int
	// MaxPreemptions makes a task safe once it has been preempted that often.
	MaxPreemptions int
	Checkpoint     Checkpoint
	// Suspend, if nil, has a preempted task lose the work since its last checkpoint.
	Suspend *Suspend
	// MaxOverrun ends a task once an attempt has run that much longer than expected. Nil: no limit.
	MaxOverrun *units.Time
	// SlowContention has a task advance at the share of its demand that it is supplied. Otherwise
	// it takes its recorded time however overloaded its hosts are.
	SlowContention bool
	Pace           Pace
	// Tenants has terms by name. A weight of zero, or of a tenant that it lacks, is 1.
	Tenants map[string]scheduler.Terms

	// Until ends the run at exactly that time. Zero: when its last task ends.
	Until units.Time
	// Interval is the time between samples. Zero: none are taken.
	Interval units.Time
	// Warmup is left out of the summary's means over time, and tasks that are ready
	// before it out of its waits.
	Warmup units.Time

	// Audit checks each placement against a plain scan, and the run's invariants.
	Audit bool
}

// Checkpoint has every task save its work: it stops working for Duration after each Interval
// of work in an attempt, unless it is done. With an Interval of zero, none does.
type Checkpoint = meter.Checkpoints
