// Package ranked serves the queues that hold running and waiting tasks in one order, and give the
// cluster to those at its head.
//
// A pass goes through the order. A running task stays where it is. Any other starts if there is room, or
// would be without the tasks behind it, which then give way, the last first. On one pool of GPUs that is the
// same as handing all of them out anew, but a pass looks only at the tasks for which there may be room.
package ranked

import (
	"fmt"
	"slices"

	"github.com/simctl/simctl/scheduler"
	"github.com/simctl/simctl/scheduler/internal/tasktree"
)

// Rules are the only ones that such a queue follows.
var Rules = scheduler.Rules{Backfill: scheduler.BackfillGreedy, Preemption: true}

// Check returns the objection of the named queue to other rules. Without preemption it would be the one called plain.
func Check(rules scheduler.Rules, name, plain string) error {
	switch {
	case !rules.Preemption:
		return fmt.Errorf("%s works by preempting; without that, choose the queue %s", name, plain)
	case rules.Backfill != scheduler.BackfillGreedy || rules.Depth > 0 || rules.MaxSkips > 0:
		return fmt.Errorf("%s passes over every task that does not fit, so its backfill is greedy, with no depth or max_skips", name)
	}
	return nil
}

// A Rank puts smaller first, and equals by scheduler.ByArrival. It is not negative, and does not change within a
// pass or while a task waits. A running task's may fall; if it rises, call Queue.Demoted.
type Rank func(*scheduler.Plan, *scheduler.Task) int64

// A Queue is a scheduler.Queue that leaves each task's Note to its owner.
type Queue struct {
	rank    Rank
	plan    *scheduler.Plan
	passes  int
	waiting map[*scheduler.Task]*entry
	added   []*entry // since the last pass, and in no lane yet
	lanes   []*lane  // those that have tasks, and some that had; gangs, which cost more to search, last
	byClass map[class]*lane
	indexes []*index

	displaced, victims []*scheduler.Task
	behind             []*scheduler.Task // the head of the lane in hand
	unsure             bool              // something other than room has stopped a task in this round
}

// New returns a queue for one run.
func New(rank Rank) *Queue {
	return &Queue{rank: rank, waiting: map[*scheduler.Task]*entry{}, byClass: map[class]*lane{}}
}

func (q *Queue) keyOf(t *scheduler.Task) tasktree.Key {
	return tasktree.Key{Rank: q.rank(q.plan, t), Ready: t.Ready, Row: int64(t.Row)}
}

// Add implements scheduler.Queue.
func (q *Queue) Add(t *scheduler.Task) { q.added = append(q.added, q.admit(t)) }

func (q *Queue) admit(t *scheduler.Task) *entry {
	e := &entry{task: t}
	e.Value, q.waiting[t] = e, e
	return e
}

// Remove implements scheduler.Queue.
func (q *Queue) Remove(t *scheduler.Task) {
	e := q.waiting[t]
	if e.lane != nil {
		e.lane.tasks.Delete(&e.Node)
	}
	delete(q.waiting, t)
}

// Started implements scheduler.Tracker. A task that has moved may have lost work, and its rank with that.
func (q *Queue) Started(_ scheduler.Time, t *scheduler.Task) { q.Demoted(t) }

// Stopped implements scheduler.Tracker.
func (*Queue) Stopped(scheduler.Time, *scheduler.Task) {}

// Demoted is told of a running task whose rank has risen.
func (q *Queue) Demoted(t *scheduler.Task) {
	for _, x := range q.indexes {
		for h := range t.Hosts() {
			x.outdate(h)
		}
	}
}

// Pass implements scheduler.Queue. It commits nothing.
func (q *Queue) Pass(p *scheduler.Plan) scheduler.Time {
	q.plan, q.passes = p, q.passes+1
	for _, e := range q.added {
		if q.waiting[e.task] == e {
			q.file(e, false)
		}
	}
	for _, x := range q.indexes {
		x.changed = x.changed[:0]
	}
	q.displaced = q.displaced[:0]
	for again := true; again; {
		before := len(q.displaced)
		q.round()
		again = (q.unsure || p.Filtered()) && len(q.displaced) > before // A limit, a filter or a cap may have minded a task that has left.
	}
	for _, t := range q.displaced {
		if t.Running() && q.waiting[t] != nil {
			q.Remove(t) // It comes back once it has been preempted.
		}
	}
	for _, e := range q.added {
		if q.waiting[e.task] == e {
			e.lane.tasks.Delete(&e.Node)
			q.file(e, true)
		}
	}
	q.added = q.added[:0]
	return scheduler.Never
}

