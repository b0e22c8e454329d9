package scheduler

import (
	"cmp"
	"iter"

	"github.com/simctl/simctl/scheduler/internal/tasktree"
)

// A Task is what a scheduler knows of a task that is ready. Plug-ins only read it, but for Note.
type Task struct {
	ID       string
	Row      int // its position in the trace; unique
	Tenant   *Tenant
	Priority int64 // larger is more important

	Replicas int
	Request  Resources // of each replica
	Estimate Time
	// DistinctHosts has each of several replicas take a host of its own.
	DistinctHosts bool

	Job           *Job      // nil if the trace says no more of it
	Selector      *Selector // nil: any host
	AffinityGroup string    // empty: the task is a group of its own
	Speed         MHz       // the least that it needs of a core

	IsolatedHosts int  // the hosts that it wants to itself; zero: it does not say
	Preemptible   bool // false, too, once it has been preempted as often as allowed

	Submit  Time
	Ready   Time
	Waited  Time // in its earlier stays in the queue
	Queued  Time // when it last entered the queue
	Attempt int  // the one that is running, or else the next; from 1
	Start   Time // of the attempt that is running
	// Expected is how long that attempt lasts by the estimate, less saved work and with checkpoints.
	// While the task runs, that is at the speed of its hosts; while it waits, at a speed of 1. See Plan.Expected.
	Expected Time

	// Kept has the task's cells in the trace's columns that workload.keep names, in that order.
	Kept []string

	// Note is the queue's own, to keep what it likes with the task. It is nil at first.
	Note any

	placed  []replica  // where it is as the plan stands; empty while it waits
	one     [1]replica // holds placed, if that is enough
	running bool       // as last committed
	noted   bool       // scratch for Plan.Commit
	vacated int        // where Plan.vacated has the places that it last left
	shape   *Shape     // nil until it is asked for
	shapes  map[shapeKey]*Shape
	pacer   *pacer // nil if every pace is 1
	groups  []*Group
	end     *tasktree.Node[*Task] // in the plan's profile, if it has one and the task runs
}

// replica is one piece of a task on a host.
type replica struct {
	host   *HostView
	device int // its claim among the host's devices, if it has GPUs
}

// Reset clears t for another task, and keeps the memory that it has grown.
func (t *Task) Reset() {
	placed := t.placed[:0]
	if placed == nil {
		placed = t.one[:0]
	}
	*t = Task{}
	t.placed = placed
}

// Total returns the request of all replicas together.
func (t *Task) Total() Resources { return t.Request.Times(t.Replicas) }

// Placed reports whether the task is on hosts, as the plan stands.
func (t *Task) Placed() bool { return len(t.placed) > 0 }

// Running reports whether the task was on hosts at the last commit.
func (t *Task) Running() bool { return t.running }

// Hosts yields the host of each replica that is placed, in the replicas' order.
func (t *Task) Hosts() iter.Seq[*HostView] {
	return func(yield func(*HostView) bool) {
		for _, r := range t.placed {
			if !yield(r.host) {
				return
			}
		}
	}
}

// ByArrival orders tasks by ready time, then by row. No two tasks compare equal.
func ByArrival(a, b *Task) int {
	if a.Ready != b.Ready {
		return cmp.Compare(a.Ready, b.Ready)
	}
	return cmp.Compare(a.Row, b.Row)
}
