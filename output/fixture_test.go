package output_test

import (
	"encoding/json"
	"errors"
	"testing"
	"time"

	"github.com/simctl/simctl/internal/label"
	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/output"
	"github.com/simctl/simctl/scheduler"
	"github.com/simctl/simctl/sim"
	"github.com/simctl/simctl/topology"
	"github.com/simctl/simctl/trace"
)

// A fixture stands for a run. Its figures differ from column to column, so that a mix-up
// shows; they do not add up as a real run's would.
type fixture struct {
	cfg     *sim.Config
	emit    func(sim.Sink) error
	summary sim.Summary
}

// fullRun has a record of each kind to which everything applies, and one to which little does.
func fullRun(t testing.TB) fixture {
	selector, err := label.ParseSelector("disk=ssd")
	check(t, err)
	bought := &topology.Purchase{EmbodiedKg: new(120.0), Lifetime: units.Hour}
	top := &topology.Topology{
		Clusters: []topology.Cluster{{Name: "dark"}, {Name: "green", Carbon: topology.ConstantCarbon(50), Price: &topology.Price{PerKWh: []float64{0.4}}, Battery: &topology.Battery{},
			PowerCap: &topology.PowerCap{Watts: []float64{800}}}},
		Hosts: []topology.Host{
			{Name: "a-0", Rack: "a-r0", Spec: &topology.Spec{Capacity: units.Resources{Cores: 500, Memory: 64}, Purchase: bought}},
			{Name: "b-0", Rack: "b-r0", Cluster: 1, Spec: &topology.Spec{Capacity: units.Resources{Cores: 16000, Memory: 4096, GPUs: 2000}, Sleep: &topology.Sleep{}}},
		},
	}
	tasks := []trace.Task{
		{
			ID: "007", Tenant: 1, Priority: 9, Replicas: 5, Submit: 1000, Duration: 20000, Estimate: 30000,
			Request: units.Resources{Cores: 1500, Memory: 512, GPUs: 250},
			Details: &trace.Details{Selector: selector, Deadline: 90000, RecordedWait: 700},
		},
		{ID: "任务, \"big\"", Replicas: 1, Submit: 2000, Duration: 1, Estimate: 1, Request: units.Resources{Cores: 99000}, Details: trace.NoDetails},
	}
	sample := sim.Sample{
		Time: 60000, Of: 1, TasksRunning: 1, TasksWaiting: 2, TasksCompleted: 3, HostsUp: 5, HostsActive: 4,
		Allocated:    units.Resources{Cores: 7500, Memory: 2560, GPUs: 1250},
		StrandedGPUs: 750, HostsAsleep: 1, CarbonIntensity: 50, CPUUtilization: 0.25, Power: 120, Joules: 7200, CarbonGrams: 0.1,
		GridPower: 150, GridJoules: 9000, Cost: -0.001, Price: -0.4, BatteryKWh: 6,
	}
	return fixture{
		cfg: &sim.Config{Topology: top, Trace: &trace.Trace{
			Origin: time.Unix(1_700_000_000, 0), Tasks: tasks, Tenants: []string{"default", "physics"},
		}},
		emit: func(s sim.Sink) error {
			return errors.Join(
				send(s.Task,
					sim.TaskRecord{
						Task: &tasks[0], Ready: 1500, Start: 2500, Finish: 51500, Wait: 22000, Run: 28000, Lost: 8000,
						Attempts: 4, Failures: 2, Preemptions: 1, Host: 1, Joules: 900, CarbonGrams: 0.0125,
					},
					sim.TaskRecord{
						Task: &tasks[1], State: sim.Rejected, Reason: "too large",
						Ready: units.Never, Start: units.Never, Finish: 2000, Host: sim.NoHost,
					}),
				send(s.Attempt, sim.AttemptRecord{Task: &tasks[0], Start: 2500, End: 4000, Attempt: 2, Host: 1, Replicas: 5, Devices: "0,1", Lost: 1200, Outcome: sim.AttemptPreempted}),
				send(s.Host, sim.HostRecord{}, sim.HostRecord{
					Host: 1, Attempts: 4, Failures: 2, Downtime: 300, CPUAllocation: 0.5, CPUUtilization: 0.25,
					Wakes: 2, Asleep: 900, GPUAllocation: 0.125, StolenCoreHours: 1.5, Joules: 7200, CarbonGrams: 0.1,
				}),
				send(s.Outage, sim.OutageRecord{Host: 1, Start: 4000, End: 4300}),
				send(s.ClusterSample, sim.Sample{Time: 60000}, sample),
				send(s.HostSample, sim.Sample{Time: 60000}, sample),
				send(s.Tenant, sim.TenantRecord{}, sim.TenantRecord{
					Tenant: 1, Tasks: 21, States: [...]int{1, 2, 3, 4, 5, 6}, OtherStates: sim.OtherStates{TimedOut: 18, Cancelled: 19}, Wait: sim.Waits{Count: 1, Mean: 40, P50: 50, P95: 95, P99: 99, Max: 100},
					CoreHours: 7.5, GPUHours: 8.5, Preemptions: 9, DominantShare: figure(0.25),
				}),
				send(s.TenantSample, sim.TenantSample{Time: 60000}, sim.TenantSample{
					Time: 60000, Tenant: 1, TasksRunning: 1, TasksWaiting: 2, TasksCompleted: 3, Allocated: sample.Allocated, DominantShare: 0.25,
					Standing: scheduler.Standing{FairShare: figure(0.5), GuaranteeUsed: figure(1.5), HostsHeld: figure(4)},
				}),
			)
		},
		summary: sim.Summary{
			Tasks: 21, States: [...]int{1, 2, 3, 4, 5, 6}, OtherStates: sim.OtherStates{TimedOut: 18, Cancelled: 19}, End: 60000, Makespan: 51500, Metered: 60000,
			Wait:         sim.Waits{Count: 1, Mean: 1.0 / 3, P50: 50, P95: 95, P99: 99, Max: 100},
			RecordedWait: sim.Waits{Count: 1, Mean: 0.7, P95: 0.95}, SlowdownMean: 2.5,
			CPUAllocation: 0.1, MemoryAllocation: 0.2, GPUAllocation: 0.3, CPUUtilization: 0.4, GPUAllocationMax: 0.625, StrandedGPUHours: 3.5,
			Wakes: 2, AsleepHostHours: 0.25,
			HostsActiveMean: 1.5, HostsActiveMax: 7, BlockedFreeCoreHours: 8, EnergyKWh: 9, IdleHostEnergyKWh: 10, CarbonKg: 11,
			GridKWh: 20, PeakPower: 21, Cost: -22, BatteryKWh: 23,
			HostFailures: 12, TaskFailures: 13, Preemptions: 14, LostCoreHours: 15, LostGPUHours: 2.5, Deadlines: 17, DeadlinesMissed: 16,
		},
	}
}

