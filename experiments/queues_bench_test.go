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
