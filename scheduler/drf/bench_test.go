package drf_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/simctl/simctl/experiments"
)

const overloaded = `
topology: {clusters: [{name: main, hosts: [{name: h, count: 1000, cores: 64, memory: 256GiB}]}]}
scheduler: {queue: drf, period: 10s}
workload:
  generate:
    tasks: 100000
    load: 1.2
    duration: {distribution: lognormal, median: 30m, sigma: 1}
    cores: {values: [1, 2, 4, 8, 16], weights: [35, 30, 20, 10, 5]}
    memory_per_core: [1GiB, 2GiB, 4GiB, 8GiB]
    utilization: 0.6
    tenants: 50
    priority: [0, 1, 2]
`

func BenchmarkThreePrioritiesAt120Percent(b *testing.B) {
	path := filepath.Join(b.TempDir(), "experiment.yaml")
	if err := os.WriteFile(path, []byte(overloaded), 0o600); err != nil {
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
