// Package shortest is the queue that serves the task with the smallest estimate first.
package shortest

import (
	"github.com/simctl/simctl/scheduler"
	"github.com/simctl/simctl/scheduler/ordered"
)

// Plugin describes the queue.
func Plugin() scheduler.Plugin {
	return scheduler.QueuePlugin("shortest", "the smallest estimate first", scheduler.NoOptions{},
		func(_ scheduler.NoOptions, rules scheduler.Rules) (scheduler.Queue, error) {
			return ordered.New(ordered.Discipline{Rank: func(t *scheduler.Task) int64 { return int64(t.Estimate) }}, rules)
		})
}
