//go:build unix

package main

import (
	"fmt"
	"io"
	"slices"
	"text/tabwriter"
)

var contentionCases = []struct {
	name   string
	sets   []string
	target float64 // for the time under slow, over that under ignore
}{
	{"surf-week", nil, 2},
	{"half the hosts, VCpu ratio 2", []string{"topology.clusters.main.hosts.std.count=139", "scheduler.placement.filters.VCpu.ratio=2"}, 10},
}

// benchContention times surf-week under both kinds of contention, taking turns.
func benchContention(out io.Writer, s simctl, rounds int) error {
	week, err := choose([]string{"surf-week"})
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "Whole process, median of %d.\n\n", rounds)
	table := tabwriter.NewWriter(out, 0, 0, 3, ' ', 0)
	fmt.Fprintln(table, "case\tignore\tslow\tratio\ttarget")
	for _, c := range contentionCases {
		costs := map[string][]cost{}
		for range rounds {
			for _, kind := range []string{"ignore", "slow"} {
				spent, err := s.run(week[0], slices.Concat(c.sets, []string{"contention=" + kind})...)
				if err != nil {
					return fmt.Errorf("%s, %s: %w", c.name, kind, err)
				}
				costs[kind] = append(costs[kind], spent)
			}
		}
		ignore, slow := median(costs["ignore"]).seconds, median(costs["slow"]).seconds
		fmt.Fprintf(table, "%s\t%.2f s\t%.2f s\t%.1f\t%g\n", c.name, ignore, slow, slow/ignore, c.target)
	}
	return table.Flush()
}
