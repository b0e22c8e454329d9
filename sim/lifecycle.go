package sim

import (
	"fmt"

	"github.com/simctl/simctl/trace"
)

// ready offers a task to the scheduler for the first time.
func (r *run) ready(source *trace.Task) { r.enqueue(r.tasks.get(r.now, source)) }

// enqueue has a task wait, unless it can never start.
func (r *run) enqueue(t *task) {
	if reason := r.scheduler.Refusal(r.now, &t.Task); reason != "" {
		r.fail(r.scheduler.Err()) // A filter that has failed is no reason to report.
		r.end(t, Rejected, reason)
		return
	}
	r.beginWait(t)
	r.screenByAll(t)
	r.submit(t)
}

func (r *run) beginWait(t *task) {
	t.Queued, t.Waited = r.now, t.record.Wait
	r.count.waiting++
	r.tenants[t.Tenant.Index].waiting++
	for _, o := range r.observers {
		o.waiting(t)
	}
}

func (r *run) endWait(t *task) {
	t.record.Wait += r.now - t.Queued
	r.count.waiting--
	r.tenants[t.Tenant.Index].waiting--
}

// interrupt stops a running task's attempt, and has the task wait again. With AttemptPaused it keeps
// all its work, and otherwise what it has saved. AttemptFailed counts towards MaxFailures.
func (r *run) interrupt(t *task, outcome Outcome) {
	r.release(t, outcome)
	if outcome == AttemptFailed && r.MaxFailures > 0 && int(t.record.Failures) == r.MaxFailures {
		r.end(t, Failed, fmt.Sprintf("host failures interrupted it as often as max_failures allows (%d)", r.MaxFailures))
		return
	}
	r.enqueue(t)
}

// finish ends a running task's attempt, and the task with it.
func (r *run) finish(t *task, outcome Outcome, state State, reason string) {
	r.release(t, outcome)
	r.end(t, state, reason)
}

// release takes a running task off its hosts.
func (r *run) release(t *task, outcome Outcome) {
	r.scheduler.Release(r.now, &t.Task)
	r.stop(t, outcome)
	r.passDue = true
}

// dismiss ends a waiting task.
func (r *run) dismiss(t *task, state State, reason string) {
	r.retract(t)
	r.liveness.holds -= len(t.holds)
	r.endWait(t)
	r.end(t, state, reason)
	r.passDue = true
}

// rejectStranded ends the waiting tasks that needed a host which has just been lost.
func (r *run) rejectStranded() {
	if !r.stranding {
		return
	}
	r.stranding = false
	for _, t := range r.tasks.live() {
		if t.Placed() {
			continue
		}
		if reason := r.scheduler.Refusal(r.now, &t.Task); reason != "" {
			r.dismiss(t, Rejected, reason)
		}
	}
}

// abandonTasks ends the tasks that are left when the run ends.
func (r *run) abandonTasks() {
	for _, t := range r.tasks.live() {
		if t.Placed() && !t.claiming() {
			r.stop(t, AttemptUnfinished)
			r.end(t, Unfinished, "the run ended while it ran")
		} else {
			r.endWait(t)
			r.end(t, Unfinished, "the run ended while it waited")
		}
	}
	r.abandonUnready()
}

// end gives a task that neither waits nor runs its final state.
func (r *run) end(t *task, state State, reason string) {
	for _, o := range r.observers {
		o.ended(t, state)
	}
	t.record.Joules, t.record.CarbonGrams = t.energy.Joules(), t.energy.Grams()
	r.report(&t.record, state, reason)
	r.tasks.put(t)
}

// endUnready gives a task that was never ready its final state.
func (r *run) endUnready(source *trace.Task, state State, reason string) {
	r.scratch.task.reset(source)
	r.report(&r.scratch.task, state, reason)
}

func (r *run) report(record *TaskRecord, state State, reason string) {
	record.State, record.Reason, record.Finish = state, reason, r.now
	r.count.ended++
	r.tallyTask(record)
	emit(r, r.sink.Task, record)
	r.tellChildren(record)
	r.poll()
}
