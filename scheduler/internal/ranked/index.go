package ranked

import (
	"iter"
	"math"
	"math/bits"
	"slices"

	"github.com/simctl/simctl/scheduler"
	"github.com/simctl/simctl/scheduler/internal/tasktree"
)

// A step is a host without a task and all there that are behind it in the order. Its Need is at least the largest request that then fits.
type step struct {
	tasktree.Node[*step]
	task   *scheduler.Task     // nil in the first step, in which none has gone
	free   scheduler.Resources // for all replicas together
	stairs *stairs
	number int
}

// stairs are the steps of one host, by the ranks of some pass. Ranks have only fallen since, so they promise no less room than there is.
type stairs struct {
	host     *scheduler.HostView
	steps    []step
	pass     int
	outdated bool
	search   int // the last to come here
	places   int // that it has counted
	listed   int // the steps whose tasks it has as victims
}

// An index has the steps of the hosts that a selector allows, from the end of the order.
type index struct {
	queue    *Queue
	selector *scheduler.Selector
	trees    [shelves]tasktree.Tree[*step]
	hosts    []stairs
	watch    *scheduler.Watch
	outdated []*stairs
	changed  []*stairs // those that this pass has found outdated
	searches int
}

// Steps are shelved by their GPUs, so that the bounds of a tree seldom join one host's free GPUs to another's cores.
const shelves = 8

func shelfOf(n *tasktree.Need) int {
	return min(bits.Len64(uint64(n.Request.GPUs/(scheduler.GPU/8))), shelves-1)
}

// find returns the first step in [from, to) that may fit a replica, or nil.
func (x *index) find(from, to *tasktree.Key, need *tasktree.Need) (first *tasktree.Node[*step]) {
	fits := func(_, most *tasktree.Need, _ int64) bool { return most.Request.Covers(need.Request) }
	for i := shelfOf(need); i < shelves; i++ {
		if n := x.trees[i].Find(from, to, fits); n != nil {
			first, to = n, &n.Key
		}
	}
	return first
}

// mostIndexes bounds the memory of a workload with many selectors. The later ones share the index of all hosts.
const mostIndexes = 32

func (q *Queue) indexFor(selector *scheduler.Selector) *index {
	if i := slices.IndexFunc(q.indexes, func(x *index) bool { return x.selector == selector }); i >= 0 {
		return q.indexes[i]
	}
	if selector != nil && len(q.indexes) >= mostIndexes {
		return q.indexFor(nil)
	}
	x := &index{queue: q, selector: selector, hosts: make([]stairs, len(q.plan.Hosts())), watch: q.plan.Watch()}
	for i := range x.trees {
		x.trees[i].Bounded = true
	}
	q.indexes = append(q.indexes, x)
	return x
}

// backwards returns the key in an index of a task's step on a host.
func backwards(k tasktree.Key, host int) tasktree.Key {
	return tasktree.Key{Rank: -k.Rank, Ready: -k.Ready, Row: -k.Row<<32 + int64(host)}
}

func (x *index) outdate(h *scheduler.HostView) {
	if s := &x.hosts[h.Index()]; !s.outdated && x.selector.Matches(h.Labels) {
		s.host, s.outdated, x.outdated = h, true, append(x.outdated, s)
	}
}

func (x *index) catchUp() {
	for _, h := range x.watch.Changed() {
		x.outdate(h)
	}
	for _, s := range x.outdated {
		x.rebuild(s)
	}
	x.changed, x.outdated = append(x.changed, x.outdated...), x.outdated[:0]
}

// gainedRoom reports false only if no host that has changed since the last pass would fit a request without the tasks behind a key.
func (x *index) gainedRoom(request scheduler.Resources, key tasktree.Key) bool {
	const most = 64 // More are no quicker to look at than the tree.
	if x.catchUp(); len(x.changed) > most {
		return true
	}
	to := backwards(key, 0)
	for _, s := range x.changed {
		for i := 0; i < len(s.steps) && s.steps[i].Before(&to); i++ {
			if s.steps[i].Need.Request.Covers(request) {
				return true
			}
		}
	}
	return false
}

// moved reports whether a step's task has come forward to a key, or further.
func (x *index) moved(at *step, to *tasktree.Key) bool {
	now := backwards(x.queue.keyOf(at.task), at.stairs.host.Index())
	return !now.Before(to)
}

