package ordered

import (
	"math"
	"slices"

	"github.com/simctl/simctl/scheduler"
	"github.com/simctl/simctl/scheduler/internal/backfill"
	"github.com/simctl/simctl/scheduler/internal/waitlist"
)

// A pass is the state of the queue's walk through its tasks.
type pass struct {
	plan     *scheduler.Plan
	profile  *scheduler.Profile // under easy and conservative
	unbooked []*scheduler.Task  // under conservative: tasks that have missed their turn, and need no booking until another has room
	room     waitlist.Room
	cursor   turn // the tasks before it have had their turns
	version  uint // rises whenever the hosts may have changed
	epoch    uint // rises whenever they may have gained room
	again    bool // a preemption may have let in a task that has had its turn
}

func (q *queue) begin(p *scheduler.Plan) {
	q.plan = p
	if q.easy || q.conservative {
		q.profile, q.unbooked = p.Profile(), q.unbooked[:0]
		q.profile.Clear()
	}
}

func (q *queue) resetLines() {
	for _, part := range q.parts {
		part.Line, part.reservation, part.lastStart = backfill.Line[scheduler.Task]{}, nil, first
	}
}

func (q *queue) Pass(p *scheduler.Plan) scheduler.Time {
	q.begin(p)
	q.beginStandings()
	for q.again = true; q.again; {
		q.again = false
		q.walk()
	}
	return scheduler.Never
}

// walk gives the tasks their turns, until all have had one or it must begin again.
func (q *queue) walk() {
	q.cursor = first
	q.changed(true)
	q.resetLines()
	for _, part := range q.parts {
		part.classes = slices.DeleteFunc(part.classes, func(c *class) bool {
			c.listed = len(c.busy) > 0
			return !c.listed
		})
	}
	for !q.again {
		best := pick{turn: last}
		for _, part := range q.parts {
			if !part.Closed {
				q.next(part, &best)
			}
		}
		if best.entry == nil {
			break
		}
		q.passOver(&best.turn)
		if !best.part.Closed {
			q.try(best.entry, &best.turn)
		}
	}
	if q.limits.MaxSkips > 0 {
		q.countSkips()
	}
}

// changed notes that the hosts may have changed, and whether they may have gained room.
func (q *queue) changed(gained bool) {
	q.version++
	q.room.Changed(q.plan)
	if gained {
		q.epoch++
		q.hurryOverdue()
	}
}

// passOver moves the cursor just past a turn, and counts the tasks before that turn against the depth.
func (q *queue) passOver(to *turn) {
	if q.conservative {
		q.bookBefore(to)
	}
	for i := 0; q.limits.Depth > 0 && i < len(q.parts); i++ {
		if part := q.parts[i]; part.Head != nil && !part.Closed {
			sight := part.Sight(&q.limits)
			part.Look(&q.limits, q.count(&part.urgent, &q.cursor, to, sight)+q.count(&part.ordinary, &q.cursor, to, sight))
		}
	}
	q.cursor = *to
	q.cursor.Row++
}

// try gives a task its turn.
func (q *queue) try(e *entry, at *turn) {
	t, part := e.task, e.part
	part.Look(&q.limits, 1)
	switch placed, preempted := q.place(e); {
	case placed:
		q.take(e)
		part.lastStart = *at
		for _, victim := range q.plan.Commit() {
			q.Add(victim)
			// An earlier task could have taken the victim's room itself, unless a limit or a filter held it.
			q.again = q.again || victim.Tenant.Limit != nil || q.plan.Filtered()
		}
		q.changed(preempted)
	case q.plan.Expire(t):
		q.take(e)
	default:
		if part.Miss(&q.limits, t, e.skips); part.Head == t {
			part.headTurn = *at
		}
		if q.conservative {
			q.unbooked = append(q.unbooked, t)
		}
	}
}

// place puts a task in the plan if it may start. If not, it notes what that shows of the task's shape.
func (q *queue) place(e *entry) (placed, preempted bool) {
	p, t := q.plan, e.task
	if q.easy {
		return q.placeEasy(e), false
	}
	if q.conservative {
		return q.placeConservative(t), false
	}
	if p.Place(t, nil) {
		return true, false
	}
	if q.Preempt != nil && (q.MayPreempt == nil || q.MayPreempt(p, e.inOrder.Rank, t.Request, t.Replicas)) && q.Preempt(p, t) {
		return true, true
	}
	if p.Internal().FitsByShape() {
		q.narrow(e, waitlist.NoWindow)
	}
	return false, false
}

// placeEasy places a task if it fits, and does not delay the blocked task of its partition.
func (q *queue) placeEasy(e *entry) bool {
	p := q.plan
	for _, part := range q.parts {
		if part.Head != nil {
			q.reserve(part) // as the hosts stood when it was blocked
		}
	}
	mark, reserved := p.Mark(), e.part.reservation
	if !p.Place(e.task, nil) {
		if p.Internal().FitsByShape() {
			q.narrow(e, waitlist.NoWindow)
		}
		return false
	}
	if reserved == nil || reserved.Admits(e.task) {
		return true
	}
	p.Undo(mark)
	if p.PlacesByShape() && !p.Paced() {
		q.narrow(e, reserved.Start-p.Now())
	}
	return false
}

// reserve returns the reservation of a partition's blocked task.
func (q *queue) reserve(part *partition) *scheduler.Reservation {
	if part.reservation == nil {
		part.reservation = q.profile.Reserve(part.Head)
	}
	return part.reservation
}

// countSkips counts this pass against the tasks that later ones have started ahead of. Each is
// counted at most MaxSkips times before it becomes urgent, so this is cheap.
func (q *queue) countSkips() {
	for _, part := range q.parts {
		for _, l := range slices.Backward(part.ordinary.busy) { // One that empties gives its place to one that is done.
			if math.IsInf(part.lastStart.standing, -1) || q.after(l, part.lastStart.standing) {
				continue
			}
			low, high := q.keys(l.lane, &first, &part.lastStart)
			for low != nil {
				n := l.Find(low, high, nil)
				if n == nil {
					break
				}
				if n.Value.skips++; q.limits.Spent(n.Value.skips) {
					n.Value.hurry()
				}
				q.cursor.Key = n.Key
				q.cursor.Row++
				low = &q.cursor.Key
			}
		}
	}
}
