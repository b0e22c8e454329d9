package ordered

import (
	"cmp"
	"slices"

	"github.com/simctl/simctl/scheduler"
)

// keyed is the queue of a discipline with Keys. Any task may move in each pass, so it keeps no index, and tries every task.
type keyed struct {
	*queue
	waiting []*scheduler.Task // in the order in which they were added
	keys    []float64
	order   []*entry // as the last pass had them, which leaves little to sort
	added   []*entry // those of waiting, once compacted
	removed []*entry // still in the lists, so not yet spare
}

func (q *keyed) Add(t *scheduler.Task) {
	e := q.entryFor(t)
	q.added, q.order = append(q.added, e), append(q.order, e)
}

// Remove leaves the lists to the next pass, since many tasks may go at once.
func (q *keyed) Remove(t *scheduler.Task) {
	e := t.Note.(*entry)
	t.Note, q.removed = nil, append(q.removed, e)
}

// compact forgets the tasks that have left. Their memory may hold others by now, or they may be back with another entry.
func (q *keyed) compact() {
	left := func(e *entry) bool { return e.task.Note != e }
	q.added, q.order = slices.DeleteFunc(q.added, left), slices.DeleteFunc(q.order, left)
	q.spare, q.removed = append(q.spare, q.removed...), q.removed[:0]
	q.waiting = q.waiting[:0]
	for _, e := range q.added {
		q.waiting = append(q.waiting, e.task)
	}
}

func (q *keyed) Pass(p *scheduler.Plan) scheduler.Time {
	q.compact()
	for again := true; again && len(q.waiting) > 0; q.compact() {
		q.begin(p)
		q.keys = slices.Grow(q.keys[:0], len(q.waiting))[:len(q.waiting)]
		stepwise := q.Keys(p, q.waiting, q.keys)
		for i, t := range q.waiting {
			t.Note.(*entry).key = q.keys[i]
		}
		slices.SortFunc(q.order, func(a, b *entry) int {
			if a.key != b.key {
				return cmp.Compare(a.key, b.key)
			}
			return scheduler.ByArrival(a.task, b.task)
		})
		again = q.walk(stepwise)
	}
	return scheduler.Never
}

// walk gives each task its turn. If stepwise, it stops at the first start that is no backfill, and reports that.
func (q *keyed) walk(stepwise bool) (stopped bool) {
	q.resetLines()
	for i := 0; i < len(q.order) && !stopped && (len(q.parts) > 1 || !q.parts[0].Closed); i++ {
		if e := q.order[i]; !e.part.Closed && !e.task.Held() {
			at := q.turnOf(e)
			q.try(e, &at)
			stopped = stepwise && e.part.lastStart == at && e.part.Head == nil
		}
	}
	for i := 0; q.limits.MaxSkips > 0 && i < len(q.order); i++ {
		if at, e := q.turnOf(q.order[i]), q.order[i]; at.before(&e.part.lastStart) {
			e.skips++
		}
	}
	return stopped
}
