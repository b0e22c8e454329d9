package ordered

import "github.com/simctl/simctl/scheduler"

// Books implements scheduler.Booker.
func (*queue) Books() {}

// bookBefore books room for the tasks that the pass is about to go past. Those behind the
// last task that has room to start now need none, and so are never looked at.
func (q *queue) bookBefore(to *turn) {
	for {
		best := pick{turn: *to}
		q.search.class = nil
		for _, part := range q.parts {
			if !part.Closed {
				q.earliest(&part.urgent, &q.cursor, &best)
				q.earliest(&part.ordinary, &q.cursor, &best)
			}
		}
		if best.entry == nil {
			return
		}
		best.part.Look(&q.limits, 1)
		q.unbooked = append(q.unbooked, best.task)
		q.cursor = best.turn
		q.cursor.Row++
	}
}

// placeConservative places a task where it takes nothing that is booked for those before it.
func (q *queue) placeConservative(t *scheduler.Task) bool {
	if len(q.unbooked) > 0 && !q.plan.Fits(t) {
		return false
	}
	var reserved *scheduler.Reservation // Bookings are of hosts, so power is kept for the blocked task alone.
	if part := t.Note.(*entry).part; q.plan.Capped() && part.Head != nil {
		reserved = q.reserve(part)
		if shortest, _ := t.ExpectedRange(); q.plan.Now()+shortest > reserved.Start && !reserved.Internal().MayLeavePower(t.Request, t.Replicas) {
			return false
		}
	}
	for _, earlier := range q.unbooked {
		q.profile.Book(earlier)
	}
	q.unbooked = q.unbooked[:0]
	mark := q.plan.Mark()
	if q.plan.Place(t, q.profile.Unbooked(t)) && reserved != nil && !reserved.Internal().LeavesPower(t) {
		q.plan.Undo(mark)
	}
	return t.Placed()
}
