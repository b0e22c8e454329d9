package sim

import (
	"cmp"
	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/scheduler"
	"github.com/simctl/simctl/trace"
)

// A Sink receives a run's records as they become final, in a deterministic order.
// A nil function is not called, and what only it needs is not computed. A record
// is valid during the call alone. An error ends the run.
//
// In records, a host or cluster is an index into the topology's lists, and a time
// that does not apply is units.Never.
type Sink struct {
	Task          func(*TaskRecord) error
	Attempt       func(*AttemptRecord) error
	Host          func(*HostRecord) error
	Outage        func(*OutageRecord) error
	ClusterSample func(*Sample) error
	HostSample    func(*Sample) error
	Tenant        func(*TenantRecord) error
	TenantSample  func(*TenantSample) error

	// Progress is told now and then how many tasks have ended.
	Progress func(ended int)
}

// State is how a task ended.
type State uint8

// Every task ends in exactly one of these states.
const (
	Completed  State = iota // it did all its work
	Rejected                // it could never be placed
	Failed                  // host failures interrupted it too often
	Expired                 // it waited too long
	Skipped                 // a parent did not complete
	Unfinished              // the run ended first

	// These are counted beside the States of a Summary or a TenantRecord.
	TimedOut  // it ran past its time limit
	Cancelled // it was preempted, and its queue did not take it back

	numStates = int(TimedOut)
)

// OtherStates counts the tasks whose states the array States has no place for.
type OtherStates struct{ TimedOut, Cancelled int }

func countState(states *[numStates]int, other *OtherStates, s State) {
	switch s {
	case TimedOut:
		other.TimedOut++
	case Cancelled:
		other.Cancelled++
	default:
		states[s]++
	}
}

func (s State) String() string {
	return [...]string{"completed", "rejected", "failed", "expired", "skipped", "unfinished", "timed_out", "cancelled"}[s]
}

// Outcome is how an attempt ended.
type Outcome uint8

// The ways in which an attempt ends.
const (
	AttemptCompleted Outcome = iota
	AttemptFailed
	AttemptPreempted
	AttemptPaused
	AttemptUnfinished
	AttemptTimedOut
)

func (o Outcome) String() string {
	return [...]string{"completed", "failed", "preempted", "paused", "unfinished", "timed_out"}[o]
}

// NoHost stands for the host of a task that never ran.
const NoHost = -1

// A TaskRecord is the whole life of one task.
type TaskRecord struct {
	Task   *trace.Task
	Reason string // why it did not complete; empty if it did
	State  State

	Ready  units.Time // Never if it was never ready
	Start  units.Time // of the first attempt
	Finish units.Time // when it reached its state
	Wait   units.Time // all time in the queue
	Run    units.Time // all attempts
	Lost   units.Time // work that was undone by failures and preemptions
	// Worked is how long the work of a completed task took at the paces that it had, without what was lost, checkpoints and contention.
	Worked units.Time

	Attempts, Failures, Preemptions int32
	Host                            int32 // of the last attempt's first replica, or NoHost

	Joules, CarbonGrams float64
}

// Slowdown returns the bounded slowdown. It applies to completed tasks.
func (r *TaskRecord) Slowdown() float64 {
	return max(1, float64(r.Finish-r.Ready)/float64(max(cmp.Or(r.Worked, r.Task.Duration), 10*units.Second)))
}

func (r *TaskRecord) missedDeadline() bool {
	switch r.State {
	case Completed:
		return r.Finish > r.Task.Deadline
	case Unfinished: // It might yet have met one that lies after the run.
		return r.Finish >= r.Task.Deadline
	default:
		return true
	}
}

// An AttemptRecord is one stay of a task on one host.
type AttemptRecord struct {
	Task       *trace.Task
	Start, End units.Time
	Attempt    int32 // from 1
	Host       int32
	Replicas   int32 // on this host
	Outcome    Outcome
	Devices    string     // the numbers of the host's GPUs that it has, such as "0,3"
	Lost       units.Time // the task's work that its end undid
}

