package experiments_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/simctl/simctl/scheduler"
)

// scalable is an experiment that lacks its number of hosts and of tasks, its load, and the scheduler. Its tasks all differ.
const scalable = `
topology: {clusters: {hosts: {name: h, count: %d, cores: 32, memory: 128GiB}}}
workload:
  generate:
    {tasks: %d, load: %g, cores: [2, 4, 8, 16], memory: {distribution: uniform, min: 1GiB, max: 32GiB},
     replicas: {values: [1, 2, 4], weights: [6, 2, 1]}, priority: [0, 1, 2], tenants: 10}
scheduler: {%s}
output: {tables: []}
`

// Work is counted in statements, which no other program's load can change. A scan of the hosts or of
// the queue for each task would make it sixteen times as much. A sorted structure adds a logarithm, and a
// deeper queue offers more to backfill, so up to half of that passes.
func TestFourTimesTheSizeTakesFourTimesTheWork(t *testing.T) {
	const hosts, tasks = 40, 2500
	simctl := buildCounting(t)
	check := func(scheduler string, load float64, moreHosts ...int) {
		t.Run(scheduler, func(t *testing.T) {
			t.Parallel()
			once := statements(t, simctl, fmt.Sprintf(scalable, hosts, tasks, load, scheduler))
			for _, times := range moreHosts {
				most := 8.0
				if times > 1 && strings.Contains(scheduler, "guarantees") {
					most = 16 // Each ranking hands out the whole cluster anew: see docs/speed.md.
				}
				large := statements(t, simctl, fmt.Sprintf(scalable, times*hosts, 4*tasks, load, scheduler))
				t.Logf("with %d times the hosts, %.1f times the statements", times, float64(large)/float64(once))
				if once < tasks || float64(large) > most*float64(once) {
					t.Errorf("with %d times the hosts, %d statements became %d, want at most %v times as many", times, once, large, most)
				}
			}
		})
	}
	for _, preset := range []string{"Mem", "BestFit", "Random", "Kubernetes"} {
		check("placement: "+preset, 0.9, 4)
	}
	check("placement: {filters: DifferentHost}, backfill: easy", 1.5, 1, 4)
	for _, queue := range selfContainedQueues() {
		for _, backfill := range []scheduler.Backfill{scheduler.BackfillNone, scheduler.BackfillGreedy, scheduler.BackfillEasy} {
			for _, preemption := range []bool{false, true} {
				policy := scheduler.Policy{Queue: queue.Choose(), Rules: scheduler.Rules{Backfill: backfill, Preemption: preemption}}
				if policy.Check() == nil {
					check(fmt.Sprintf("queue: %s, backfill: %v, preemption: %t", queue.Name, backfill, preemption), 1.5, 1, 4)
				}
			}
		}
	}
}

// buildCounting returns a simctl that counts the statements which it executes in simulating.
func buildCounting(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "simctl.exe")
	mustRun(t, ".", "go", "build", "-o", path, "-pgo=off", "-covermode=count",
		"-coverpkg=../cmd/simctl,../engine,../sim/...,../scheduler/...,../filters,../weighers", "../cmd/simctl")
	return path
}

func statements(t *testing.T, simctl, experiment string) (sum int) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "e.yaml"), []byte(experiment), 0o666); err != nil {
		t.Fatal(err)
	}
	mustRun(t, dir, simctl, "run", "e.yaml")
	mustRun(t, dir, "go", "tool", "covdata", "textfmt", "-i", ".", "-o", "counts")
	for line := range strings.Lines(string(must(os.ReadFile(filepath.Join(dir, "counts"))))) {
		if block := strings.Fields(line); len(block) == 3 { // its place, its statements, and how often it ran
			sum += must(strconv.Atoi(block[1])) * must(strconv.Atoi(block[2]))
		}
	}
	return sum
}

func mustRun(t *testing.T, dir, program string, args ...string) {
	t.Helper()
	command := exec.Command(program, args...)
	command.Dir, command.Env = dir, append(os.Environ(), "GOCOVERDIR=.")
	if printed, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", command, err, printed)
	}
}
