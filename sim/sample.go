package sim

import (
	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/scheduler"
	"github.com/simctl/simctl/sim/internal/meter"
)

// A sampler remembers where the present interval began.
type sampler struct {
	last, next units.Time     // next is Never if no samples are wanted
	read       []meter.Totals // of each host, at last
	clusters   []reading
	standings  []scheduler.Standing
	sample     Sample
	tenant     TenantSample
}

// A reading is what some hosts did over an interval, and their state at its end.
type reading struct {
	meter.Totals
	cores      units.Millicores
	up, active int
	allocated  units.Resources
}

func (a *reading) add(totals meter.Totals, cores units.Millicores, state meter.State) {
	a.Totals = a.Plus(totals)
	a.cores += cores
	a.allocated = a.allocated.Plus(state.Allocated)
	if state.Up {
		a.up++
	}
	if state.Loads > 0 {
		a.active++
	}
}

func newSampler(cfg *Config, sink Sink) sampler {
	if cfg.Interval <= 0 || sink.ClusterSample == nil && sink.HostSample == nil && sink.TenantSample == nil {
		return sampler{next: units.Never}
	}
	return sampler{
		next:      cfg.Interval,
		read:      make([]meter.Totals, len(cfg.Topology.Hosts)),
		standings: make([]scheduler.Standing, len(cfg.Trace.Tenants)),
		clusters:  make([]reading, len(cfg.Topology.Clusters)),
	}
}

// sampleBefore takes the samples that fall due from now until just before the next instant.
func (r *run) sampleBefore(next units.Time) {
	for r.sampler.next < next && r.err == nil {
		r.endWarmupBy(r.sampler.next)
		r.sample(r.sampler.next)
		r.poll()
	}
}

// sample ends an interval.
func (r *run) sample(at units.Time) {
	s := &r.sampler
	clear(s.clusters)
	for i := range r.Topology.Hosts {
		host := &r.Topology.Hosts[i]
		totals, state := r.meter.Read(at, i), r.meter.State(i)
		interval := totals.Since(s.read[i])
		s.read[i] = totals
		s.clusters[host.Cluster].add(interval, host.Capacity.Cores, state)
		if r.sink.HostSample != nil {
			var one reading
			one.add(interval, host.Capacity.Cores, state)
			r.describe(at, i, host.Cluster, &one, taskCounts{int(state.Loads), r.hosts[i].completed})
			emit(r, r.sink.HostSample, &s.sample)
		}
	}
	for i := range s.clusters {
		r.describe(at, i, i, &s.clusters[i], r.clusters[i])
		s.sample.TasksWaiting = r.waiting
		emit(r, r.sink.ClusterSample, &s.sample)
	}
	if r.sink.TenantSample != nil {
		r.sampleTenants(at)
	}
	s.last, s.next = at, at+r.Interval
}

// describe fills the sampler's record.
func (r *run) describe(at units.Time, of, cluster int, read *reading, tasks taskCounts) {
	span := at - r.sampler.last
	r.sampler.sample = Sample{
		Time: at, Of: int32(of),
		TasksRunning: tasks.running, TasksCompleted: tasks.completed,
		HostsUp: read.up, HostsActive: read.active, Allocated: read.allocated,
		CarbonIntensity: r.meter.Intensity(at, cluster),
		CPUUtilization:  utilization(read.Usage, read.cores.Float()*float64(span)),
		Power:           units.Watts(read.Joules() / span.Seconds()),
		Joules:          read.Joules(), CarbonGrams: read.Grams(),
	}
}
