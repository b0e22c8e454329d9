package columns

import (
	"github.com/simctl/simctl/sim"
	"github.com/simctl/simctl/topology"
)

// A Figure is a column of the summary, with its value for one run.
type Figure struct {
	Name, Unit, Description string
	Whole                   bool // an integer column
	Value                   float64
	Applies                 bool
}

// Headings returns the summary's figures, without meaningful values.
func Headings() []Figure { return Figures(&topology.Topology{}, &sim.Summary{}) }

// Figures returns a run's row of the summary, after its run and seed.
func Figures(top *topology.Topology, s *sim.Summary) []Figure {
	waited, recorded, metered := s.Wait.Count > 0, s.RecordedWait.Count > 0, s.Metered > 0
	has := top.Capacity()
	purchase, bought := top.PurchaseCost(s.End)
	embodied, made := top.EmbodiedKg(s.End)
	return []Figure{
		count("tasks", "Tasks in the workload.", s.Tasks),
		count("completed", "Tasks that did all their work.", s.States[sim.Completed]),
		count("rejected", "Tasks that could never be placed.", s.States[sim.Rejected]),
		count("failed", "Tasks that host failures interrupted max_failures times.", s.States[sim.Failed]),
		count("expired", "Tasks that waited max_wait in one stretch.", s.States[sim.Expired]),
		count("skipped", "Tasks of which a parent did not complete.", s.States[sim.Skipped]),
		count("unfinished", "Tasks that had not ended when the run did.", s.States[sim.Unfinished]),
		count("timed_out", "Tasks that were ended at their time limit.", s.TimedOut),
		count("cancelled", "Tasks that were preempted for good.", s.Cancelled),
		measure("makespan_s", "s", "Time to the last task's end.", s.Makespan.Seconds()),

		measure("wait_mean_s", "s", "Mean wait of completed tasks.", s.Wait.Mean).when(waited),
		measure("wait_p50_s", "s", "Median wait of completed tasks.", s.Wait.P50).when(waited),
		measure("wait_p95_s", "s", "95th percentile of completed tasks' waits.", s.Wait.P95).when(waited),
		measure("wait_p99_s", "s", "99th percentile of completed tasks' waits.", s.Wait.P99).when(waited),
		measure("wait_max_s", "s", "Longest wait of a completed task.", s.Wait.Max).when(waited),
		measure("slowdown_mean", "", "Mean bounded slowdown of completed tasks.", s.SlowdownMean).when(waited),
		measure("recorded_wait_mean_s", "s", "Mean of completed tasks' waits in the real system; null if the trace has none.",
			s.RecordedWait.Mean).when(recorded),
		measure("recorded_wait_p95_s", "s", "95th percentile of completed tasks' waits in the real system; null if the trace has none.",
			s.RecordedWait.P95).when(recorded),

		measure("cpu_allocation", share, "Allocated cores over all cores, as a mean over time.", s.CPUAllocation).when(metered),
		measure("memory_allocation", share, "Allocated memory over all memory, as a mean over time.",
			s.MemoryAllocation).when(metered && has.Memory > 0),
		measure("gpu_allocation", share, "Allocated GPUs over all GPUs, as a mean over time; null with no GPUs.",
			s.GPUAllocation).when(metered && has.GPUs > 0),
		measure("gpu_allocation_max", share, "The most GPUs allocated at once, over all GPUs; null with no GPUs.", s.GPUAllocationMax).when(has.GPUs > 0),
		measure("cpu_utilization", share, "CPU usage over all CPU capacity, as a mean over time.", s.CPUUtilization).when(metered),
		measure("hosts_active_mean", "", "Hosts that run a replica, as a mean over time.", s.HostsActiveMean).when(metered),
		count("hosts_active_max", "The most hosts that ran a replica at once.", s.HostsActiveMax),
		measure("blocked_free_core_hours", coreHours, "Unallocated cores of hosts that were up, while any task waited.", s.BlockedFreeCoreHours),
		measure("stranded_gpu_hours", "GPU-hours", "GPU capacity that was free while tasks waited for GPUs, and that no replica of theirs could use; null with no GPUs.",
			s.StrandedGPUHours).when(has.GPUs > 0),

		measure("energy_kwh", "kWh", "Energy that all hosts drew.", s.EnergyKWh),
		measure("idle_host_energy_kwh", "kWh", "Energy that hosts drew while awake and idle: the most that sleep could save.", s.IdleHostEnergyKWh),
		count("wakes", "Times that a host was woken; null if none can sleep.", s.Wakes).when(top.HasSleep()),
		measure("asleep_host_hours", "host-hours", "The time that hosts slept; null if none can.", s.AsleepHostHours).when(top.HasSleep()),
		measure("grid_kwh", "kWh", "Energy that the grids supplied: the hosts' times PUE, and what batteries lost or kept.", s.GridKWh),
		measure("peak_power_w", "W", "The most that the grids together supplied at any moment; null unless a cluster has a pue, price, power_cap or battery.",
			float64(s.PeakPower)).when(top.HasGrid()),
		measure("battery_end_kwh", "kWh", "The charge left in batteries at the end, which cost and carbon_kg include; null with none.", s.BatteryKWh).when(top.HasBattery()),
		measure("cost", "", "What the grids' energy cost, in the clusters that have a price, and in its currency; null if none has.", s.Cost).when(top.HasPrice()),
		measure("carbon_kg", "kg", "Carbon emitted for the grids' energy, in the clusters that have an intensity; null if none has.", s.CarbonKg).when(top.HasCarbon()),
		measure("purchase_cost", "", "The share of hosts' and batteries' prices that falls on the run, by their lifetimes; null if none states one.", purchase).when(bought),
		measure("embodied_kg", "kg", "The share of hosts' and batteries' embodied carbon that falls on the run, by their lifetimes; null if none states any.", embodied).when(made),
		measure("total_cost", "", "cost plus purchase_cost; null unless both are known.", s.Cost+purchase).when(top.HasPrice() && bought),
		measure("total_carbon_kg", "kg", "carbon_kg plus embodied_kg; null unless both are known.", s.CarbonKg+embodied).when(top.HasCarbon() && made),

		count("host_failures", "Times that a host went down.", s.HostFailures),
		count("task_failures", "Times that a host failure interrupted a task.", s.TaskFailures),
		count("preemptions", "Times that a task was preempted.", s.Preemptions),
		measure("lost_core_hours", coreHours, "Work undone by failures and preemptions.", s.LostCoreHours),
		measure("lost_gpu_hours", "GPU-hours", "The GPUs' work undone by failures and preemptions; null with no GPUs.", s.LostGPUHours).when(has.GPUs > 0),
		count("deadlines_missed", "Tasks that had not completed by their deadline, except unfinished ones whose deadline "+
			"lies after the run's end; null if none has one.", s.DeadlinesMissed).when(s.Deadlines > 0),
	}
}

func count(name, description string, n int) Figure {
	return Figure{Name: name, Description: description, Whole: true, Value: float64(n), Applies: true}
}

func measure(name, unit, description string, value float64) Figure {
	return Figure{Name: name, Unit: unit, Description: description, Value: value, Applies: true}
}

func (f Figure) when(applies bool) Figure {
	f.Applies = applies
	return f
}