// round gives a turn, in order, to each task that is not placed and for which there may be room.
func (q *Queue) round() {
	q.unsure = false
	q.lanes = slices.DeleteFunc(q.lanes, func(l *lane) bool {
		l.listed = l.tasks.Len() > 0
		return !l.listed
	})
	q.rewind(tasktree.First)
	for e := q.next(); e != nil; e = q.next() {
		q.victims = q.victims[:0]
		if q.place(e) {
			q.Remove(e.task)
		}
		for _, t := range q.victims {
			if !t.Placed() { // It has a turn later in the round.
				q.file(q.admit(t), false)
				q.displaced = append(q.displaced, t)
			}
		}
		if len(q.victims) > 0 {
			q.rewind(after(e.Key))
		} else {
			e.lane.from = after(e.Key)
		}
	}
}

// place finds a task hosts, at the cost of q.victims if need be, or changes nothing.
func (q *Queue) place(e *entry) bool {
	p, t := q.plan, e.task
	if t.Held() {
		q.unsure = true
		return false
	}
	if t.Running() && p.Restore(t) || p.Place(t, nil) {
		return true
	}
	// The index counts by sums, so a device or a filter may call for more victims than it says.
	for most := 1; ; most *= 4 {
		tries := q.listVictims(e, most)
		if q.evictUntilPlaced(t, tries) {
			q.spare()
			return true
		}
		q.victims, q.unsure = q.victims[:0], q.unsure || len(tries) > 0
		if len(tries) < most {
			return false
		}
	}
}

// listVictims puts the tasks in q.victims that give way to e, one after another. It returns the first
// few numbers of them without which there may be room.
func (q *Queue) listVictims(e *entry, most int) (tries []int) {
	for s, places := range e.lane.index.steps(&e.lane.class, &e.Need, e.Key, true) {
		for ; s.stairs.listed < s.number; s.stairs.listed++ {
			q.victims = append(q.victims, s.stairs.steps[s.stairs.listed+1].task)
		}
		if places >= e.Need.Replicas && s.task != nil {
			if tries = append(tries, len(q.victims)); len(tries) == most {
				break
			}
		}
	}
	return tries
}

// evictUntilPlaced leaves in q.victims those that had to go before t found hosts. If it finds none, the plan is as it was.
func (q *Queue) evictUntilPlaced(t *scheduler.Task, tries []int) bool {
	p, mark, gone, from := q.plan, q.plan.Mark(), q.victims[:0], 0
	for _, to := range tries {
		for _, victim := range q.victims[from:to] {
			if victim.Placed() { // A gang is listed for each of its hosts.
				p.Evict(victim)
				gone = append(gone, victim)
			}
		}
		if from = to; p.Place(t, nil) {
			q.victims = gone
			return true
		}
	}
	p.Undo(mark)
	return false
}

// spare puts back each victim whose room is still free, the first in the order first.
func (q *Queue) spare() {
	slices.SortFunc(q.victims, func(a, b *scheduler.Task) int { return compare(q.keyOf(a), q.keyOf(b)) })
	for _, t := range q.victims {
		q.plan.Restore(t)
	}
}

// Explain implements scheduler.Explainer.
func (*Queue) Explain(p *scheduler.Plan, t *scheduler.Task) scheduler.Hold {
	if p.Fits(t) {
		return scheduler.Hold{}
	}
	return scheduler.Hold{Cause: scheduler.HeldByRoom}
}

// ByShare implements scheduler.Explainer.
func (*Queue) ByShare(_, _ *scheduler.Task) bool { return false }

func after(k tasktree.Key) tasktree.Key {
	k.Row++
	return k
}

func compare(a, b tasktree.Key) int {
	switch {
	case a == b:
		return 0
	case a.Before(&b):
		return -1
	}
	return 1
}
