package slurm

import "github.com/simctl/simctl/scheduler"

// power is what the queue keeps under a power cap. The plans of a backfill cycle are of nodes, so
// beside them it keeps power for the first job that it has planned, or that only the cap holds.
type power struct {
	profile      *scheduler.Profile // nil without a cap
	powerVersion uint
	awaitsPower  *entry
	keptPower    *scheduler.Reservation // for that job; nil until it is needed
}

// gainedPower reports whether the caps may leave more than at the last pass, although no job has ended.
func (q *queue) gainedPower() bool {
	was := q.powerVersion
	q.powerVersion = q.plan.Internal().PowerVersion()
	return was != q.powerVersion
}

// keepPowerFor is told, in order, of the jobs that a cycle could not start.
func (q *queue) keepPowerFor(e *entry) {
	if q.profile != nil && q.awaitsPower == nil {
		q.awaitsPower, q.keptPower = e, nil
	}
}

// powerAhead returns the reservation that a job must leave power for, or nil. The plan must have no tentative steps.
func (q *queue) powerAhead(e *entry) *scheduler.Reservation {
	first := q.awaitsPower
	if first == nil || first.job.left || first.job == e.job || byRank(first, e) >= 0 {
		return nil
	}
	if q.keptPower == nil {
		q.profile.Clear()
		q.keptPower = q.profile.Reserve(first.Task)
	}
	return q.keptPower
}

// holdForPower returns the hold of a job that has room, if it would take the power that is kept for another.
func (q *queue) holdForPower(e *entry, among nodeSet) scheduler.Hold {
	q.keptPower = nil
	kept := q.powerAhead(e)
	if kept == nil {
		return scheduler.Hold{}
	}
	defer q.plan.Undo(q.plan.Mark())
	if shares := q.now(&e.shape, q.views[0], among); shares == nil || !q.place(e, shares, among) || kept.Internal().LeavesPower(e.Task) {
		return scheduler.Hold{}
	}
	return scheduler.Hold{Cause: scheduler.HeldByReservation, By: kept.Task, Until: kept.Start}
}
