package pools

import (
	"slices"

	"github.com/simctl/simctl/scheduler"
)

// A waitlist holds the tasks that wait for one pool. It keeps them by kind, so
// that a pass over a long queue need look at only one of each kind that does not fit.
type waitlist struct {
	tenant string
	lines  map[kind][]*scheduler.Task // each by arrival, and none empty
}

// A kind is all that decides, filters aside, whether a task of one pool can start.
type kind struct {
	shape   *scheduler.Shape
	hosts   int
	limited *scheduler.Tenant // its tenant, if that has a limit
}

func kindOf(t *scheduler.Task) kind {
	k := kind{shape: t.Shape(), hosts: hostsAsked(t)}
	if t.Tenant.Limit != nil {
		k.limited = t.Tenant
	}
	return k
}

func (w *waitlist) add(t *scheduler.Task) {
	if w.lines == nil {
		w.lines = map[kind][]*scheduler.Task{}
	}
	k := kindOf(t)
	i, _ := slices.BinarySearchFunc(w.lines[k], t, scheduler.ByArrival)
	w.lines[k] = slices.Insert(w.lines[k], i, t)
}

func (w *waitlist) remove(t *scheduler.Task) {
	k := kindOf(t)
	i, _ := slices.BinarySearchFunc(w.lines[k], t, scheduler.ByArrival)
	w.removeAt(k, i)
}

// removeAt moves the tasks before the gap, and leaves those after it where a turn has them.
func (w *waitlist) removeAt(k kind, i int) {
	line := w.lines[k]
	if len(line) == 1 {
		delete(w.lines, k)
		return
	}
	copy(line[1:], line[:i])
	w.lines[k] = line[1:]
}

// A turn goes through a waitlist by arrival. Adding a task to the waitlist ends it.
type turn struct {
	list    *waitlist
	cursors []cursor // by their first task, the earliest last
	current cursor   // its first task is the one in hand
}

// A cursor is the part of one kind's line that a turn has yet to reach.
type cursor struct {
	kind
	tasks    []*scheduler.Task
	hopeless bool
}

func latestFirst(a, b cursor) int { return scheduler.ByArrival(b.tasks[0], a.tasks[0]) }

// after returns a turn through the tasks that arrived after one that is not waiting; nil is all.
func (w *waitlist) after(last *scheduler.Task) turn {
	cursors := make([]cursor, 0, len(w.lines))
	for k, line := range w.lines {
		if last != nil {
			i, _ := slices.BinarySearchFunc(line, last, scheduler.ByArrival)
			line = line[i:]
		}
		if len(line) > 0 {
			cursors = append(cursors, cursor{kind: k, tasks: line})
		}
	}
	slices.SortFunc(cursors, latestFirst)
	return turn{list: w, cursors: cursors}
}

// next takes the next task in hand, nil at the end, and tells whether the turn despairs of its kind.
func (r *turn) next() (t *scheduler.Task, hopeless bool) {
	if c := r.current; len(c.tasks) > 1 {
		c.tasks = c.tasks[1:]
		i, _ := slices.BinarySearchFunc(r.cursors, c, latestFirst)
		r.cursors = slices.Insert(r.cursors, i, c)
	}
	if len(r.cursors) == 0 {
		r.current = cursor{}
		return nil, false
	}
	last := len(r.cursors) - 1
	r.current, r.cursors = r.cursors[last], r.cursors[:last]
	return r.current.tasks[0], r.current.hopeless
}

// remove takes the task in hand off the waitlist, without reading it: it may have expired.
func (r *turn) remove() {
	k := r.current.kind
	r.list.removeAt(k, len(r.list.lines[k])-len(r.current.tasks))
}

// despair notes that no later task of the kind in hand can fit.
func (r *turn) despair() { r.current.hopeless = true }

// dropKind passes over the later tasks of the kind in hand.
func (r *turn) dropKind() { r.current = cursor{} }
