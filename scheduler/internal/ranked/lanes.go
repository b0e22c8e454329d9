package ranked

import (
	"math/bits"
	"slices"

	"github.com/simctl/simctl/scheduler"
	"github.com/simctl/simctl/scheduler/internal/tasktree"
)

// An entry is a task that is not placed.
type entry struct {
	tasktree.Node[*entry]
	task *scheduler.Task
	lane *lane // nil until a pass has ranked it
}

// A class is tasks that are so alike that the least which some of them need says much about all those.
type class struct {
	selector              *scheduler.Selector
	limited               *scheduler.Tenant // their tenant, if it has a limit
	apart                 bool              // each replica needs a host of its own
	cores, gpus, replicas int               // in bits
	refused               bool              // by an earlier pass, so only a host that has changed since can help
}

// A lane has the entries of one class, in order.
type lane struct {
	class
	tasks  tasktree.Tree[*entry]
	index  *index
	listed bool         // in Queue.lanes
	from   tasktree.Key // in this round, no task before it is still to have a turn
}

func (q *Queue) file(e *entry, refused bool) {
	t := e.task
	c := class{
		selector: t.Selector, apart: t.DistinctHosts || q.plan.Internal().KeepsApart(),
		cores: bits.Len64(uint64(t.Request.Cores)), gpus: bits.Len64(uint64(t.Request.GPUs)), replicas: bits.Len(uint(t.Replicas)),
	}
	if t.Tenant.Limit != nil {
		c.limited = t.Tenant
	}
	c.refused = refused && c.limited == nil && !q.plan.Filtered()
	l := q.byClass[c]
	if l == nil {
		l = &lane{class: c, tasks: tasktree.Tree[*entry]{Bounded: true}, index: q.indexFor(t.Selector)}
		q.byClass[c] = l
	}
	if !l.listed {
		at, _ := slices.BinarySearchFunc(q.lanes, c.replicas, func(l *lane, replicas int) int { return l.replicas - replicas })
		l.listed, q.lanes = true, slices.Insert(q.lanes, at, l)
	}
	e.lane, e.Key, e.Need = l, q.keyOf(t), tasktree.Need{Request: t.Request, Replicas: t.Replicas}
	l.tasks.Insert(&e.Node)
}

// rewind has every lane searched again from a key on, as it must be once a task has been evicted.
func (q *Queue) rewind(from tasktree.Key) {
	for _, l := range q.lanes {
		l.from = from
	}
}

// next returns the first entry that has had no turn and for which there may be room, or nil. It searches no
// lane beyond the best so far, since that task may well take the room.
func (q *Queue) next() (first *entry) {
	to := tasktree.Last
	for _, l := range q.lanes {
		if !l.from.Before(&to) {
			continue
		}
		if e := q.seek(l, &to); e != nil {
			first, to = e, e.Key
		}
	}
	return first
}

// seek moves a lane's search on to its first task for which there may be room, and returns that if it is before a key.
func (q *Queue) seek(l *lane, to *tasktree.Key) *entry {
	head := l.tasks.Find(&l.from, &tasktree.Last, nil)
	if head == nil {
		l.from = tasktree.Last
		return nil
	}
	if l.from = head.Key; !head.Before(to) {
		return nil
	}
	// Under a cap, a task that stays waiting has few behind it, and can have no more power than they would free.
	byPower := false
	if q.plan.Capped() {
		if q.behind, byPower = l.index.fewBehind(head.Key, q.behind[:0]); byPower {
			defer q.plan.Internal().LendPower(q.behind)()
		}
	}
	found := l.tasks.Find(&head.Key, to, func(least, _ *tasktree.Need, rank int64) bool {
		if l.limited != nil && !l.limited.Allows(least.Total()) {
			q.unsure = true
			return false
		}
		key := tasktree.Key{Rank: rank, Ready: -1}
		if byPower && !q.plan.Internal().MayAfford(least.Request, least.Replicas) {
			return false
		}
		return (!l.refused || l.index.gainedRoom(least.Request, key)) && l.index.hasRoom(&l.class, least, key)
	})
	if found == nil {
		l.from = *to
		return nil
	}
	l.from = found.Key
	return found.Value
}
