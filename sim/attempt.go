package sim

import (
	"github.com/simctl/simctl/scheduler"
	"github.com/simctl/simctl/sim/internal/meter"
)

// start begins an attempt of a task that the scheduler has put on hosts.
func (r *run) start(placed *scheduler.Task) {
	t := r.tasks.byRow[placed.Row]
	r.endWait(t)

	for h := range t.Hosts() {
		log := &r.hosts[h.Index()]
		if log.load == 0 {
			t.loads = append(t.loads, meter.Load{Task: t.record.Task, Saved: t.saved, Host: int32(h.Index())})
			log.load = len(t.loads)
		}
		t.loads[log.load-1].Replicas++
	}
	for i := range t.loads {
		l := &t.loads[i]
		r.hosts[l.Host].load = 0
		r.hosts[l.Host].attempts++
		r.meter.Add(r.now, l)
		r.audit(l.Host)
	}

	t.record.Start = min(t.record.Start, r.now)
	t.record.Attempts++
	t.record.Host = t.loads[0].Host
	r.countRunning(t, 1)
	r.finishes.Schedule(r.now+r.Checkpoint.Length(t.record.Task.Duration-t.saved), 0, t.stage())
}

// finishAttempts completes the tasks whose work is done now.
func (r *run) finishAttempts() {
	for f, ok := r.finishes.Due(0); ok; f, ok = r.finishes.Due(0) {
		if t := r.tasks.at(f); t != nil && t.Placed() {
			r.scheduler.Release(r.now, &t.Task)
			r.stop(t, AttemptCompleted)
			r.end(t, Completed, "")
			r.passDue = true
		}
	}
}

// preempt ends the attempt of a task that the queue has taken back.
func (r *run) preempt(evicted *scheduler.Task) {
	t := r.tasks.byRow[evicted.Row]
	r.stop(t, AttemptPreempted)
	t.record.Preemptions++
	t.Preemptible = int(t.record.Preemptions) < r.MaxPreemptions
	r.beginWait(t)
}

// stop books an attempt that ends now.
func (r *run) stop(t *task, outcome Outcome) {
	r.countRunning(t, -1)
	t.record.Run += r.now - t.Start
	if outcome == AttemptFailed || outcome == AttemptPreempted {
		saved, lost := r.Checkpoint.Progress(r.now - t.Start)
		t.saved += saved
		t.record.Lost += lost
		t.Expected = r.Checkpoint.Length(t.Estimate - t.saved)
	}
	completed := 0
	if outcome == AttemptCompleted {
		completed = 1
	}
	r.clusterOf(t).completed += completed

	for i := range t.loads {
		l := &t.loads[i]
		t.energy = t.energy.Plus(r.meter.Remove(r.now, l))
		r.hosts[l.Host].completed += completed
		r.scratch.attempt = AttemptRecord{
			Task: t.record.Task, Start: t.Start, End: r.now,
			Attempt: t.record.Attempts, Host: l.Host, Replicas: l.Replicas, Outcome: outcome,
		}
		emit(r, r.sink.Attempt, &r.scratch.attempt)
		r.audit(l.Host)
	}
	t.loads = t.loads[:0]
}

// taskCounts counts the tasks whose first replica a cluster has.
type taskCounts struct{ running, completed int }

func (r *run) clusterOf(t *task) *taskCounts {
	if len(r.clusters) == 1 {
		return &r.clusters[0]
	}
	return &r.clusters[r.Topology.Hosts[t.record.Host].Cluster]
}
