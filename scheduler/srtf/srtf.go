// Package srtf is the queue that runs the tasks with the shortest remaining time, and suspends the others.
package srtf

import (
	"math"

	"github.com/simctl/simctl/scheduler"
	"github.com/simctl/simctl/scheduler/internal/ranked"
)

type options struct {
	By string `yaml:"by" enum:"time,gpu_time" help:"ranks by the remaining time, or by that times the task's GPUs"`
}

// Plugin describes the queue.
func Plugin() scheduler.Plugin {
	return scheduler.QueuePlugin("srtf", "the shortest remaining time first, suspending longer tasks", options{By: "time"},
		func(o options, rules scheduler.Rules) (scheduler.Queue, error) {
			rank := remainingTime
			if o.By == "gpu_time" {
				rank = remainingGPUTime
			}
			return ranked.New(rank), ranked.Check(rules, "srtf", "shortest")
		}).WithRules(ranked.Rules).WithTraits(scheduler.Traits{Suspends: true})
}

func remainingTime(p *scheduler.Plan, t *scheduler.Task) int64 { return int64(p.Remaining(t)) }

func remainingGPUTime(p *scheduler.Plan, t *scheduler.Task) int64 {
	gpus := int64(t.Total().GPUs)
	return gpus * min(remainingTime(p, t), math.MaxInt64/max(gpus, 1))
}
