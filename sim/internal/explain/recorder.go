// Package explain follows one task through a run, and tells its story. A [Recorder] observes the run and changes
// nothing in it. It finds what holds the task by asking, after each pass, what it would have taken to start it.
//
// A new reason to wait needs no edit here: a queue or a controller gives a scheduler.Hold with a Cause and words of its own.
package explain

import (
	"fmt"
	"slices"

	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/scheduler"
	"github.com/simctl/simctl/trace"
)

// An Inspector is what Scheduler.Inspect returns, which has each method's contract.
type Inspector interface {
	Queue() scheduler.Queue
	Plan(now units.Time) *scheduler.Plan
	Limit(held *scheduler.Task) scheduler.Hold
	Scattered(*scheduler.Task) scheduler.Hold
	PowerCap(*scheduler.Task) scheduler.Hold
	Preemptor(victim *scheduler.Task) *scheduler.Task

	OnChoice(func(*scheduler.Request, *scheduler.HostView))
	Next(*scheduler.Task) *scheduler.Request
	Checks(*scheduler.Request) (names []string, passes []scheduler.HostSet)
	Ranking(*scheduler.Request) []*scheduler.HostView
	Weigh(n int, r *scheduler.Request, ranking []*scheduler.HostView) (raw, scaled []float64)
}

// A Recorder writes down what happens to one task.
type Recorder struct {
	Story Story

	trace     *trace.Trace
	source    *trace.Task
	policy    *scheduler.Policy
	inspector Inspector
	explainer scheduler.Explainer // nil if the queue is none

	task       *scheduler.Task // during a pass: the task, if it is in the queue or runs
	hadRoom    bool            // as the pass began
	choices    []Choice        // made for the task in this pass, perhaps tentatively
	claims     bool            // it has the hosts of those choices, and has yet to start
	overtakers []overtaker

	holding bool  // the story's last hold is still open
	verdict *Hold // of the last pass, if the task has been in the queue since
	// roomSince is when room appeared that no pass has seen yet, or Never. If the next
	// pass starts the task, all it waited for from then on was that pass.
	roomSince units.Time
	parent    *trace.Task // the one that ended last, or the first that did not complete
	doomed    bool        // a parent did not complete
	lost      units.Time  // in the attempts so far
}

// NewRecorder follows one of a trace's tasks through a run that has yet to begin.
func NewRecorder(tr *trace.Trace, task *trace.Task, policy *scheduler.Policy, inspector Inspector) *Recorder {
	r := &Recorder{trace: tr, source: task, policy: policy, inspector: inspector, roomSince: units.Never}
	r.explainer, _ = inspector.Queue().(scheduler.Explainer)
	inspector.OnChoice(r.chose)
	r.Story = Story{
		Origin: tr.Origin, Task: task.ID, Tenant: tr.Tenants[task.Tenant], Replicas: int(task.Replicas), Submit: task.Submit,
		Cores: task.Request.Cores.Float(), Memory: int64(task.Request.Memory), GPUs: task.Request.GPUs.Float(),
		Holds: []Hold{}, Attempts: []Attempt{},
	}
	if task.Selector != nil {
		r.Story.Selector = task.Selector.String()
	}
	return r
}

// BeforePass is given the task if it is in the queue or runs, and otherwise nil.
func (r *Recorder) BeforePass(now units.Time, t *scheduler.Task) {
	if t == nil {
		r.overtakers = nil
	}
	r.hadRoom = t != nil && !t.Running() && r.prospect(now, t).Cause == NextPass
	if r.task = t; !r.claims || t == nil || !t.Running() {
		r.choices, r.claims = nil, false
	}
}

// AfterPass is given the task as BeforePass is.
func (r *Recorder) AfterPass(now units.Time, t *scheduler.Task) {
	r.task, r.hadRoom, r.verdict, r.roomSince = nil, false, nil, units.Never
	if t != nil && !t.Placed() {
		r.verdict = new(r.judge(r.inspector.Plan(now), t))
	}
}

// Queued notes that the task is in the queue from now until the next instant.
func (r *Recorder) Queued(now units.Time, t *scheduler.Task, passDue bool) {
	if r.verdict == nil {
		r.hold(now, t, holdOf(r.prospect(now, t)))
		return
	}
	r.hold(now, t, *r.verdict)
	if passDue && r.prospect(now, t).Cause == NextPass {
		r.roomSince = min(r.roomSince, now)
	} else {
		r.roomSince = units.Never
	}
}

// Withheld notes that the task is kept from the queue, from now until the next instant.
func (r *Recorder) Withheld(now units.Time, t *scheduler.Task, why scheduler.Hold) {
	r.verdict, r.roomSince = nil, units.Never
	r.hold(now, t, holdOf(why))
}

// Claims notes that the task has its hosts and cannot start yet, from now until the next instant.
func (r *Recorder) Claims(now units.Time, t *scheduler.Task, why scheduler.Hold) {
	r.claims = true
	r.Withheld(now, t, why)
}

