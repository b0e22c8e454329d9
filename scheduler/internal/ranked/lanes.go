package ranked

import (
	"math/bits"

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
	listed bool   // in Queue.lanes
	next   *entry // to get a turn in this round
}

func (q *Queue) file(e *entry, refused bool) {
	t := e.task
	c := class{
		selector: t.Selector, apart: t.DistinctHosts || q.plan.KeepsApart(),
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
		l.listed, q.lanes = true, append(q.lanes, l)
	}
	e.lane, e.Key, e.Need = l, q.keyOf(t), tasktree.Need{Request: t.Request, Replicas: t.Replicas}
	l.tasks.Insert(&e.Node)
}

func (q *Queue) seekAll(from tasktree.Key) {
	for _, l := range q.lanes {
		q.seek(l, from)
	}
}

// seek finds a lane's first task, from a key on, for which there may be room. That holds until a task is evicted.
func (q *Queue) seek(l *lane, from tasktree.Key) {
	l.next = nil
	head := l.tasks.Find(&from, &tasktree.Last, nil)
	if head == nil {
		return
	}
	found := l.tasks.Find(&head.Key, &tasktree.Last, func(least, _ *tasktree.Need, rank int64) bool {
		if l.limited != nil && !l.limited.Allows(least.Total()) {
			q.unsure = true
			return false
		}
		key := tasktree.Key{Rank: rank, Ready: -1}
		return (!l.refused || l.index.gainedRoom(least.Request, key)) && l.index.hasRoom(&l.class, least, key)
	})
	if found != nil {
		l.next = found.Value
	}
}

// first returns the entry whose turn is next, or nil.
func (q *Queue) first() (first *entry) {
	for _, l := range q.lanes {
		if l.next != nil && (first == nil || l.next.Before(&first.Key)) {
			first = l.next
		}
	}
	return first
}