// A HostRecord is one host's totals over the run.
type HostRecord struct {
	Host               int32
	Attempts, Failures int
	Downtime           units.Time
	Wakes              int
	Asleep             units.Time
	// Means over time, as shares of the host's capacity; zero in a run of no length.
	CPUAllocation, CPUUtilization float64
	GPUAllocation                 float64 // likewise; zero with no GPUs
	StolenCoreHours               float64
	Joules, CarbonGrams           float64 // carbon applies if the host's cluster has an intensity
}

// An OutageRecord is a stretch during which a host was down, cut off at the run's end.
type OutageRecord struct {
	Host       int32
	Start, End units.Time
}

// A Sample describes one cluster or host at the end of an interval.
type Sample struct {
	Time units.Time
	Of   int32 // the cluster or host

	// At that moment. A cluster counts the tasks whose first replica it has; a host
	// those of which it has any.
	TasksRunning, TasksCompleted int
	TasksWaiting                 int // in the one queue that all clusters share; not for hosts
	HostsUp, HostsActive         int
	HostsAsleep                  int // they count as up
	Allocated                    units.Resources
	StrandedGPUs                 units.MilliGPUs // free, and of no use to the tasks that wait for GPUs
	CarbonIntensity              float64         // g/kWh; applies if the cluster has one

	// Over the interval.
	CPUUtilization      float64
	Power               units.Watts
	Joules, CarbonGrams float64 // a cluster's carbon is its grid's

	// Of a cluster's grid; not for hosts.
	GridPower         units.Watts
	GridJoules, Cost  float64 // over the interval; cost applies if the cluster has a price
	Price, BatteryKWh float64 // at that moment; they apply if it has one
}

// A TenantRecord is the totals of one tenant that has tasks.
type TenantRecord struct {
	Tenant int32 // an index into the trace's Tenants
	Tasks  int
	States [numStates]int // indexed by State
	OtherStates
	Wait Waits // as in the Summary

	CoreHours, GPUHours float64 // allocated, in all attempts
	Preemptions         int
	// DominantShare is the mean, over the Summary's Metered, of TenantSample's.
	DominantShare scheduler.Figure
}

// A TenantSample describes one tenant that has tasks, at the end of an interval.
type TenantSample struct {
	Time   units.Time
	Tenant int32

	TasksRunning, TasksWaiting, TasksCompleted int
	Allocated                                  units.Resources
	// DominantShare is its largest share of the cores, memory or GPUs that are up.
	DominantShare float64
	scheduler.Standing
}

// Summary is a run's totals.
type Summary struct {
	Tasks  int
	States [numStates]int // indexed by State
	OtherStates

	End      units.Time // of the run
	Makespan units.Time // when the last task ended

	// Over completed tasks.
	Wait, RecordedWait Waits
	SlowdownMean       float64 // applies if Wait does

	// Means over the last Metered of the run; they apply if that is positive. The
	// first four are shares of all capacity, and zero where there is none.
	Metered                                                        units.Time
	CPUAllocation, MemoryAllocation, GPUAllocation, CPUUtilization float64
	HostsActiveMean                                                float64

	GPUAllocationMax     float64 // as a share of all GPUs
	HostsActiveMax       int
	BlockedFreeCoreHours float64 // unallocated on hosts that were up, while any task waited
	StrandedGPUHours     float64 // the integral of Sample.StrandedGPUs

	EnergyKWh, IdleHostEnergyKWh float64
	Wakes                        int
	AsleepHostHours              float64
	CarbonKg                     float64 // applies if Topology.HasCarbon

	GridKWh    float64
	PeakPower  units.Watts // of all grids together; applies if Topology.HasGrid
	Cost       float64     // of the grids' energy; applies if Topology.HasPrice
	BatteryKWh float64     // the charge that is left; applies if Topology.HasBattery

	HostFailures, TaskFailures, Preemptions int
	LostCoreHours, LostGPUHours             float64
	// Deadlines counts the tasks that have one, and DeadlinesMissed those of them
	// that had not completed by then.
	Deadlines, DeadlinesMissed int

	// Warnings are whole sentences for the user.
	Warnings []string
}

// Waits describes a set of waiting times, in seconds. It applies if Count is positive.
type Waits struct {
	Count                    int
	Mean, P50, P95, P99, Max float64
}
