//go:build unix

package main

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"text/tabwriter"
)

// surfSweep is three policies by ten seeds, with failures. It lacks the trace's path.
const surfSweep = `
topology:
  clusters:
    - name: main
      hosts: [{name: std, count: 277, cores: 16, speed: 2100MHz, memory: 100000MiB, power: {model: sqrt, idle: 32W, max: 180W}}]
workload: %q
failures: {mtbf: 30d, mttr: 2h}
seeds: 10
sweep: {scheduler.placement: [Mem, BestFit, Random]}
`

// benchSweeps measures how a sweep scales with cores, with runs, and with what is done already.
func benchSweeps(out io.Writer, s simctl, rounds int) error {
	trace, err := filepath.Abs(filepath.Join(s.shared, "data", "opendc", "surf-week"))
	if err != nil {
		return err
	}
	surf := filepath.Join(s.scratch, "surf.yaml")
	if err := os.WriteFile(surf, fmt.Appendf(nil, surfSweep, trace), 0o666); err != nil {
		return err
	}
	small := filepath.Join("examples", "first", "experiment.yaml")
	steps := []struct {
		name, cores, folder string
		runs                int
		args                []string
	}{
		{"one core", "0", "one", 30, []string{surf}},
		{"two cores", "0,1", "two", 30, []string{surf}},
		{"rerun", "0,1", "two", 30, []string{surf}},
		{"10 runs", "0,1", "few", 10, []string{small, "--set", "seeds=10"}},
		{"1,000 runs", "0,1", "many", 1000, []string{small, "--set", "seeds=1000"}},
	}
	costs := map[string][]cost{}
	results := filepath.Join(s.scratch, "results")
	for range rounds {
		for _, step := range steps {
			folder := filepath.Join(results, step.folder)
			c, err := measure(exec.Command("taskset", append([]string{"-c", step.cores, s.executable, "run", "--out", folder}, step.args...)...))
			if err != nil {
				return err
			}
			if records, err := os.ReadDir(filepath.Join(folder, "runs")); err != nil || len(records) != step.runs {
				return fmt.Errorf("%s: simctl finished %d runs, not %d", step.name, len(records), step.runs)
			}
			costs[step.name] = append(costs[step.name], c)
		}
		if err := os.RemoveAll(results); err != nil {
			return err
		}
	}

	fmt.Fprintf(out, "Whole process, median of %d.\n\n", rounds)
	table := tabwriter.NewWriter(out, 0, 0, 3, ' ', 0)
	row := func(name, format string, figure, against float64) {
		fmt.Fprintf(table, "%s\t"+format+"\t"+format+"\t%.2f\n", name, figure, against, figure/against)
	}
	of := func(step string) cost { return median(costs[step]) }
	fmt.Fprintln(table, "sweep\tfigure\tagainst\tratio")
	row("two cores against one", "%.2f s", of("two cores").seconds, of("one core").seconds)
	row("rerun against first run", "%.2f s", of("rerun").seconds, of("two cores").seconds)
	row("1,000 small runs against 10", "%.0f MiB", of("1,000 runs").peakMiB, of("10 runs").peakMiB)
	return table.Flush()
}
