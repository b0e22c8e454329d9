//go:build unix

package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
)

const (
	gangJobs       = 2000
	gangProcessors = 85_000
)

// wideLog returns an SWF log whose jobs take up to 40,000 processors, and often have to wait.
func wideLog() (log []byte) {
	rng, submit := rand.New(rand.NewPCG(1, 1)), 0.0
	for i := range gangJobs {
		bits := []float64{9, math.Log2(40_000)}[i%2]
		width, run := int(math.Exp2(bits*rng.Float64())), int(math.Exp2(5+10.5*rng.Float64()))
		submit += 150 * rng.ExpFloat64()
		log = fmt.Appendf(log, "%d %.0f -1 %d %d -1 -1 %[4]d %d -1 1 1 1 1 1 1 -1 -1\n", i+1, submit, run, width, run+rng.IntN(2*run))
	}
	return log
}

// gangs times a log of wide jobs on one large host, and on the same cores as many hosts.
func (b *bench) gangs() (table, error) {
	t := newTable("Each time is "+medianOf(b.runs)+".", "Backfill", "One host", "Hosts of 20 cores", "Hosts of one core", "Against one host")
	j := job{experiment: b.path("gangs.yaml"), tasks: gangJobs}
	if err := os.WriteFile(b.path("gangs.swf"), wideLog(), 0o666); err != nil {
		return t, err
	}
	if err := os.WriteFile(j.experiment, []byte("workload: gangs.swf\nscheduler: {placement: BestFit}\n"), 0o666); err != nil {
		return t, err
	}
	for _, backfill := range []string{"none", "greedy", "easy"} {
		on := func(cores int) job {
			return j.with("scheduler.backfill="+backfill,
				fmt.Sprintf("topology={clusters: [{name: main, hosts: [{name: std, count: %d, cores: %d, memory: %dGiB}]}]}", gangProcessors/cores, cores, 2*cores))
		}
		costs, err := b.medians(b.runs, on(gangProcessors), on(20), on(1))
		if err != nil {
			return t, err
		}
		one, many := costs[0].seconds, costs[2].seconds
		t.add(code(backfill), seconds(one), seconds(costs[1].seconds), seconds(many), ratio(many, one))
	}
	return t, nil
}
