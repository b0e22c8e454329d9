package ordered_test

import (
	"fmt"

	"github.com/simctl/simctl/experiments"
	"github.com/simctl/simctl/scheduler"
	"github.com/simctl/simctl/scheduler/ordered"
)

// An experiment that is run with this registry can say "queue: widest", with any backfilling.
func ExampleNew() {
	registry := experiments.DefaultRegistry()
	err := registry.Add(scheduler.QueuePlugin("widest", "the most cores first", scheduler.NoOptions{},
		func(_ scheduler.NoOptions, rules scheduler.Rules) (scheduler.Queue, error) {
			return ordered.New(ordered.Discipline{Rank: func(t *scheduler.Task) int64 { return -int64(t.Total().Cores) }}, rules)
		}))
	queues := registry.All(scheduler.KindQueue)
	fmt.Println(queues[len(queues)-1].Name, err)
	// Output: widest <nil>
}
