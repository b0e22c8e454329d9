package experiments_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/simctl/simctl/experiments"
)

const overloaded = `
topology: {clusters: [{name: main, hosts: [{name: h, count: 1000, cores: 64, memory: 256GiB}]}]}
workload:
  generate:
    tasks: 100000
    load: 1.2
    duration: {distribution: lognormal, median: 30m, sigma: 1}
    cores: {values: [1, 2, 4, 8, 16], weights: [35, 30, 20, 10, 5]}
    memory_per_core: [1GiB, 2GiB, 4GiB, 8GiB]
    utilization: 0.6
    tenants: 50
`

func BenchmarkQueuesAt120Percent(b *testing.B) {
	terms := "\ntenants:\n"
	for i := range 50 {
		terms += fmt.Sprintf("  t%d: {guarantee: {cores: 1000, memory: 4000GiB}}\n", i)
	}
	for _, bench := range []struct{ name, settings string }{
		{"fifo", "scheduler: {queue: fifo}"},
		{"drf", "    priority: [0, 1, 2]\nscheduler: {queue: drf, period: 10s}"},
		{"unguaranteed", "scheduler: {queue: guarantees, period: 10s}"},
		{"guaranteed", "scheduler: {queue: guarantees, period: 10s}" + terms},
		{"newest", "scheduler: {queue: {name: guarantees, beyond: newest}, period: 10s}" + terms},
	} {
		b.Run(bench.name, func(b *testing.B) { benchmarkExperiment(b, overloaded+bench.settings) })
	}
}

// Every task differs, and half as much again is asked of the GPUs as they can do.
func BenchmarkSuspendingQueues(b *testing.B) {
	for _, queue := range []string{"srtf", "las"} {
		for _, hosts := range []int{50, 500} {
			b.Run(fmt.Sprint(queue, "/", hosts), func(b *testing.B) {
				benchmarkExperiment(b, fmt.Sprintf(`
topology: {clusters: {hosts: {name: h, count: %d, cores: 64, memory: 256GiB, gpus: 8}}}
workload:
  generate:
    {tasks: %d, load: 1.5, cores: [2, 4, 8, 16], memory: {distribution: uniform, min: 1GiB, max: 64GiB}, gpus: [1, 1, 2, 4, 8],
     replicas: {values: [1, 2, 4], weights: [6, 2, 1]}, duration: {distribution: lognormal, median: 30m, sigma: 1}}
scheduler: {queue: %s}
output: {tables: []}`, hosts, 60*hosts, queue))
			})
		}
	}
}

func benchmarkExperiment(b *testing.B, experiment string) {
	path := filepath.Join(b.TempDir(), "experiment.yaml")
	if err := os.WriteFile(path, []byte(experiment), 0o600); err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		e, err := experiments.Load(b.Context(), path, experiments.DefaultRegistry())
		if err != nil {
			b.Fatal(err)
		}
		e.Out = b.TempDir()
		if _, err := e.Execute(b.Context(), experiments.Options{}); err != nil {
			b.Fatal(err)
		}
	}
}
