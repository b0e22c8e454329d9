package sim_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/scheduler"
	"github.com/simctl/simctl/sim"
	"github.com/simctl/simctl/sim/failure"
	"github.com/simctl/simctl/trace"
)

// paced returns cfg with a pace for each host.
func paced(cfg sim.Config, byHost ...float64) sim.Config {
	topo := *cfg.Topology
	topo.Hosts, cfg.Topology = slices.Clone(topo.Hosts), &topo
	for i, pace := range byHost {
		spec := *topo.Hosts[i].Spec
		spec.Pace, topo.Hosts[i].Spec = pace, &spec
	}
	return cfg
}

// By 25 s the task has saved twice, 20 s of work each time, and worked 3 s more. The other 60 s of work
// take 120 s on the slow host, with 11 checkpoints.
func TestSavedWorkCarriesOverToAHostOfAnotherSpeed(t *testing.T) {
	cfg := paced(config(hosts(2, host(1, 1)), job(0, 100, 1)), 2, 0.5)
	cfg.Checkpoint = sim.Checkpoint{Interval: 10 * second, Duration: second}
	cfg.Failures.Outages = []failure.Outage{down(0, 25*second, units.Never)}
	r := run(t, cfg)
	r.wantEnds(t, "completed 156s")
	equal(t, "lost", r.tasks[0].Lost, 3*second)
}

// eager starts what it can, and notes what it is told to expect.
type eager struct {
	waiting []*scheduler.Task
	notes   *[]string
}

func (q *eager) Add(t *scheduler.Task)                   { q.waiting = append(q.waiting, t) }
func (q *eager) Remove(*scheduler.Task)                  {}
func (q *eager) Stopped(scheduler.Time, *scheduler.Task) {}

func (q *eager) Started(_ scheduler.Time, t *scheduler.Task) {
	*q.notes = append(*q.notes, fmt.Sprint("started ", t.Expected))
}

func (q *eager) Pass(p *scheduler.Plan) scheduler.Time {
	for _, t := range q.waiting {
		before := p.Expected(t)
		p.Place(t, nil)
		*q.notes = append(*q.notes, fmt.Sprint(p.Paced(), before, p.Expected(t)))
	}
	q.waiting = nil
	return scheduler.Never
}

func TestAQueueKnowsWhatATaskTakesOnItsHosts(t *testing.T) {
	var notes []string
	cfg := config(hosts(1, host(1, 1)), job(0, 10, 1))
	cfg.Trace.Tasks[0].Estimate = 40 * second
	cfg.Policy.Queue = scheduler.QueuePlugin("eager", "", scheduler.NoOptions{},
		func(scheduler.NoOptions, scheduler.Rules) (scheduler.Queue, error) { return &eager{notes: &notes}, nil }).Choose()
	run(t, cfg)
	run(t, paced(cfg, 4))
	equal(t, "notes", notes, []string{"false 40s 40s", "started 40s", "true 40s 10s", "started 10s"})
}

// busy returns a run with fragments, checkpoints, outages and contention, in which all work is so many times as long.
func busy(seed uint64, times units.Time) sim.Config {
	draw := rand.New(rand.NewPCG(seed, 0))
	var tasks []trace.Task
	for i := range 12 {
		tasks = append(tasks, job(float64(3*i), 0, 1+draw.IntN(2)))
	}
	cfg := config(hosts(2, host(2, 1)), tasks...)
	for i := range tasks {
		fragments := make([]trace.Fragment, 1+draw.IntN(4))
		for j := range fragments {
			fragments[j] = trace.Fragment{Duration: times * units.Time(1+draw.IntN(9000)), CPU: units.MHz(draw.IntN(2000))}
		}
		withFragments(&cfg, i, fragments...)
	}
	cfg.Policy.Placement.Filters, cfg.SlowContention = overcommit(2).filters(), seed%2 == 0
	cfg.Policy.Rules.Backfill = scheduler.BackfillGreedy
	cfg.Checkpoint = sim.Checkpoint{Interval: 4 * second, Duration: second / 2}
	cfg.Failures.Outages = []failure.Outage{down(0, 11*second, 13*second), down(1, 27*second, 35*second)}
	return cfg
}

func TestDoublingEverySpeedEqualsHalvingAllWork(t *testing.T) {
	var halved []*result
	for seed := range uint64(40) {
		halved = append(halved, run(t, busy(seed, 1)))
	}
	for seed, want := range halved {
		got := run(t, paced(busy(uint64(seed), 2), 2, 2))
		for i := range got.tasks {
			got.tasks[i].Task = want.tasks[i].Task
		}
		equal(t, "tasks", got.tasks, want.tasks)
		equal(t, "hosts", got.hosts, want.hosts)
	}
}

// The gang is reserved for 50 s. The last task's 80 s of work take 40 s, so it goes ahead, audited or not.
func TestEasyBackfillsByWhatATaskTakesOnItsHosts(t *testing.T) {
	for _, audit := range []bool{false, true} {
		cfg := config(hosts(1, host(2, 1)), job(0, 100, 1), job(1, 20, 2), job(2, 80, 1))
		cfg.Policy.Rules.Backfill, cfg.Audit = scheduler.BackfillEasy, audit
		run(t, paced(cfg, 2)).wantEnds(t, "completed 50s", "completed 60s", "completed 42s")
	}
}
