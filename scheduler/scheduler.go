package scheduler

import (
	"errors"
	"iter"
	"time"

	"github.com/simctl/simctl/internal/random"
	"github.com/simctl/simctl/topology"
)

// Setup is what a Scheduler is made from.
type Setup struct {
	Policy   Policy
	Topology *topology.Topology
	Tenants  []Tenant // those that tasks point to
	Driver   Driver
	Seed     int64
	// Smallest is no more, in any resource, than any replica will ask for.
	Smallest Resources
	// Requests is for an Outset. Nil yields none.
	Requests iter.Seq2[Resources, *Selector]
	// Ungrouped says that no task will have an AffinityGroup.
	Ungrouped bool
	// Origin is the date of time zero. Peak, unless nil, returns the most that a replica's fragments demand. Power caps need both.
	Origin time.Time
	Peak   func(*Task) (cpu, gpu MHz)
	// Audit checks each placement against a plain scan, and what each pass leaves waiting; see Scheduler.Audit.
	Audit bool

	judging bool // the placer only tells whether tasks could ever start
}

// A Driver carries out the decisions of a pass.
type Driver struct {
	Start   func(*Task) // the task is on its hosts
	Preempt func(*Task) // the task has left its hosts, and waits again unless it starts next
	Expire  func(*Task) // the task has waited too long, and has left the queue
	Cancel  func(*Task) // the task has been preempted, and has left the queue
	// Remaining answers Plan.Remaining.
	Remaining func(*Task) Time
	// Observer, unless nil, hears of hosts as a plug-in does.
	Observer Observer
	// Expected answers Plan.Expected for a task that is placed. Nil: all hosts work at a speed of 1.
	Expected func(*Task) Time
	// Bounds answers Task.ExpectedRange, or given a host, for the whole task there. Pace answers Request.Pace. Both go with Expected.
	Bounds func(*Task, *topology.Spec) (shortest, longest Time)
	Pace   func(*Task, *topology.Spec) float64
}

// A Scheduler runs a Policy for one simulation. Package sim drives it; a plug-in has no use for it.
type Scheduler struct {
	plugins   instances
	placer    *placer
	admission admission
	queue     Queue
	plan      Plan
	shapes    map[shapeKey]*Shape
	audit     *queueAudit
	pacer     *pacer // nil if every pace is 1
}

// New returns a scheduler with every host up and empty, which must be closed. Its error is that of a queue
// discipline which cannot follow the policy's rules, or of a plug-in that has failed already.
func New(setup Setup) (*Scheduler, error) {
	s := &Scheduler{shapes: map[shapeKey]*Shape{}}
	built, err := s.plugins.build(setup.Policy.Queue, setup.Policy.Rules)
	if err != nil {
		return nil, err
	}
	queue := built.(Queue)
	s.queue, s.placer = queue, newPlacer(&setup, &s.plugins)
	s.placer.remembers = true
	if setup.Driver.Bounds != nil {
		s.pacer = &pacer{bounds: setup.Driver.Bounds}
	}
	s.placer.watch(queue)
	s.placer.watch(setup.Driver.Observer)
	if setup.Audit {
		s.audit = auditQueue(queue, setup.Policy.Rules, &setup.Driver)
	}

	stream := random.Seed(setup.Seed).Name("queue").Stream()
	s.plan = Plan{placer: s.placer, driver: setup.Driver, tenants: setup.Tenants, maxWait: Never, stream: stream}
	s.plan.tracker, _ = queue.(Tracker)
	if setup.Policy.MaxWait != nil {
		s.plan.maxWait = *setup.Policy.MaxWait
	}

	setup.Policy.Windows, setup.judging = nil, true // Windows all come to an end.
	empty := newPlacer(&setup, &s.plugins)
	if empty.capper != nil {
		empty.rest()
	}
	s.admission = admission{
		empty:    empty,
		plan:     Plan{placer: empty, tenants: setup.Tenants, maxWait: Never, stream: stream},
		verdicts: map[shapeKey]string{},
		widest:   map[shapeKey]int{},
		extents:  map[shapeKey]extent{},
	}
	if setup.Policy.Placement.Locality == LocalityRequire {
		s.placer.gatherer.allowed = s.admission.extent
	}
	s.admission.queue, _ = queue.(Admitter)
	if err := s.Err(); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// Err returns the error of a plug-in that has failed, or nil.
func (s *Scheduler) Err() error { return s.plugins.err() }

// Close closes the plug-ins. A second call does nothing.
func (s *Scheduler) Close() error { return s.plugins.close() }

// SelfContained reports whether no plug-in has anything to close, so that a run can be repeated unnoticed.
func (s internalScheduler) SelfContained() bool { return len(s.plugins.closers) == 0 }

// Host returns a host by its position in the topology.
func (s *Scheduler) Host(index int) *HostView { return &s.placer.hosts[index] }

// Refusal returns why a task that is not running can never start, or "" if it can.
func (s *Scheduler) Refusal(now Time, t *Task) string { return s.admission.refusal(now, t) }

// Enqueue has a task wait.
func (s *Scheduler) Enqueue(t *Task) {
	t.shapes, t.pacer = s.shapes, s.pacer
	s.plan.largest = s.plan.largest.Max(t.Request)
	s.audit.add(t)
	s.queue.Add(t)
}

// Dequeue withdraws a waiting task.
func (s *Scheduler) Dequeue(t *Task) {
	s.audit.remove(t)
	s.queue.Remove(t)
}

// Pass lets the queue start tasks, and returns when it next wants to, or Never.
func (s *Scheduler) Pass(now Time) (wake Time) {
	s.plan.now = now
	s.placer.capper.settle()
	wake = s.queue.Pass(&s.plan)
	for _, t := range s.plan.Commit() {
		s.queue.Add(t)
	}
	s.audit.check(&s.plan)
	return wake
}

// Report fills in what the queue says of each tenant, if it says anything.
func (s *Scheduler) Report(now Time, standings []Standing) {
	if reporter, ok := s.queue.(Reporter); ok {
		s.plan.now = now
		reporter.Report(&s.plan, standings)
	}
}

// Capacity returns the resources of the hosts that are up.
func (s *Scheduler) Capacity() Resources { return s.placer.capacity }

// Release ends a running task's attempt, and frees its hosts.
func (s *Scheduler) Release(now Time, t *Task) {
	left := t.placed
	s.placer.release(t)
	retire(t.Request.GPUs, left)
	s.plan.now = now
	s.plan.stop(t, left)
}

// Fail takes down a host whose tasks have been released.
func (s *Scheduler) Fail(now Time, host int) {
	s.placer.setState(s.Host(host), topology.Down)
	s.placer.notify(now, s.Host(host), Change{Kind: Failed})
}

// Lose says that a host which is down will never restart, so Refusal counts on it no more.
func (s *Scheduler) Lose(host int) {
	s.admission.lose(host)
	if c := s.placer.capper; c != nil {
		c.Lose(host)
		s.admission.empty.capper.Lose(host)
	}
}

// Restart brings a host back, empty.
func (s *Scheduler) Restart(now Time, host int) {
	s.placer.setState(s.Host(host), topology.Up)
	s.placer.notify(now, s.Host(host), Change{Kind: Restarted})
}
