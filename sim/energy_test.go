package sim_test

import (
	"strings"
	"testing"
	"time"

	"github.com/simctl/simctl/internal/input"
	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/sim"
	"github.com/simctl/simctl/sim/failure"
	"github.com/simctl/simctl/topology"
	"github.com/simctl/simctl/trace"
)

func TestTasksShareTheirHostsEnergy(t *testing.T) {
	spec := host(3, 1)
	spec.Power.Max = 217
	for _, task := range run(t, config(hosts(1, spec), job(0, 100, 1), job(0, 100, 1), job(0, 100, 1))).tasks {
		near(t, "joules", task.Joules, 21_700.0/3)
	}
}

func TestTotalsDoNotDependOnTheInterval(t *testing.T) {
	cfg := config(hosts(2, host(3, 1)), job(0, 0, 1))
	withFragments(&cfg, 0, trace.Fragment{Duration: 333_333, CPU: 123.4}, trace.Fragment{Duration: 666_667, CPU: 987.6})
	unsampled := run(t, cfg)
	equal(t, "the unused host's joules", unsampled.hosts[1].Joules, 100_000)
	for _, cfg.Interval = range []units.Time{second, 7 * second, units.Hour} {
		r := run(t, cfg)
		equal(t, "hosts", r.hosts, unsampled.hosts)
		equal(t, "summary", r.Summary, unsampled.Summary)
	}
}

func TestSamplesFollowFragments(t *testing.T) {
	cfg := config(hosts(1, host(1, 1)), job(0, 0, 1), job(0, 5, 1))
	withFragments(&cfg, 0, trace.Fragment{Duration: 10 * second, CPU: 100}, trace.Fragment{Duration: 10 * second, CPU: 900})
	cfg.Interval = 10 * second
	core := units.Resources{Cores: units.Core}
	equal(t, "samples", run(t, cfg).clusterSamples, []sim.Sample{
		{Time: 10 * second, TasksRunning: 1, TasksWaiting: 1, HostsUp: 1, HostsActive: 1, Allocated: core, CPUUtilization: 0.1, Power: 120, Joules: 1200, GridPower: 120, GridJoules: 1200},
		{Time: 20 * second, TasksRunning: 1, TasksCompleted: 1, HostsUp: 1, HostsActive: 1, Allocated: core, CPUUtilization: 0.9, Power: 280, Joules: 2800, GridPower: 280, GridJoules: 2800},
		{Time: 25 * second, TasksCompleted: 2, HostsUp: 1, CPUUtilization: 1, Power: 300, Joules: 1500, GridPower: 300, GridJoules: 1500},
	})
}

func TestDemandBeyondCapacityIsStolen(t *testing.T) {
	cfg := config(hosts(1, host(2, 1)), job(0, 3600, 2), job(0, 1800, 1))
	cfg.Policy.Placement.Filters = overcommit(2).filters()
	r := run(t, cfg)
	r.wantEnds(t, "completed 3600s", "completed 1800s")
	equal(t, "host", r.hosts[0], sim.HostRecord{Attempts: 2, CPUAllocation: 1.25, CPUUtilization: 1, StolenCoreHours: 0.5, Joules: 300 * 3600})
}

func TestAHostThatIsDownDrawsItsDownPower(t *testing.T) {
	spec := host(1, 1)
	spec.Power.Down = 7
	cfg := config(hosts(1, spec), job(0, 10, 1))
	cfg.Failures.Outages = []failure.Outage{down(0, -5*second, 20*second)}
	r := run(t, cfg)
	near(t, "joules", r.hosts[0].Joules, 7*20+300*10)
	equal(t, "downtime", r.hosts[0].Downtime, 20*second)
}

var origin = time.Date(2024, 3, 1, 0, 0, 0, 0, time.UTC)

// hourly returns a carbon trace whose first row is that many hours after the origin.
func hourly(first int, intensity ...float64) *topology.Carbon {
	c := &topology.Carbon{Source: "grid.csv", Intensity: intensity}
	for i := range intensity {
		c.UnixMilli = append(c.UnixMilli, origin.Add(time.Duration(first+i)*time.Hour).UnixMilli())
	}
	return c
}

func TestCarbonIsAStepFunctionThatHoldsBeyondItsRange(t *testing.T) {
	cfg := config(hosts(1, host(1, 1)), job(0, 5*3600, 1))
	cfg.Trace.Origin, cfg.Topology.Clusters[0].Carbon = origin, hourly(1, 100, 200, 400)
	r := run(t, cfg)
	near(t, "grams", r.tasks[0].CarbonGrams, 0.3*(100+100+200+400+400))
	equal(t, "warnings", len(r.Warnings), 1)

	cfg.Topology.Clusters[0].Carbon = hourly(-1, 9, 1, 1, 1, 1, 1)
	r = run(t, cfg)
	near(t, "kilograms", r.CarbonKg, 0.3*5/1000)
	equal(t, "warnings", len(r.Warnings), 0)
}

func TestACarbonTraceMustMeetTheRun(t *testing.T) {
	for name, c := range map[string]struct {
		origin time.Time
		first  int
	}{"no origin": {}, "before": {origin, -2}, "after": {origin, 2}} {
		cfg := config(hosts(1, host(1, 1)), job(0, 3600, 1))
		cfg.Trace.Origin, cfg.Topology.Clusters[0].Carbon = c.origin, hourly(c.first, 100, 200)
		if err := cfg.Check(); !input.IsError(err) || !strings.Contains(err.Error(), "grid.csv") {
			t.Errorf("%s: Check returned %v", name, err)
		}
	}
}