func (x *index) rebuild(s *stairs) {
	for i := range s.steps {
		x.trees[shelfOf(&s.steps[i].Need)].Delete(&s.steps[i].Node)
	}
	h := s.host
	s.steps, s.pass, s.outdated = s.steps[:0], x.queue.passes, false
	if !h.Up() {
		return
	}
	s.steps = append(s.steps, step{})
	s.steps[0].Key = tasktree.Key{Rank: math.MinInt64, Row: int64(h.Index())}
	for _, t := range h.Replicas() {
		if t.Preemptible {
			s.steps = append(s.steps, step{task: t})
			s.steps[len(s.steps)-1].Key = backwards(x.queue.keyOf(t), h.Index())
		}
	}
	slices.SortFunc(s.steps, func(a, b step) int { return compare(a.Key, b.Key) })
	s.measure()
	for i := range s.steps {
		at := &s.steps[i]
		at.Value, at.stairs, at.number = at, s, i
		x.trees[shelfOf(&at.Need)].Insert(&at.Node)
	}
}

// measure makes one step of those of a task's replicas, and gives each its room.
func (s *stairs) measure() {
	h, last := s.host, 0
	free, gpus := h.Limit().Minus(h.Allocated()), h.Room().GPUs
	if h.Limit().GPUs != h.Capacity.GPUs {
		gpus = h.Limit().GPUs
	}
	for i := range s.steps {
		if t := s.steps[i].task; t != nil {
			free, gpus = free.Plus(t.Request), widen(gpus, t.Request.GPUs)
			if t != s.steps[last].task {
				last++
				s.steps[last] = s.steps[i]
			}
		}
		at := &s.steps[last]
		at.free, at.Need.Request = free, free.Min(h.Capacity)
		at.Need.Request.GPUs = min(at.Need.Request.GPUs, gpus)
	}
	s.steps = s.steps[:last+1]
}

// widen bounds the largest request for GPUs that fits a host once a replica has left, whichever devices that had.
func widen(largest, freed scheduler.MilliGPUs) scheduler.MilliGPUs {
	switch {
	case freed == 0:
		return largest
	case freed < scheduler.GPU && largest < scheduler.GPU:
		return min(largest+freed, scheduler.GPU)
	}
	return largest - largest%scheduler.GPU + max(freed, scheduler.GPU)
}

// steps yields those behind a key that may fit a replica, the last in the order first, each with the most replicas that all
// so far can hold. Unless they are to be exact, some may be by earlier ranks. The caller must not change the plan meanwhile.
func (x *index) steps(c *class, need *tasktree.Need, key tasktree.Key, exact bool) iter.Seq2[*step, int] {
	return func(yield func(*step, int) bool) {
		x.catchUp()
		x.searches++
		from, to, places := tasktree.First, backwards(key, 0), 0
		for n := x.find(&from, &to, need); n != nil; n = x.find(&from, &to, need) {
			at, s := n.Value, n.Value.stairs
			if at.task != nil && s.pass != x.queue.passes && (exact || x.moved(at, &to)) {
				from = n.Key
				x.rebuild(s)
				continue
			}
			if from = after(n.Key); c.selector != x.selector && !c.selector.Matches(s.host.Labels) {
				continue
			}
			if s.search != x.searches {
				s.search, s.places, s.listed = x.searches, 0, 0
			}
			here := 1
			if !c.apart && need.Replicas > 1 {
				here = at.free.Holds(need.Request)
			}
			places, s.places = places+max(here-s.places, 0), max(here, s.places)
			if !yield(at, places) {
				return
			}
		}
	}
}

// hasRoom reports false only if a task that needs at least so much would not fit even without all behind the key.
func (x *index) hasRoom(c *class, need *tasktree.Need, key tasktree.Key) bool {
	for _, places := range x.steps(c, need, key, false) {
		if places >= need.Replicas {
			return true
		}
	}
	return false
}

// fewBehind appends the tasks behind a key that could give way, and reports false if they are too many to list.
func (x *index) fewBehind(key tasktree.Key, tasks []*scheduler.Task) (_ []*scheduler.Task, all bool) {
	const most = 32
	x.catchUp()
	from, to := tasktree.Key{Rank: math.MinInt64 + 1}, backwards(key, 0)
	for len(tasks) <= most {
		n := x.find(&from, &to, new(tasktree.Need))
		switch {
		case n == nil:
			return tasks, true
		case n.Value.stairs.pass != x.queue.passes && x.moved(n.Value, &to):
			from = n.Key
			x.rebuild(n.Value.stairs)
		default:
			if from = after(n.Key); !slices.Contains(tasks, n.Value.task) {
				tasks = append(tasks, n.Value.task)
			}
		}
	}
	return tasks, false
}
