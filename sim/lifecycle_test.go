package sim_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/simctl/simctl/internal/input"
	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/scheduler"
	"github.com/simctl/simctl/sim"
	"github.com/simctl/simctl/sim/failure"
	"github.com/simctl/simctl/topology"
	"github.com/simctl/simctl/trace"
)

func TestOneCoreRunsTasksInTurn(t *testing.T) {
	for length, want := range map[float64][]string{
		10:    {"completed 10s", "completed 20s", "completed 30s"},
		0.001: {"completed 0.001s", "completed 0.002s", "completed 0.003s"},
		0:     {"completed 0s", "completed 0s", "completed 0s"},
	} {
		run(t, config(hosts(1, host(1, 1)), job(0, length, 1), job(0, length, 1), job(0, length, 1))).wantEnds(t, want...)
	}
}

func TestAPassSeesItsOwnPlacements(t *testing.T) {
	task := job(0, 10, 1)
	task.Request.Memory = units.GiB
	cfg := config(hosts(2, host(4, 8)), task, task)
	cfg.Policy.Placement = plugin(scheduler.KindPreset, "Mem").Placement()
	r := run(t, cfg)
	equal(t, "hosts", []int32{r.tasks[0].Host, r.tasks[1].Host}, []int32{0, 1})
}

func TestARejectedTaskBlocksNobody(t *testing.T) {
	big, gpu := job(0, 10, 8), job(0, 10, 1)
	big.Request.Memory, gpu.Request.GPUs = 32*units.GiB, units.GPU
	cfg := config([]*topology.Spec{host(16, 8), host(4, 64)}, big, gpu, job(0, 5, 1))
	r := run(t, cfg)
	r.wantEnds(t, "rejected 0s", "rejected 0s", "completed 5s")
	counts, err := sim.Rejections(cfg)
	if err != nil || !strings.Contains(r.tasks[0].Reason, "cores and memory") || !strings.Contains(r.tasks[1].Reason, "GPUs") {
		t.Errorf("reasons %q and %q, error %v", r.tasks[0].Reason, r.tasks[1].Reason, err)
	}
	equal(t, "rejections", counts, map[string]int{r.tasks[0].Reason: 1, r.tasks[1].Reason: 1})
}

func endless(hosts ...int) []failure.Trace {
	return []failure.Trace{{Rows: []failure.Row{{Interval: second, Duration: second, Intensity: 0.5}}, Repeat: true, Hosts: hosts}}
}

func TestEndlessFailuresAndSamplesDoNotKeepARunGoing(t *testing.T) {
	cfg := config(hosts(2, host(4, 8)), job(0, 10, 5))
	cfg.Interval, cfg.Failures.Traces = second, endless(0, 1)
	run(t, cfg).wantEnds(t, "rejected 0s")
}

func TestARunEndsWhenItsHostsAreNeverAllUp(t *testing.T) {
	gang := job(0, 10, 4)
	gang.Replicas = 2
	cfg := config(hosts(2, host(4, 8)), gang)
	cfg.Failures.Traces = endless(0, 1)
	cfg.Failures.Traces[0].Rows[0].Interval = 0
	r := run(t, cfg)
	r.wantEnds(t, "unfinished 9999s") // The 10,000th outage begins then.
	equal(t, "warnings", len(r.Warnings), 1)
}

func TestAnEmptyTraceHasNoMeans(t *testing.T) {
	cfg := config(hosts(1, host(1, 1)))
	cfg.Interval = second
	r := run(t, cfg)
	equal(t, "summary", r.Summary, sim.Summary{})
	equal(t, "hosts", r.hosts, []sim.HostRecord{{}})
	equal(t, "samples", len(r.clusterSamples), 0)
}

