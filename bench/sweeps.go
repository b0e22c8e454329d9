//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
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

// sweeps measures how a sweep scales with cores, with runs, and with what is done already.
func (b *bench) sweeps() (table, error) {
	t := newTable("Each figure is "+medianOf(b.runs)+".", "Measure", "Figure", "Against", "Ratio")
	trace, surf := filepath.Join(b.shared, "data", "opendc", "surf-week"), b.path("surf.yaml")
	if err := os.WriteFile(surf, fmt.Appendf(nil, surfSweep, trace), 0o666); err != nil {
		return t, err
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
	results := b.path("results")
	for range b.runs {
		for _, step := range steps {
			folder := filepath.Join(results, step.folder)
			c, err := measure(exec.Command("taskset", append([]string{"-c", step.cores, b.path("simctl"), "run", "--out", folder}, step.args...)...))
			if err != nil {
				return t, err
			}
			if records, err := os.ReadDir(filepath.Join(folder, "runs")); err != nil || len(records) != step.runs {
				return t, fmt.Errorf("%s: simctl finished %d runs, not %d", step.name, len(records), step.runs)
			}
			costs[step.name] = append(costs[step.name], c)
		}
		if err := os.RemoveAll(results); err != nil {
			return t, err
		}
	}

	row := func(name string, format func(float64) string, figure, against float64) {
		t.add(name, format(figure), format(against), ratio(figure, against))
	}
	of := func(step string) cost { return median(costs[step]) }
	row("Time on two cores, against one", seconds, of("two cores").seconds, of("one core").seconds)
	row("Time of a rerun with nothing to do, against the first run", seconds, of("rerun").seconds, of("two cores").seconds)
	row("Peak memory of 1,000 small runs, against 10", mebibytes, of("1,000 runs").peakMiB, of("10 runs").peakMiB)
	return t, nil
}
