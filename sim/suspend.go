package sim

import (
	"slices"

	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/scheduler"
)

// Suspend has a preempted task keep all its work.
type Suspend struct {
	// Stop is how long it takes to save that work, as a paused task does too. The hosts are given
	// away at once, but an attempt that needs their room does not work until then, nor does the task's own next one.
	Stop units.Time
	// Resume is how long an attempt takes to load saved work, however that was saved.
	Resume units.Time
}

// A saving is room on a host that a suspended task still uses.
type saving struct {
	room     units.Resources
	until    units.Time
	failures int // of the host; one more, and it has restarted empty
}

// suspend keeps the work of an attempt that is cut off.
func (r *run) suspend(t *task) {
	worked := t.attempt.Suspend(r.now, &r.Checkpoint)
	if r.Suspend == nil || r.Suspend.Stop == 0 || !worked {
		return
	}
	if r.savings == nil {
		r.savings = make([][]saving, len(r.hosts))
	}
	t.savedAt = r.now + r.Suspend.Stop
	for _, l := range t.attempt.Loads {
		r.savings[l.Host] = append(r.savings[l.Host], saving{t.Request.Times(int(l.Replicas)), t.savedAt, r.hosts[l.Host].failures})
	}
}

// resumeCost returns how long a task's next attempt takes to load its work.
func (r *run) resumeCost(t *task) units.Time {
	if r.Suspend == nil || t.attempt.Saved() == 0 {
		return 0
	}
	return r.Suspend.Resume
}

// handover returns how long an attempt that is about to start has to wait for tasks to be saved.
func (r *run) handover(t *task) units.Time {
	if r.savings == nil {
		return 0
	}
	until := max(r.now, t.savedAt)
	for _, l := range t.attempt.Loads {
		savings := slices.DeleteFunc(r.savings[l.Host], func(s saving) bool { return s.until <= r.now || s.failures != r.hosts[l.Host].failures })
		r.savings[l.Host] = savings
		own := t.Request.Times(int(l.Replicas))
		spare := r.scheduler.Host(int(l.Host)).Limit().Minus(r.meter.Status(int(l.Host)).Allocated)
		for _, s := range slices.Backward(savings) {
			if spare = spare.Minus(s.room); !spare.Max(units.Resources{}).Covers(own) {
				until = max(until, s.until)
				break
			}
		}
	}
	return until - r.now
}

// remaining answers Plan.Remaining.
func (r *run) remaining(of *scheduler.Task) units.Time {
	t := r.tasks.byRow[of.Row]
	done := t.attempt.Saved()
	if len(t.attempt.Loads) > 0 {
		done = t.attempt.Done(r.now, &r.Checkpoint)
	}
	return max(t.Estimate-done, 0)
}
