package sim_test

import (
	"testing"

	"github.com/simctl/simctl/sim"
	"github.com/simctl/simctl/sim/failure"
	"github.com/simctl/simctl/trace"
)

// The host draws 120 W in the first fragment and 280 W in the second. The task has saved 5 s when the
// host fails. From 10 it loads for 4 s, and then has 5 s of the first fragment left.
func TestFragmentsWaitWhileWorkIsLoaded(t *testing.T) {
	cfg := config(hosts(1, host(1, 1)), job(0, 0, 1))
	withFragments(&cfg, 0, trace.Fragment{Duration: 10 * second, CPU: 100}, trace.Fragment{Duration: 10 * second, CPU: 900})
	cfg.Checkpoint, cfg.Suspend = sim.Checkpoint{Interval: 5 * second}, &sim.Suspend{Resume: 4 * second}
	cfg.Failures.Outages = []failure.Outage{down(0, 5*second, 10*second)}
	r := run(t, cfg)
	r.wantEnds(t, "completed 29s")
	equal(t, "energy", r.hosts[0].Joules, (5+4+5)*120+10*280)
}
