package sim

import (
	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/internal/waits"
	"github.com/simctl/simctl/sim/internal/meter"
)

// A tally adds up what the summary needs while the run goes on.
type tally struct {
	// Integrals over ms, after the warm-up.
	cores, memory, gpus, active float64

	warm        bool            // the warm-up is over
	warmupUsage float64         // cores in use during it, times ms
	blockedFree float64         // millicores times ms
	mostGPUs    units.MilliGPUs // allocated at once
	taskJoules  float64

	recorded waits.List
	slowdown float64
}

// tallyUntil books the state in which the present instant ends, which holds until next.
func (r *run) tallyUntil(next units.Time) {
	r.endWarmupBy(next)
	t, g := &r.tally, r.meter.Gauges()
	r.summary.HostsActiveMax = max(r.summary.HostsActiveMax, g.Active)
	t.mostGPUs = max(t.mostGPUs, g.Allocated.GPUs)
	if r.count.waiting > 0 {
		t.blockedFree += float64(g.FreeCores) * float64(next-r.now)
	}
	if span := float64(next - max(r.now, r.Warmup)); span > 0 {
		t.cores += float64(g.Allocated.Cores) * span
		t.memory += float64(g.Allocated.Memory) * span
		t.gpus += float64(g.Allocated.GPUs) * span
		t.active += float64(g.Active) * span
	}
}

// endWarmupBy reads the meter at the end of the warm-up, if the meter is about to pass it.
func (r *run) endWarmupBy(at units.Time) {
	if r.tally.warm || at < r.Warmup {
		return
	}
	r.tally.warm = true
	for host := range r.hosts {
		r.tally.warmupUsage += r.meter.Read(r.Warmup, host).Usage
	}
}

// tallyTask books a task that has ended.
func (r *run) tallyTask(record *TaskRecord) {
	s, source := &r.summary, record.Task
	tenant := &r.tenants[source.Tenant]
	tenant.tally(record)
	s.Tasks++
	countState(&s.States, &s.OtherStates, record.State)
	s.Makespan = r.now
	s.TaskFailures += int(record.Failures)
	s.Preemptions += int(record.Preemptions)
	s.LostCoreHours += record.Lost.Hours() * source.Request.Cores.Float() * float64(source.Replicas)
	s.LostGPUHours += record.Lost.Hours() * source.Request.GPUs.Float() * float64(source.Replicas)
	r.tally.taskJoules += record.Joules

	if source.Deadline != units.Never {
		s.Deadlines++
		if record.missedDeadline() {
			s.DeadlinesMissed++
		}
	}
	if record.State == Completed && record.Ready >= r.Warmup {
		tenant.waits.Add(record.Wait)
		r.tally.slowdown += record.Slowdown()
		if source.RecordedWait != units.Never {
			r.tally.recorded.Add(source.RecordedWait)
		}
	}
}

// summarize completes the summary, given the sum of the hosts' accounts and the tenants' waits.
func (r *run) summarize(hosts meter.Account, waited waits.List) {
	s, t := &r.summary, &r.tally
	s.End, s.Metered = r.now, max(0, r.now-r.Warmup)
	s.Wait, s.RecordedWait = Waits(waited.Describe()), Waits(t.recorded.Describe())
	s.SlowdownMean = share(t.slowdown, float64(s.Wait.Count))

	span, capacity := float64(s.Metered), r.Topology.Capacity()
	s.CPUAllocation = share(t.cores, float64(capacity.Cores)*span)
	s.MemoryAllocation = share(t.memory, float64(capacity.Memory)*span)
	s.GPUAllocation = share(t.gpus, float64(capacity.GPUs)*span)
	s.GPUAllocationMax = share(float64(t.mostGPUs), float64(capacity.GPUs))
	s.CPUUtilization = utilization(hosts.Usage-t.warmupUsage, capacity.Cores.Float()*span)
	s.HostsActiveMean = share(t.active, span)
	s.BlockedFreeCoreHours = t.blockedFree / float64(units.Core) / float64(units.Hour)
	s.StrandedGPUHours = r.gpus.strandedUntil(r.now) / float64(units.GPU) / float64(units.Hour)
	s.EnergyKWh, s.IdleHostEnergyKWh, s.CarbonKg = hosts.KWh(), hosts.Idle.KWh(), hosts.Grams()/1000
	r.supply.summarize(s)

	if r.Warmup > 0 && s.Metered == 0 {
		r.warn("The run ended at %v, within the warm-up of %v, so it has no means over time.", r.now, r.Warmup)
	}
	r.auditTotals(hosts)
}

// share returns part / whole, or zero if there is no whole.
func share(part, whole float64) float64 {
	if whole == 0 {
		return 0
	}
	return part / whole
}

// utilization is a share that rounding must not take out of [0, 1].
func utilization(usage, capacity float64) float64 { return min(max(share(usage, capacity), 0), 1) }
