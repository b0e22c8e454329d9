//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// A workload is an experiment that both simulators can run. Unless it is generated, its files
// are reference/speed/<name>.yaml, and <name>.json for OpenDC, in the shared folder.
type workload struct {
	name       string
	tasks      int
	mixedHosts int  // if not zero, it is the mixed workload, generated for so many hosts
	recorded   cost // OpenDC's; docs/speed.md says how
}

var (
	surfWeek    = workload{name: "surf-week", tasks: 6295, recorded: cost{seconds: 9.1, peakMiB: 580}}
	surfSamples = workload{name: "surf-week-samples", tasks: 6295, recorded: cost{seconds: 19.6, peakMiB: 1.1 * 1024}}
	mixed1k     = workload{name: "mixed-1k", tasks: 100_000, mixedHosts: 1000, recorded: cost{seconds: 11.3, peakMiB: 910}}
	mixed10k    = workload{name: "mixed-10k", tasks: 1_000_000, mixedHosts: 10_000, recorded: cost{seconds: 113, peakMiB: 5.3 * 1024}}
	mixed100k   = workload{name: "mixed-100k", tasks: 10_000_000, mixedHosts: 100_000}

	// workloads are those that are set against OpenDC.
	workloads = []workload{
		surfWeek,
		surfSamples,
		{name: "tasks-100k", tasks: 100_000, recorded: cost{seconds: 12.1, peakMiB: 770}},
		{name: "fragments-10m", tasks: 1000, recorded: cost{seconds: 10.4, peakMiB: 1.1 * 1024}},
		mixed1k,
		mixed10k,
	}
)

// The mixed workload: its tasks, as settings of workload.generate, and so many of its hosts.
const (
	mixedTasks = `duration: {distribution: lognormal, median: 30m, sigma: 1},
    cores: {values: [1, 2, 4, 8, 16], weights: [35, 30, 20, 10, 5]},
    memory_per_core: [1GiB, 2GiB, 4GiB, 8GiB], utilization: 0.6`
	mixedTopology = "topology: {clusters: [{name: main, hosts: [{name: std, count: %d, cores: 64, memory: 256GiB}]}]}\n"
)

// job returns the job that runs w, whose trace it generates if this is the first call.
func (b *bench) job(w workload) (job, error) {
	if w.mixedHosts == 0 {
		return job{experiment: filepath.Join(b.shared, "reference", "speed", w.name+".yaml"), tasks: w.tasks}, nil
	}
	j := job{experiment: b.path(w.name + ".yaml"), tasks: w.tasks}
	if _, err := os.Stat(j.experiment); err == nil {
		return j, nil
	}
	settings := fmt.Sprintf("workload.generate={tasks: %d, load: 0.75, capacity: %d, %s}", w.tasks, 64*w.mixedHosts, mixedTasks)
	if _, err := measure(exec.Command(b.path("simctl"), "trace", "generate", b.path(w.name+".parquet"), "--set", settings)); err != nil {
		return job{}, err
	}
	return j, os.WriteFile(j.experiment, fmt.Appendf(nil, mixedTopology+"workload: %s.parquet\n", w.mixedHosts, w.name), 0o666)
}

// floors sets each workload's time beside that of decoding its inputs and encoding its outputs alone.
func (b *bench) floors() (table, error) {
	rounds := min(b.runs, 3)
	t := newTable("Each time is "+medianOf(rounds)+".", "Workload", "Decoding", "Encoding", "Floor", "Whole process", "Against the floor")
	for _, w := range b.workloads {
		j, err := b.job(w)
		if err != nil {
			return t, err
		}
		var decodes, encodes []float64
		for range rounds {
			var floor struct{ Decode, Encode float64 }
			if err := b.probe(&floor, "floor", j.experiment, b.path("floor")); err != nil {
				return t, err
			}
			if err := os.RemoveAll(b.path("floor")); err != nil {
				return t, err
			}
			decodes, encodes = append(decodes, floor.Decode), append(encodes, floor.Encode)
		}
		whole, err := b.medians(rounds, j)
		if err != nil {
			return t, err
		}
		decode, encode := middle(decodes), middle(encodes)
		t.add(code(w.name), seconds(decode), seconds(encode), seconds(decode+encode), seconds(whole[0].seconds), ratio(whole[0].seconds, decode+encode))
	}
	return t, nil
}
