package sim_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/simctl/simctl/internal/random"
	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/scheduler"
	"github.com/simctl/simctl/sim"
	"github.com/simctl/simctl/sim/failure"
	"github.com/simctl/simctl/topology"
	"github.com/simctl/simctl/trace"
)

// failing has each host go down for ten minutes about twice a day.
func failing(cfg sim.Config) sim.Config {
	renewal := failure.Renewal{
		MTBF: random.Exponential[units.Time]{Average: 12 * units.Hour}, MTTR: random.Constant[units.Time]{Value: 10 * units.Minute},
	}
	for i, h := range cfg.Topology.Hosts {
		renewal.Domains = append(renewal.Domains, failure.Domain{Name: h.Name, Hosts: []int{i}})
	}
	cfg.Failures.Renewals, cfg.MaxFailures = []failure.Renewal{renewal}, 0
	return cfg
}

func TestTheEventLoopAllocatesNothingPerEvent(t *testing.T) {
	for _, backfill := range []scheduler.Backfill{scheduler.BackfillNone, scheduler.BackfillGreedy} {
		allocations := func(tasks int) float64 {
			cfg := failing(mixed(10, tasks, 0.75))
			cfg.Policy.Rules.Backfill = backfill
			return testing.AllocsPerRun(1, func() {
				if s := runBare(t, cfg); s.TaskFailures < tasks/50 || s.Wait.Max == 0 {
					t.Errorf("too easy a run: %d interruptions, and a longest wait of %gs", s.TaskFailures, s.Wait.Max)
				}
			})
		}
		// Lists still double a few times, for a record high or for the waits that the summary needs.
		if few, many := allocations(10_000), allocations(50_000); many > few+100 {
			t.Errorf("backfill %v: %g allocations for 10,000 tasks, and %g for 50,000", backfill, few, many)
		}
	}
}

// A cluster's sample passes over hosts at rest. Its plain twin is the sum of the hosts' samples.
func TestAClusterSampleIsTheSumOfItsHostSamples(t *testing.T) {
	for seed := range uint64(5) {
		rng := rand.New(rand.NewPCG(seed, 0))
		cfg := failing(mixed(70, 60, 0.002*float64(1+seed)))
		cfg.Seed, cfg.Until, cfg.Interval = int64(seed), 24*units.Hour, units.Time(5+rng.IntN(30))*units.Minute
		cfg.Policy.Placement.Random, cfg.Trace.Origin = true, cfg.Trace.Origin.AddDate(1970, 0, 0)
		start := cfg.Trace.Origin.UnixMilli()
		carbon := &topology.Carbon{UnixMilli: []int64{start, start + 1e6, start + 1.1e6, start + 5e7}, Intensity: []float64{300, 20, 77.7, 150}}
		cfg.Topology.Clusters = []topology.Cluster{{Name: "a", Carbon: carbon}, {Name: "b"}}
		for i := range cfg.Topology.Hosts {
			h := &cfg.Topology.Hosts[i]
			h.Cluster, h.Spec = i/40, host(64, 256)
			h.Power.Idle, h.Power.Down = units.Watts(100*rng.Float64()), units.Watts(rng.IntN(2))
		}
		withFragments(&cfg, 3, trace.Fragment{Duration: units.Hour, CPU: 300}, trace.Fragment{Duration: units.Hour})

		r := run(t, cfg)
		for i, got := range r.clusterSamples {
			hosts := r.hostSamples[i/2*70:][[]int{0, 40}[got.Of]:[]int{40, 70}[got.Of]]
			var want sim.Sample
			for _, h := range hosts {
				want.HostsUp, want.HostsActive, want.Allocated = want.HostsUp+h.HostsUp, want.HostsActive+h.HostsActive, want.Allocated.Plus(h.Allocated)
				want.Joules, want.CarbonGrams = want.Joules+h.Joules, want.CarbonGrams+h.CarbonGrams
				want.CPUUtilization += h.CPUUtilization / float64(len(hosts))
			}
			what := fmt.Sprintf("seed %d, cluster %d at %v", seed, got.Of, got.Time)
			equal(t, what, []any{got.HostsUp, got.HostsActive, got.Allocated}, []any{want.HostsUp, want.HostsActive, want.Allocated})
			near(t, what+": joules", got.Joules, want.Joules)
			near(t, what+": carbon", got.CarbonGrams, want.CarbonGrams)
			near(t, what+": utilization", got.CPUUtilization, want.CPUUtilization)
		}
		equal(t, "cluster samples", len(r.clusterSamples), 2*int((cfg.Until+cfg.Interval-1)/cfg.Interval))
	}
}

// With this many tasks running, the run looks ahead at finishes, of which failures have made some stale.
func TestALargeRunWithFailuresGivesEachTaskItsWholeTime(t *testing.T) {
	cfg := failing(mixed(250, 10_000, 0.75))
	cfg.Interval = 0
	completed := 0
	for _, a := range run(t, cfg).attempts {
		if a.Outcome != sim.AttemptCompleted {
			continue
		}
		if completed++; a.End-a.Start != a.Task.Duration {
			t.Fatalf("task %s of %v ran from %v to %v", a.Task.ID, a.Task.Duration, a.Start, a.End)
		}
	}
	equal(t, "completed attempts", completed, 10_000)
}
