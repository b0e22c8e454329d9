// Package fifo is the queue that serves tasks in the order in which they became ready.
package fifo

import (
	"github.com/simctl/simctl/scheduler"
	"github.com/simctl/simctl/scheduler/ordered"
)

// Plugin describes the queue.
func Plugin() scheduler.Plugin {
	return scheduler.QueuePlugin("fifo", "first come, first served", scheduler.NoOptions{},
		func(_ scheduler.NoOptions, rules scheduler.Rules) (scheduler.Queue, error) {
			return ordered.New(ordered.Discipline{}, rules)
		})
}
