//go:build unix

package main

import (
	"fmt"
	"path/filepath"
)

// A deepCase is an overloaded cluster in bench/deep-queues, perhaps with settings changed.
type deepCase struct {
	name, file   string
	hosts, tasks int // as the file has them
	settings     []string
}

// quadratic is the case whose time grows with the square of the cluster, and which is not run on a larger one.
const quadratic = "`guarantees`"

var deepCases = []deepCase{
	{"`easy`, tasks that all differ", "backfill-many-shapes", 20, 20_000, nil},
	{"`greedy`, the same", "backfill-many-shapes", 20, 20_000, []string{"scheduler.backfill=greedy"}},
	{"`easy` with `DifferentHost`", "easy-differenthost", 50, 20_000, nil},
	{"`fairshare` and `easy`, 500 tenants", "fairshare-easy", 50, 40_000, nil},
	{"The same with `depth: 100`", "fairshare-easy", 50, 40_000, []string{"scheduler.backfill.depth=100"}},
	{"`priority`, `greedy` and preemption", "priority-greedy-preemption", 500, 40_000, nil},
	{quadratic, "tenant-queues", 500, 20_000, nil},
	{"`drf`", "tenant-queues", 500, 20_000, []string{"scheduler.queue=drf"}},
	{"`pools`", "tenant-queues", 500, 20_000, []string{"scheduler.queue=pools"}},
	{"`srtf`, on GPUs", "gpus", 50, 3000, []string{"scheduler.queue=srtf"}},
	{"`las`, the same", "gpus", 50, 3000, []string{"scheduler.queue=las"}},
	{"`FGD`, the same", "gpus", 50, 3000, []string{"scheduler=FGD"}},
}

// deepQueues sets each case's processor time against fifo's on the same input, and against its own at ten times the size.
func (b *bench) deepQueues() (table, error) {
	const least = 0.1 // s; fifo counts as taking so long, since less is mostly a process's start
	t := newTable("Each time is "+medianOf(b.runs)+", or at ten times the size one run.",
		"Case", "Hosts", "Tasks", "Time", "Times `fifo`", "Ten times the tasks", "And the hosts")
	for _, c := range deepCases {
		file := job{experiment: filepath.Join("bench", "deep-queues", c.file+".yaml"), tasks: c.tasks, flags: []string{"--jobs", "1"}}
		own := file.with(c.settings...)
		costs, err := b.medians(b.runs, own, file.with("scheduler=Mem"))
		if err != nil {
			return t, err
		}
		longer := own.with(fmt.Sprint("workload.generate.tasks=", 10*c.tasks))
		longer.tasks *= 10
		jobs := []job{longer, longer.with(fmt.Sprint("topology.clusters.0.hosts.0.count=", 10*c.hosts))}
		if c.name == quadratic {
			jobs = jobs[:1]
		}
		large, err := b.medians(1, jobs...)
		if err != nil {
			return t, err
		}
		times := func(a, b float64) string { return fmt.Sprintf("%.1f", a/b) }
		base := costs[0].processor
		growth := [2]string{1: "not run"}
		for i, spent := range large {
			growth[i] = times(spent.processor, base)
		}
		t.add(c.name, fmt.Sprint(c.hosts), fmt.Sprint(c.tasks), seconds(base), times(base, max(costs[1].processor, least)), growth[0], growth[1])
	}
	return t, nil
}
