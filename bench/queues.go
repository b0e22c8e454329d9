//go:build unix

package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"text/tabwriter"
)

// mixed is the mixed workload on 1,000 hosts. It lacks the number of tasks, their arrivals, and the scheduler.
const mixed = `
topology: {clusters: [{name: main, hosts: [{name: std, count: 1000, cores: 64, memory: 256GiB}]}]}
workload:
  generate:
    tasks: %d
    %s
    duration: {distribution: lognormal, median: 30m, sigma: 1}
    cores: {values: [1, 2, 4, 8, 16], weights: [35, 30, 20, 10, 5]}
    memory_per_core: [1GiB, 2GiB, 4GiB, 8GiB]
    utilization: 0.6
    priority: [0, 1, 2]
    tenants: 50
scheduler: {%s}
`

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
	text := fmt.Appendf(nil, mixed, c.size(), cmp.Or(c.arrivals, "load: 1.2"), c.scheduler)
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

// benchQueues times each case, and sets it against another.
func benchQueues(out io.Writer, s simctl, cases []queueCase, rounds int) error {
	path := filepath.Join(s.scratch, "mixed.yaml")
	costs := map[string][]cost{}
	for range rounds {
		for _, c := range cases {
			if err := os.WriteFile(path, c.experiment(), 0o666); err != nil {
				return err
			}
			spent, err := s.complete(path, c.size())
			if err != nil {
				return fmt.Errorf("%s: %w", c.name, err)
			}
			fmt.Fprintf(os.Stderr, "%s: %.2f s\n", c.name, spent.seconds)
			costs[c.name] = append(costs[c.name], spent)
		}
	}

	fmt.Fprintf(out, "Whole process, median of %d.\n\n", rounds)
	table := tabwriter.NewWriter(out, 0, 0, 3, ' ', 0)
	fmt.Fprintln(table, "queue\ttime\tmemory\tagainst\tratio\ttarget")
	for _, c := range cases {
		spent, target := median(costs[c.name]), ""
		if c.target > 0 {
			target = fmt.Sprint(c.target)
		}
		fmt.Fprintf(table, "%s\t%.2f s\t%.0f MiB\t%s\t%.1f\t%s\n",
			c.name, spent.seconds, spent.peakMiB, c.against, spent.seconds/median(costs[c.against]).seconds, target)
	}
	return table.Flush()
}
