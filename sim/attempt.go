package sim

import (
	"github.com/simctl/simctl/scheduler"
	"github.com/simctl/simctl/sim/internal/meter"
)

// start begins an attempt of a task that the scheduler has put on hosts.
func (r *run) start(placed *scheduler.Task) {
	t := r.tasks.byRow[placed.Row]
	t.inQueue = false
	r.endWait(t)

	a := &t.attempt
	hosts := 0
	for h := range t.Hosts() {
		if log := &r.hosts[h.Index()]; log.load == 0 {
			hosts++
			log.load = hosts
		}
	}
	a.Loads = append(a.Loads, make([]meter.Load, hosts)...) // at once, since a wide gang's are megabytes
	for h := range t.Hosts() {
		l := &a.Loads[r.hosts[h.Index()].load-1]
		l.Host, l.Replicas = int32(h.Index()), l.Replicas+1
	}
	for i := range a.Loads {
		host := a.Loads[i].Host
		r.hosts[host].load = 0
		r.hosts[host].attempts++
		r.audit(host)
	}
	if r.Suspend != nil {
		a.SetLead(r.handover(t) + r.resumeCost(t))
	}
	a.Start(r.now, a.Task.Duration, r.speed(t), &r.Checkpoint)
	r.meter.Start(r.now, a)

	t.began, t.record.Start = r.now, min(t.record.Start, r.now)
	t.record.Attempts++
	t.handle.version++
	t.record.Host = a.Loads[0].Host
	r.lookDownQueue()
	r.countRunning(t, 1)
	r.awaitEnd(t)
	for _, o := range r.observers {
		o.started(t)
	}
}

func (r *run) awaitEnd(t *task) {
	t.due = max(t.attempt.End(), r.now)
	r.finishes.Schedule(t.due, 0, t.handle)
}

// followEnd keeps up with an attempt whose rate has changed. If its end has moved away,
// finishAttempts will find that out in time.
func (r *run) followEnd(t *task) {
	if t.attempt.End() < t.due {
		r.awaitEnd(t)
	}
}

// finishAttempts completes the tasks whose work is done now.
func (r *run) finishAttempts() {
	for f, ok := r.finishes.Due(0); ok; f, ok = r.finishes.Due(0) {
		r.lookAhead()
		switch t := r.tasks.at(f); {
		case t == nil || !t.Placed() || t.due > r.now:
		case t.attempt.End() > r.now:
			r.awaitEnd(t)
		default:
			r.finish(t, AttemptCompleted, Completed, "")
		}
	}
}

// stop books an attempt that ends now.
func (r *run) stop(t *task, outcome Outcome) {
	if len(t.attempt.Loads) == 0 {
		r.dropClaim(t)
		return
	}
	r.countRunning(t, -1)
	t.record.Run += r.now - t.began
	a := &t.attempt
	t.energy = t.energy.Plus(r.meter.Stop(r.now, a))
	lostBefore := t.record.Lost
	r.bookOutcome(t, outcome)
	completed := 0
	if outcome == AttemptCompleted {
		completed, t.record.Worked = 1, a.Worked(a.Task.Duration)
	}
	r.clusterOf(t).completed += completed

	for i := range a.Loads {
		l := &a.Loads[i]
		r.hosts[l.Host].completed += completed
		r.scratch.attempt = AttemptRecord{
			Task: t.record.Task, Start: t.began, End: r.now, Lost: t.record.Lost - lostBefore,
			Attempt: t.record.Attempts, Host: l.Host, Replicas: l.Replicas, Outcome: outcome, Devices: r.gpus.devicesOf(t, i),
		}
		emit(r, r.sink.Attempt, &r.scratch.attempt)
		r.audit(l.Host)
	}
	for _, o := range r.observers {
		o.stopped(t, outcome)
	}
	a.Loads = a.Loads[:0]
}

// bookOutcome settles what is left of an attempt's work, and what the outcome counts as.
func (r *run) bookOutcome(t *task, outcome Outcome) {
	switch outcome {
	case AttemptCompleted, AttemptUnfinished, AttemptTimedOut:
		return
	case AttemptPaused:
		r.suspend(t)
	case AttemptFailed:
		t.record.Lost += t.attempt.Abort(r.now, &r.Checkpoint)
		t.record.Failures++
	case AttemptPreempted:
		if r.Suspend != nil {
			r.suspend(t)
		} else {
			t.record.Lost += t.attempt.Abort(r.now, &r.Checkpoint)
		}
		t.record.Preemptions++
		t.Preemptible = t.Preemptible && int(t.record.Preemptions) < r.MaxPreemptions
	}
	t.attempt.SetLead(r.resumeCost(t))
	t.Expected = t.attempt.Length(t.Estimate, 1, &r.Checkpoint)
}

// taskCounts counts the tasks whose first replica a cluster has.
type taskCounts struct{ running, completed int }

func (r *run) clusterOf(t *task) *taskCounts {
	if len(r.clusters) == 1 {
		return &r.clusters[0]
	}
	return &r.clusters[r.Topology.Hosts[t.record.Host].Cluster]
}
