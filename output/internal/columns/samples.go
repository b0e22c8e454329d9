package columns

import (
	"slices"

	pq "github.com/simctl/simctl/internal/parquetout"
	"github.com/simctl/simctl/internal/series"
	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/sim"
)

// ClusterSamples returns the columns of the table with a row for each interval and cluster.
func (r *Run) ClusterSamples() []pq.Column[sim.Sample] {
	type row = sim.Sample
	priced := func(s *row) bool { return r.top.Clusters[s.Of].Price != nil }
	caps := make([]*series.Series, len(r.top.Clusters))
	for i, c := range r.top.Clusters {
		if c.PowerCap != nil {
			caps[i] = series.New(c.PowerCap.UnixMilli, c.PowerCap.Watts, r.trace.Origin)
		}
	}
	return append(r.samples("cluster", r.clusterNames, r.clusterHasCarbon),
		pq.Float("grid_power_w", "W", "Mean power from the grid over the interval, with PUE and the battery.", func(s *row) float64 { return float64(s.GridPower) }),
		pq.Float("grid_energy_j", "J", "Energy from the grid during the interval.", func(s *row) float64 { return s.GridJoules }),
		pq.Float("cost", "", "What that energy cost; null where no price is known.", func(s *row) float64 { return s.Cost }).When(priced),
		pq.Float("price", "", "The price of a kWh at that moment; null where none is known.", func(s *row) float64 { return s.Price }).When(priced),
		pq.Float("battery_kwh", "kWh", "The battery's charge at that moment; null where there is none.",
			func(s *row) float64 { return s.BatteryKWh }).When(func(s *row) bool { return r.top.Clusters[s.Of].Battery != nil }),
		pq.Float("power_cap_w", "W", "The power cap at that moment; null where there is none.",
			func(s *row) float64 { return caps[s.Of].At(s.Time) }).When(func(s *row) bool { return caps[s.Of] != nil }),
	)
}

// HostSamples returns the columns of the table with a row for each interval and host.
func (r *Run) HostSamples() []pq.Column[sim.Sample] {
	return slices.DeleteFunc(r.samples("host", r.hostNames, r.hostHasCarbon),
		func(c pq.Column[sim.Sample]) bool { return c.Name == "tasks_waiting" }) // A host has no queue.
}

func (r *Run) samples(subject string, names []string, hasCarbon func(int32) bool) []pq.Column[sim.Sample] {
	type row = sim.Sample
	end := func(s *row) units.Time { return s.Time }
	carbon := func(s *row) bool { return hasCarbon(s.Of) }
	return []pq.Column[row]{
		runColumn[row](r),
		timeColumn(end),
		timestampColumn(r, end),
		pq.Enum(subject, "The "+subject+"'s name.", names, func(s *row) int32 { return s.Of }),

		pq.Int("tasks_running", "", "Tasks running here at that moment. A cluster counts a task if it has its first replica; a host, if it has any.", func(s *row) int { return s.TasksRunning }),
		pq.Int("tasks_waiting", "", "Tasks in the one queue that all clusters share, at that moment: do not add them up over clusters.",
			func(s *row) int { return s.TasksWaiting }),
		pq.Int("tasks_completed", "", "Tasks that have completed here so far.", func(s *row) int { return s.TasksCompleted }),
		pq.Float("cores_allocated", "cores", "Cores allocated at that moment.", func(s *row) float64 { return s.Allocated.Cores.Float() }),
		pq.Int("memory_allocated_mib", "MiB", "Memory allocated at that moment.", func(s *row) units.MiB { return s.Allocated.Memory }),
		pq.Float("gpus_allocated", "GPUs", "GPUs allocated at that moment.", func(s *row) float64 { return s.Allocated.GPUs.Float() }),
		pq.Float("gpus_stranded", "GPUs", "GPU capacity that is free at that moment, and of no use to the tasks that wait for GPUs; 0 if none waits.",
			func(s *row) float64 { return s.StrandedGPUs.Float() }),
		pq.Int("hosts_up", "", "Hosts that are up at that moment.", func(s *row) int { return s.HostsUp }),
		pq.Int("hosts_active", "", "Hosts that run a replica at that moment.", func(s *row) int { return s.HostsActive }),
		pq.Int("hosts_asleep", "", "Hosts that sleep at that moment; they count as up.", func(s *row) int { return s.HostsAsleep }),
		pq.Float("carbon_intensity", "g/kWh", "The grid's carbon intensity at that moment; null where none is known.",
			func(s *row) float64 { return s.CarbonIntensity }).When(carbon),

		pq.Float("cpu_utilization", share, "CPU usage over capacity, as a mean over the interval.",
			func(s *row) float64 { return s.CPUUtilization }),
		pq.Float("power_w", "W", "Mean power over the interval.", func(s *row) float64 { return float64(s.Power) }),
		pq.Float("energy_j", "J", "Energy drawn during the interval.", func(s *row) float64 { return s.Joules }),
		pq.Float("carbon_g", "g", "Carbon emitted during the interval: a cluster's is its grid's, and a host's is for its energy times PUE; null where no intensity is known.",
			func(s *row) float64 { return s.CarbonGrams }).When(carbon),
	}
}

func timeColumn[R any](end func(*R) units.Time) pq.Column[R] {
	return pq.Int("time_ms", "ms", "The interval's end; the last interval may be short.", end)
}

func timestampColumn[R any](r *Run, end func(*R) units.Time) pq.Column[R] {
	origin, dated := r.trace.Origin.UnixMilli(), !r.trace.Origin.IsZero()
	return pq.Timestamp("timestamp", "That moment in UTC; null if the trace has no calendar times.",
		func(s *R) int64 { return origin + int64(end(s)) }).When(func(*R) bool { return dated })
}
