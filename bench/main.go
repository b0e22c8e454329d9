//go:build unix

// Bench builds simctl, times it as a whole process, and sets that beside OpenDC's
// figures for the same work. docs/speed.md gives the method. From the project's root:
//
//	go run ./bench [-runs N] [-shared DIR] [WORKLOAD...]
//	go run ./bench [-runs N] [-shared DIR] sweeps
//	go run ./bench [-runs N] [-shared DIR] contention
//	go run ./bench [-runs N] queues
//	go run ./bench [-runs N] queues-no-period
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"text/tabwriter"
)

func main() {
	runs := flag.Int("runs", 5, "how many times to run each workload")
	shared := flag.String("shared", filepath.Join("..", "shared"), "the `folder` of public traces and reference experiments")
	flag.Parse()
	if err := bench(flag.Args(), *shared, *runs); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

// A result sets the two simulators' costs for a workload side by side.
type result struct {
	workload       string
	simctl, openDC cost
}

func bench(names []string, shared string, runs int) (err error) {
	if runs < 1 {
		return fmt.Errorf("-runs is %d; give 1 or more", runs)
	}
	suite := map[string]func(simctl) error{
		"sweeps":           func(s simctl) error { return benchSweeps(os.Stdout, s, runs) },
		"contention":       func(s simctl) error { return benchContention(os.Stdout, s, runs) },
		"queues":           func(s simctl) error { return benchQueues(os.Stdout, s, queueCases, runs) },
		"queues-no-period": func(s simctl) error { return benchQueues(os.Stdout, s, casesWithoutPeriod, runs) },
	}[strings.Join(names, " ")]
	chosen, err := choose(names)
	if err != nil && suite == nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "simctl-bench-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	program, err := buildSimctl(scratch, shared)
	if err != nil {
		return err
	}
	if suite != nil {
		return suite(program)
	}

	var results []result
	for _, w := range chosen {
		costs := make([]cost, runs)
		for i := range costs {
			if costs[i], err = program.run(w); err != nil {
				return fmt.Errorf("%s: %w", w.name, err)
			}
		}
		results = append(results, result{w.name, median(costs), w.openDC})
	}
	fmt.Printf("Whole process, median of %d, on %d cores (%s/%s, %s). OpenDC's figures are recorded ones.\n\n",
		runs, runtime.NumCPU(), runtime.GOOS, runtime.GOARCH, runtime.Version())
	return report(os.Stdout, results)
}

func report(out io.Writer, results []result) error {
	table := tabwriter.NewWriter(out, 0, 0, 3, ' ', 0)
	fmt.Fprintln(table, "workload\tsimctl\tOpenDC\ttimes as fast\tsimctl memory\tOpenDC memory\tshare")
	for _, r := range results {
		ours, theirs := r.simctl, r.openDC
		fmt.Fprintf(table, "%s\t%.3f s\t%.1f s\t%.1f\t%.0f MiB\t%.0f MiB\t%.0f%%\n", r.workload,
			ours.seconds, theirs.seconds, theirs.seconds/ours.seconds, ours.peakMiB, theirs.peakMiB, 100*ours.peakMiB/theirs.peakMiB)
	}
	return table.Flush()
}