func TestAnInterruptedTaskStartsAgainElsewhere(t *testing.T) {
	cfg := config(hosts(2, host(2, 1)), job(0, 100, 2))
	cfg.Failures.Outages = []failure.Outage{down(0, 40*second, 500*second)}
	r := run(t, cfg)
	r.wantEnds(t, "completed 140s")
	task := r.tasks[0]
	equal(t, "host, attempts, failures", []int32{task.Host, task.Attempts, task.Failures}, []int32{1, 2, 1})
	equal(t, "start, wait, run, lost", []units.Time{task.Start, task.Wait, task.Run, task.Lost}, []units.Time{0, 0, 140 * second, 40 * second})
	equal(t, "outages", r.outages, []sim.OutageRecord{{Host: 0, Start: 40 * second, End: 140 * second}})
	near(t, "lost core-hours", r.LostCoreHours, 80.0/3600)
}

func TestAnInterruptedTaskKeepsItsPlaceInTheQueue(t *testing.T) {
	cfg := config(hosts(1, host(1, 1)), job(0, 10, 1), job(1, 10, 1))
	cfg.Failures.Outages = []failure.Outage{down(0, 5*second, 7*second)}
	r := run(t, cfg)
	r.wantEnds(t, "completed 17s", "completed 27s")
	equal(t, "waits", []units.Time{r.tasks[0].Wait, r.tasks[1].Wait}, []units.Time{2 * second, 16 * second})
}

func TestReplicasStopAndRestartTogether(t *testing.T) {
	gang := job(0, 100, 1)
	gang.Replicas = 3
	cfg := config(hosts(2, host(2, 1)), gang)
	cfg.Failures.Outages = []failure.Outage{down(1, 40*second, 60*second)}
	source := &cfg.Trace.Tasks[0]
	equal(t, "attempts", run(t, cfg).attempts, []sim.AttemptRecord{
		{Task: source, Attempt: 1, Host: 0, Replicas: 2, End: 40 * second, Outcome: sim.AttemptFailed, Lost: 40 * second},
		{Task: source, Attempt: 1, Host: 1, Replicas: 1, End: 40 * second, Outcome: sim.AttemptFailed, Lost: 40 * second},
		{Task: source, Attempt: 2, Host: 0, Replicas: 2, Start: 60 * second, End: 160 * second},
		{Task: source, Attempt: 2, Host: 1, Replicas: 1, Start: 60 * second, End: 160 * second},
	})
}

func TestOrderWithinAnInstant(t *testing.T) {
	// At 10 s the first task finishes before its host fails, and the second arrives to find
	// that host down and the other just back.
	cfg := config(hosts(2, host(1, 1)), job(0, 10, 1), job(10, 5, 1))
	cfg.Failures.Outages = []failure.Outage{down(0, 10*second, 99*second), down(1, 0, 10*second)}
	r := run(t, cfg)
	r.wantEnds(t, "completed 10s", "completed 15s")
	equal(t, "task failures", r.TaskFailures, 0)
}

func TestATaskFailsAtMaxFailures(t *testing.T) {
	cfg := config(hosts(1, host(1, 1)), job(0, 10, 1))
	cfg.MaxFailures, cfg.Failures.Traces = 3, endless(0) // Down from 1, 3 and 5 s.
	run(t, cfg).wantEnds(t, "failed 5s")
}

func TestHostsLostForGoodRejectTheTasksThatNeedThem(t *testing.T) {
	cfg := config([]*topology.Spec{host(4, 1), host(1, 1)}, job(0, 10, 4), job(1, 10, 4), job(2, 10, 1), job(6, 1, 2))
	cfg.Failures.Outages = []failure.Outage{down(0, 5*second, 8*second), down(0, 8*second, units.Never)}
	run(t, cfg).wantEnds(t, "rejected 5s", "rejected 5s", "completed 15s", "rejected 6s")
}

func TestUntilEndsARunExactly(t *testing.T) {
	cfg := config(hosts(1, host(2, 1)), job(0, 10, 1), job(0, 11, 1), job(0, 1, 1), job(10, 1, 1))
	cfg.Until = 10 * second
	r := run(t, cfg)
	r.wantEnds(t, "completed 10s", "unfinished 10s", "unfinished 10s", "unfinished 10s")
	equal(t, "last attempt", r.attempts[1].Outcome, sim.AttemptUnfinished)
	equal(t, "ready", r.tasks[3].Ready, units.Never)

	cfg.Until = 100 * second // The work is done at 12 s.
	r = run(t, cfg)
	equal(t, "makespan and end", []units.Time{r.Makespan, r.End}, []units.Time{12 * second, 100 * second})
	near(t, "joules", r.hosts[0].Joules, 100*100+100*23) // Idling, and 23 core-seconds at 100 W.
}

