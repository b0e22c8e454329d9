package columns

import (
	pq "github.com/simctl/simctl/internal/parquetout"
	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/sim"
)

// Hosts returns the columns of the table with a row for each host.
func (r *Run) Hosts() []pq.Column[sim.HostRecord] {
	type row = sim.HostRecord
	hosts, lasted := r.top.Hosts, func(*row) bool { return r.lasted }
	sleeps := func(h *row) bool { return hosts[h.Host].Sleep != nil }
	return []pq.Column[row]{
		runColumn[row](r),
		pq.Text("host", "The host's name.", func(h *row) string { return hosts[h.Host].Name }),
		pq.Enum("cluster", "Its cluster.", r.clusterNames, func(h *row) int32 { return int32(hosts[h.Host].Cluster) }),
		pq.Text("rack", "Its rack.", func(h *row) string { return hosts[h.Host].Rack }),
		pq.Float("cores", "cores", "Its cores.", func(h *row) float64 { return hosts[h.Host].Capacity.Cores.Float() }),
		pq.Int("memory_mib", "MiB", "Its memory.", func(h *row) units.MiB { return hosts[h.Host].Capacity.Memory }),
		pq.Float("gpus", "GPUs", "Its GPUs.", func(h *row) float64 { return hosts[h.Host].Capacity.GPUs.Float() }),
		pq.Int("attempts", "", "Attempts that had a replica on it.", func(h *row) int { return h.Attempts }),
		pq.Int("host_failures", "", "Times that it went down.", func(h *row) int { return h.Failures }),
		pq.Int("downtime_ms", "ms", "All the time that it was down.", func(h *row) units.Time { return h.Downtime }),
		pq.Int("wakes", "", "Times that it was woken; null if it cannot sleep.", func(h *row) int { return h.Wakes }).When(sleeps),
		pq.Int("asleep_ms", "ms", "All the time that it slept; null if it cannot.", func(h *row) units.Time { return h.Asleep }).When(sleeps),
		pq.Float("cpu_allocation", share, "Allocated cores over its cores, as a mean over time.",
			func(h *row) float64 { return h.CPUAllocation }).When(lasted),
		pq.Float("cpu_utilization", share, "CPU usage over its capacity, as a mean over time.",
			func(h *row) float64 { return h.CPUUtilization }).When(lasted),
		pq.Float("gpu_allocation", share, "Allocated GPUs over its GPUs, as a mean over time; null with no GPUs.",
			func(h *row) float64 { return h.GPUAllocation }).When(func(h *row) bool { return r.lasted && hosts[h.Host].Capacity.GPUs > 0 }),
		pq.Float("stolen_core_hours", coreHours, "Demand beyond its capacity.", func(h *row) float64 { return h.StolenCoreHours }),
		pq.Float("energy_j", "J", "Energy that it drew.", func(h *row) float64 { return h.Joules }),
		pq.Float("carbon_g", "g", "Carbon emitted for that energy; null where no intensity is known.",
			func(h *row) float64 { return h.CarbonGrams }).When(func(h *row) bool { return r.hostHasCarbon(h.Host) }),
	}
}

// Outages returns the columns of the table with a row for each stretch that a host is down.
func (r *Run) Outages() []pq.Column[sim.OutageRecord] {
	type row = sim.OutageRecord
	return []pq.Column[row]{
		runColumn[row](r),
		pq.Enum("host", "The host's name.", r.hostNames, func(o *row) int32 { return o.Host }),
		pq.Int("start_ms", "ms", "When it went down.", func(o *row) units.Time { return o.Start }),
		pq.Int("end_ms", "ms", "When it restarted, or the run ended.", func(o *row) units.Time { return o.End }),
	}
}