// hold begins a hold now, unless it is the one that is open.
func (r *Recorder) hold(now units.Time, t *scheduler.Task, h Hold) {
	if h.Cause == NoRoom && h.Reason == "" {
		h.StrandedGPUs = strandedFor(r.inspector.Plan(now), t).Float()
	}
	if r.holding && sameCause(r.Story.Holds[len(r.Story.Holds)-1], h) {
		return
	}
	r.release(now)
	h.Start = now
	r.describe(t, &h)
	r.Story.Holds, r.holding = append(r.Story.Holds, h), true
}

func sameCause(a, b Hold) bool {
	sameTask := a.By == b.By || a.By != nil && b.By != nil && *a.By == *b.By
	return a.Cause == b.Cause && a.Reason == b.Reason && a.Overtaken == b.Overtaken && sameTask && (a.StrandedGPUs > 0) == (b.StrandedGPUs > 0)
}

// release ends the open hold, if there is one.
func (r *Recorder) release(at units.Time) {
	if !r.holding {
		return
	}
	r.holding = false
	if last := len(r.Story.Holds) - 1; r.Story.Holds[last].Start == at {
		r.Story.Holds = r.Story.Holds[:last]
	} else {
		r.Story.Holds[last].End = at
	}
}

// Started is told of every task that starts.
func (r *Recorder) Started(now units.Time, t *scheduler.Task) {
	if t.Row != int(r.source.Row) {
		if r.hadRoom && (r.byShare(t, r.task) || scheduler.ByArrival(r.task, t) < 0) {
			r.overtakenBy(t)
		}
		return
	}
	r.release(min(r.roomSince, now))
	if r.roomSince < now {
		r.Story.Holds = append(r.Story.Holds, Hold{Start: r.roomSince, End: now, Cause: NextPass})
	}
	r.Story.Attempts = append(r.Story.Attempts, Attempt{Attempt: t.Attempt, Start: now, Choices: r.finalChoices(r.inspector.Plan(now), t)})
	r.verdict, r.roomSince, r.choices, r.overtakers, r.hadRoom, r.claims = nil, units.Never, nil, nil, false, false
}

func (r *Recorder) lastAttempt() *Attempt { return &r.Story.Attempts[len(r.Story.Attempts)-1] }

// Stopped is told of each host of an attempt of the task that ends, with the work lost in all its attempts.
func (r *Recorder) Stopped(now units.Time, stay Stay, outcome string, lost units.Time) {
	a := r.lastAttempt()
	a.End, a.Outcome, a.Hosts = now, outcome, append(a.Hosts, stay)
	a.Lost, r.lost = a.Lost+lost-r.lost, lost
}

// Delayed is told what comes before the work of the task's attempt that has just started.
func (r *Recorder) Delayed(handover, resume units.Time) {
	r.lastAttempt().Handover, r.lastAttempt().Resume = handover, resume
}

// Preempted is called while a pass preempts the task.
func (r *Recorder) Preempted(suspended bool) {
	r.lastAttempt().Suspended = suspended
	if by := r.inspector.Preemptor(r.task); by != nil {
		r.overtakenBy(by)
		r.lastAttempt().PreemptedBy = otherOf(by)
	}
}

// Expired is called as the task gives up waiting.
func (r *Recorder) Expired(now units.Time, t *scheduler.Task) {
	if r.prospect(now, t).Cause == NoRoom {
		r.Story.Expiry = r.shortage(r.inspector.Plan(now), t)
	}
}

// HostFailed is told of every outage, some time after it began.
func (r *Recorder) HostFailed(at units.Time, host string) {
	for i := range r.Story.Attempts {
		a := &r.Story.Attempts[i]
		if a.Outcome == "failed" && a.End == at && slices.ContainsFunc(a.Hosts, func(s Stay) bool { return s.Host == host }) {
			a.FailedHosts = append(a.FailedHosts, host)
		}
	}
}

// An Ending is how a task ended, as its record has it.
type Ending struct {
	State, Reason       string
	Ready, Finish, Wait units.Time
}

// Ended is told of every task that ends.
func (r *Recorder) Ended(t *trace.Task, end Ending) {
	if t == r.source {
		r.conclude(end)
	} else if !r.doomed && slices.ContainsFunc(r.source.Parents, func(i int32) bool { return &r.trace.Tasks[i] == t }) {
		r.parent, r.doomed = t, end.State != "completed"
	}
}

func (r *Recorder) conclude(end Ending) {
	r.release(end.Finish)
	s := &r.Story
	s.State, s.Reason, s.Finish, s.Wait = end.State, end.Reason, end.Finish, end.Wait
	if end.Ready != units.Never {
		s.Ready = &end.Ready
	}
	var parent *Other
	if r.parent != nil && (r.doomed || s.Ready != nil) {
		parent = &Other{Task: r.parent.ID, Tenant: r.trace.Tenants[r.parent.Tenant]}
	}
	if end.State == "skipped" {
		s.Reason = fmt.Sprintf("its parent %s did not complete", parent.Task)
	}
	if ready := min(end.Ready, end.Finish); ready > s.Submit {
		s.Holds = slices.Insert(s.Holds, 0, Hold{Start: s.Submit, End: ready, Cause: Parents, By: parent})
	}
}