func TestSummary(t *testing.T) {
	// The host runs 3 of its 4 cores for 30 s, and stands idle until the last task at 90 s.
	late := job(90, 10, 4)
	late.Details = &trace.Details{Deadline: 99 * second, RecordedWait: 7 * second}
	cfg := config(hosts(1, host(4, 1)), job(0, 10, 3), job(0, 10, 3), job(0, 10, 3), late)
	r := run(t, cfg)
	near(t, "mean wait", r.Wait.Mean, 7.5) // 0, 0, 10, 20
	near(t, "median wait", r.Wait.P50, 5)
	near(t, "95th percentile", r.Wait.P95, 18.5)
	near(t, "recorded wait", r.RecordedWait.Mean, 7)
	near(t, "slowdown", r.SlowdownMean, (1+2+3+1)/4.0)
	near(t, "allocation", r.CPUAllocation, 130.0/400)
	near(t, "active hosts", r.HostsActiveMean, 0.4)
	near(t, "blocked core-hours", r.BlockedFreeCoreHours, 20.0/3600)
	near(t, "idle kWh", r.IdleHostEnergyKWh, 6000/3.6e6)
	equal(t, "deadlines missed", r.DeadlinesMissed, 1)

	cfg.Warmup = 20 * second
	warm := run(t, cfg)
	equal(t, "waits after the warm-up", warm.Wait, sim.Waits{Count: 1})
	near(t, "allocation after the warm-up", warm.CPUAllocation, 70.0/320)
	near(t, "utilization after the warm-up", warm.CPUUtilization, 70.0/320)
	near(t, "energy with a warm-up", warm.EnergyKWh, r.EnergyKWh)
}

func TestHugeHostsOverflowNoSum(t *testing.T) {
	spec := host(16, 0)
	spec.Capacity.Memory = 140_457_600_000
	task := job(0, 1e7, 1)
	task.Replicas, task.Request.Memory = 100, spec.Capacity.Memory
	near(t, "memory allocation", run(t, config(hosts(100, spec), task)).MemoryAllocation, 1)
}

// The limit is 1e9 rows, so 1e9 s. Side by side the last task passes it, and in turn only their sum does.
func TestALimitThatWillBePassedIsRefusedBeforeTheSamplesAreTaken(t *testing.T) {
	for name, cfg := range map[string]sim.Config{
		"side by side": config(hosts(1, host(3, 1)), job(0, 4e8, 1), job(0, 8e8, 1), job(0, 12e8, 1)),
		"in turn":      config(hosts(1, host(1, 1)), job(0, 4e8, 1), job(0, 4e8, 1), job(0, 4e8, 1)),
	} {
		cfg.Interval = second
		taken := errors.New("a sample was taken")
		if _, err := sim.Run(t.Context(), cfg, sim.Sink{ClusterSample: func(*sim.Sample) error { return taken }}); !input.IsError(err) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestARunStopsForItsSinkItsContextAndTheEndOfTime(t *testing.T) {
	full := errors.New("disk full")
	cfg := config(hosts(1, host(1, 1)), job(0, 3e10, 1), job(0, 3e10, 1))
	if _, err := sim.Run(t.Context(), cfg, sim.Sink{Task: func(*sim.TaskRecord) error { return full }}); !errors.Is(err, full) {
		t.Errorf("with a failing sink: %v", err)
	}
	if _, err := sim.Run(t.Context(), cfg, sim.Sink{}); !input.IsError(err) {
		t.Errorf("after 1,900 years: %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cfg.Trace.Tasks = cfg.Trace.Tasks[:1]
	cfg.Interval = 100 * second // 1,000 years of these are within the limit on rows.
	if _, err := sim.Run(ctx, cfg, sim.Sink{HostSample: func(*sim.Sample) error { cancel(); return nil }}); !errors.Is(err, context.Canceled) {
		t.Errorf("when cancelled: %v", err)
	}
}
