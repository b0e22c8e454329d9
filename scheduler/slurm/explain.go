package slurm

import (
	"fmt"

	"github.com/simctl/simctl/scheduler"
)

const (
	heldByRequeue scheduler.Cause = "requeued"
	heldByTimer   scheduler.Cause = "next_pass"
	heldByBound   scheduler.Cause = "backfill_bound"
)

// ByShare is false, since fair share is but one term of a priority, which a hold's Detail spells out.
func (*queue) ByShare(_, _ *scheduler.Task) bool { return false }

// Explain gives the hold of the first of the job's partitions in which it has room, or else of the first.
func (q *queue) Explain(p *scheduler.Plan, t *scheduler.Task) (hold scheduler.Hold) {
	j := jobOf(t)
	if j.begin > p.Now() {
		return scheduler.Hold{Cause: heldByRequeue, Reason: fmt.Sprintf("a job that has lost its hosts may not start again for %v", requeueDelay)}
	}
	q.look()
	hold.Cause = scheduler.HeldByRoom
	for i := range j.entries {
		e := &j.entries[i]
		if e.held() {
			continue
		}
		if h := q.holdOf(e); i == 0 || hold.Cause == scheduler.HeldByRoom && h.Cause != scheduler.HeldByRoom {
			hold, hold.Detail = h, e.Detail()
		}
	}
	if len(j.entries) > 0 {
		j.entries[0].Join()
	}
	return hold
}

func (q *queue) holdOf(e *entry) scheduler.Hold {
	p, now := q.plan, q.plan.Now()
	if !p.Fits(e.Task) {
		return scheduler.Hold{Cause: scheduler.HeldByRoom}
	}
	among, _ := q.usable(e, q.up, now)
	if q.now(&e.shape, q.views[0], among) == nil {
		return scheduler.Hold{Cause: scheduler.HeldByRoom, Reason: "there was no room within one partition, on as many hosts as it asked for, and apart from exclusive jobs"}
	}
	if hold := q.holdAhead(e, among); hold.Cause != "" {
		return hold
	}
	if hold := q.holdForPower(e, among); hold.Cause != "" {
		return hold
	}
	switch {
	case q.mainAt != scheduler.Never || q.fullAt != scheduler.Never || q.cycleAt != scheduler.Never:
		return scheduler.Hold{Cause: heldByTimer, Reason: "there was room, and neither the main scheduler nor a backfill cycle had come to it yet"}
	case q.bound != "":
		return scheduler.Hold{Cause: heldByBound, Reason: "there was room, but " + q.bound + " kept the backfill cycle from it"}
	case !q.wouldPlace(e, among):
		return scheduler.Hold{Cause: scheduler.HeldByRoom}
	}
	return scheduler.Hold{}
}

// holdAhead returns the hold of a job whose room is kept for one that is ahead of it. It drops those nodes from among.
func (q *queue) holdAhead(e *entry, among nodeSet) scheduler.Hold {
	taken := func(by *entry) bool { return by != e && !by.job.left && q.now(&e.shape, q.views[0], among) == nil }
	for _, plan := range q.plans {
		if plan.job.left || byRank(plan.entry, e) >= 0 || q.onGrid(plan.start) > q.plan.Now()+e.limit {
			continue
		}
		for _, s := range plan.shares {
			among.put(s.node, false)
		}
		if taken(plan.entry) {
			return scheduler.Hold{Cause: scheduler.HeldByReservation, By: plan.Task, Until: plan.start}
		}
	}
	if q.rules.Backfill != scheduler.BackfillNone {
		return scheduler.Hold{}
	}
	for _, part := range q.parts {
		if by := part.closedBy; by != nil && byRank(by, e) < 0 {
			if among.drop(part.nodes); taken(by) {
				return scheduler.Hold{Cause: scheduler.HeldByTaskAhead, By: by.Task}
			}
		}
	}
	return scheduler.Hold{}
}

// wouldPlace reports whether the filters and the GPUs let a job have the room that it has on these nodes.
func (q *queue) wouldPlace(e *entry, among nodeSet) bool {
	defer q.plan.Undo(q.plan.Mark())
	shares := q.now(&e.shape, q.views[0], among)
	return shares != nil && q.place(e, shares, among)
}
