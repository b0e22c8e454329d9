//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// reports sets the time of simctl report against that of the run or sweep that it shows.
func (b *bench) reports() (table, error) {
	t := newTable("Each time is "+medianOf(b.runs)+".", "Results", "Run", "Report", "Ratio", "Size", "Report's peak memory")
	large, err := b.job(mixed10k)
	if err != nil {
		return t, err
	}
	small := job{experiment: filepath.Join("examples", "first", "experiment.yaml")}
	const counts = "sweep.topology.clusters.main.hosts.std.count="
	out := b.path("reported")
	for _, c := range []struct {
		name string
		job
	}{
		{code(mixed10k.name), large},
		{"1,000 runs: 100 settings by 10 seeds", small.with("seeds=10", counts+"{from: 10, to: 34, step: 1}", "sweep.scheduler.placement=[Mem, BestFit, FirstFit, Random]")},
		{"1,000 runs: as many settings", small.with(counts+"{from: 10, to: 259, step: 1}", "sweep.scheduler.placement=[Mem, BestFit, FirstFit, Random]")},
	} {
		var runs, reports []cost
		for range b.runs {
			if err := os.RemoveAll(out); err != nil {
				return t, err
			}
			run, err := measure(exec.Command(b.path("simctl"), append([]string{"run", c.experiment, "--out", out}, c.flags...)...))
			if err != nil {
				return t, err
			}
			report, err := measure(exec.Command(b.path("simctl"), "report", out))
			if err != nil {
				return t, err
			}
			runs, reports = append(runs, run), append(reports, report)
		}
		page, err := os.Stat(filepath.Join(out, "report.html"))
		if err != nil {
			return t, err
		}
		run, report, megabytes := median(runs).seconds, median(reports), float64(page.Size())/1e6
		t.add(c.name, seconds(run), seconds(report.seconds), ratio(report.seconds, run),
			fmt.Sprintf("%.1f MB", megabytes), mebibytes(report.peakMiB))
	}
	return t, nil
}
