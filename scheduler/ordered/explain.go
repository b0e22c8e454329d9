package ordered

import "github.com/simctl/simctl/scheduler"

// Explain implements scheduler.Explainer. What it changes is set anew by the next pass.
func (q *queue) Explain(p *scheduler.Plan, t *scheduler.Task) scheduler.Hold {
	if !p.Fits(t) && (q.Preempt == nil || !q.Preempt(p, t)) {
		return scheduler.Hold{Cause: scheduler.HeldByRoom}
	}
	e := t.Note.(*entry)
	part, at := e.part, q.turnOf(e)
	if q.conservative && (!part.Closed || !part.headTurn.before(&at)) {
		booked := "room"
		if p.Capped() {
			booked = "room or power"
		}
		return scheduler.Hold{Cause: scheduler.HeldByReservation, Reason: "it would have taken " + booked + " that was booked for tasks before it"}
	}
	if part.Head == nil || !part.headTurn.before(&at) {
		return scheduler.Hold{}
	}
	if q.easy {
		q.profile.Clear()
		if reserved := q.profile.Reserve(part.Head); !p.Place(t, nil) || !reserved.Admits(t) {
			return scheduler.Hold{Cause: scheduler.HeldByReservation, By: part.Head, Until: reserved.Start}
		}
	}
	if !part.Closed {
		return scheduler.Hold{}
	}
	return scheduler.Hold{Cause: scheduler.HeldByTaskAhead, By: part.Head}
}

// ByShare implements scheduler.Explainer.
func (q *queue) ByShare(ahead, behind *scheduler.Task) bool {
	return q.Standing != nil && q.Standing(q.plan.Now(), ahead.Tenant) < q.Standing(q.plan.Now(), behind.Tenant)
}
