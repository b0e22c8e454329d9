// Package fifo is the queue that serves tasks in the order in which they became ready.
package fifo

import (
	"slices"

	"github.com/simctl/simctl/scheduler"
)

// Plugin describes the queue.
func Plugin() scheduler.Plugin {
	return scheduler.QueuePlugin("fifo", "first come, first served", scheduler.NoOptions{},
		func(scheduler.NoOptions, scheduler.Rules) (scheduler.Queue, error) { return new(queue), nil })
}

type queue struct{ waiting []*scheduler.Task }

func (q *queue) Add(t *scheduler.Task) {
	i, _ := slices.BinarySearchFunc(q.waiting, t, scheduler.ByArrival)
	q.waiting = slices.Insert(q.waiting, i, t)
}

func (q *queue) Remove(t *scheduler.Task) {
	i, _ := slices.BinarySearchFunc(q.waiting, t, scheduler.ByArrival)
	q.removeAt(i)
}

// removeAt closes the gap from the nearer end, so taking the head of a long queue costs nothing.
func (q *queue) removeAt(i int) {
	if i >= len(q.waiting)/2 {
		q.waiting = slices.Delete(q.waiting, i, i+1)
		return
	}
	copy(q.waiting[1:], q.waiting[:i])
	q.waiting = q.waiting[1:]
}

func (q *queue) Pass(p *scheduler.Plan) scheduler.Time {
	for len(q.waiting) > 0 && p.Place(q.waiting[0], nil) {
		p.Commit()
		q.removeAt(0)
	}
	return scheduler.Never
}
