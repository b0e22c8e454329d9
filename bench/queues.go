//go:build unix

package main

import (
	"cmp"
	"fmt"
	"os"
)

// queueExperiment is the mixed workload with priorities and tenants. It lacks the number of hosts
// and of tasks, their arrivals, and the scheduler.
const queueExperiment = mixedTopology +
	"workload: {generate: {tasks: %d, %s, priority: [0, 1, 2], tenants: 50, " + mixedTasks + "}}\nscheduler: {%s}\n"

// A queueCase is a scheduler on the mixed workload: by default 100,000 tasks at 120% load.
type queueCase struct {
	name, scheduler string
	against         string  // the earlier case that its time is divided by
	target          float64 // for that ratio; zero: none
	tasks           int
	arrivals        string
	guarantees      bool // each tenant is guaranteed a hundredth of the cluster
	isolated        bool // five tenants may have 20 hosts each
}

// atOnce has all tasks arrive within a few seconds, so that all but the first to start wait together.
const atOnce = "rate: 100000/s"

var queueCases = []queueCase{
	{name: "fifo", scheduler: "queue: fifo", against: "fifo"},
	{name: "priority", scheduler: "queue: priority", against: "fifo", target: 3},
	{name: "shortest", scheduler: "queue: shortest", against: "fifo", target: 3},
	{name: "greedy", scheduler: "backfill: greedy", against: "fifo", target: 3},
	{name: "easy, depth 1,000", scheduler: "backfill: {name: easy, depth: 1000}", against: "fifo", target: 20},
	{name: "drf, period 10s", scheduler: "queue: drf, period: 10s", against: "fifo", target: 50},
	{name: "guarantees, period 10s", scheduler: "queue: guarantees, period: 10s", guarantees: true, against: "fifo", target: 50},
	{name: "pools, period 10s", scheduler: "queue: {name: pools, slots: 32}, period: 10s", isolated: true, against: "fifo"},
	{name: "greedy, 100,000 at once", scheduler: "backfill: greedy", arrivals: atOnce, against: "fifo"},
	{name: "greedy, 200,000 at once", scheduler: "backfill: greedy", arrivals: atOnce, tasks: 200_000, against: "greedy, 100,000 at once"},
}

// casesWithoutPeriod may take minutes each.
var casesWithoutPeriod = []queueCase{
	queueCases[0],
	{name: "drf", scheduler: "queue: drf", against: "fifo"},
	{name: "guarantees", scheduler: "queue: guarantees", guarantees: true, against: "fifo"},
	{name: "pools", scheduler: "queue: {name: pools, slots: 32}", isolated: true, against: "fifo"},
}

func (c queueCase) size() int { return cmp.Or(c.tasks, 100_000) }

func (c queueCase) experiment() []byte {
	text := fmt.Appendf(nil, queueExperiment, mixed1k.mixedHosts, c.size(), cmp.Or(c.arrivals, "load: 1.2"), c.scheduler)
	tenants := func(count int, terms string) {
		text = append(text, "tenants:\n"...)
		for i := range count {
			text = fmt.Appendf(text, "  t%d: {%s}\n", i, terms)
		}
	}
	switch {
	case c.guarantees:
		tenants(50, "guarantee: {cores: 640, memory: 2560GiB}")
	case c.isolated:
		tenants(5, "isolated_hosts: 20")
	}
	return text
}

// queues times each case, and sets it against another.
func (b *bench) queues(cases []queueCase) (table, error) {
	t := newTable("Each figure is "+medianOf(b.runs)+".", "Queue", "Time", "Peak memory", "Against", "Ratio", "Target")
	jobs := make([]job, len(cases))
	for i, c := range cases {
		jobs[i] = job{experiment: b.path(c.name + ".yaml"), tasks: c.size()}
		if err := os.WriteFile(jobs[i].experiment, c.experiment(), 0o666); err != nil {
			return t, err
		}
	}
	costs, err := b.medians(b.runs, jobs...)
	if err != nil {
		return t, err
	}
	times := map[string]float64{}
	for i, c := range cases {
		times[c.name] = costs[i].seconds
		factor := times[c.name] / times[c.against]
		t.add(c.name, seconds(costs[i].seconds), mebibytes(costs[i].peakMiB), c.against, fmt.Sprintf("%.1f", factor), atMost(c.target, factor))
	}
	return t, nil
}