func figure(value float64) scheduler.Figure { return scheduler.Figure{Value: value, Valid: true} }

// emptyRun has no tasks, calendar, carbon or GPUs, and emits nothing.
func emptyRun() fixture {
	host := topology.Host{Name: "a-0", Spec: &topology.Spec{Capacity: units.Resources{Cores: 1000}}}
	top := &topology.Topology{Clusters: []topology.Cluster{{Name: "dark"}}, Hosts: []topology.Host{host}}
	return fixture{cfg: &sim.Config{Topology: top, Trace: &trace.Trace{}}, emit: func(sim.Sink) error { return nil }}
}

func send[R any](receive func(*R) error, records ...R) error {
	for i := 0; i < len(records) && receive != nil; i++ {
		if err := receive(&records[i]); err != nil {
			return err
		}
	}
	return nil
}

const executable = "build-1"

func (f fixture) try(folder *output.Folder, run string, tables []string) (*output.Record, error) {
	w, err := folder.Begin(run, f.cfg, tables)
	if err != nil {
		return nil, err
	}
	defer w.Abort()
	if err := f.emit(w.Sink()); err != nil {
		return nil, err
	}
	record := &output.Record{Seed: 42, Settings: json.RawMessage(`{}`), Executable: executable, Summary: output.Summarize(f.cfg, f.summary)}
	return record, w.Commit(record)
}

func (f fixture) commit(t testing.TB, folder *output.Folder, run string, tables ...string) *output.Record {
	t.Helper()
	record, err := f.try(folder, run, tables)
	check(t, err)
	return record
}

// study returns a closed folder with every table of the empty run r0 and the full run r1.
func study(t testing.TB) string {
	dir := t.TempDir()
	folder := open(t, dir)
	check(t, folder.WriteSummary(nil, rowsOf(
		emptyRun().commit(t, folder, "r0", output.Tables()...),
		fullRun(t).commit(t, folder, "r1", output.Tables()...),
	)))
	check(t, folder.Close())
	return dir
}
