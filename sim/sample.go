package sim

import (
	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/scheduler"
	"github.com/simctl/simctl/sim/internal/meter"
	"github.com/simctl/simctl/topology"
)

// A sampler remembers where the present interval began.
type sampler struct {
	last, next units.Time     // next is Never if no samples are wanted
	horizon    units.Time     // by when the largest table is full
	unforeseen units.Time     // until when samples are taken without a look at the run's end
	read       []meter.Totals // of each host at last, if hosts are sampled
	clusters   []meter.Reading
	standings  []scheduler.Standing
	sample     Sample
	tenant     TenantSample
}

func newSampler(cfg *Config, sink Sink) sampler {
	if cfg.Interval <= 0 || sink.ClusterSample == nil && sink.HostSample == nil && sink.TenantSample == nil {
		return sampler{next: units.Never, horizon: units.Never, unforeseen: units.Never}
	}
	rows := 1 // of each sample, in the largest table
	if sink.ClusterSample != nil {
		rows = max(rows, len(cfg.Topology.Clusters))
	}
	if sink.HostSample != nil {
		rows = max(rows, len(cfg.Topology.Hosts))
	}
	if sink.TenantSample != nil {
		rows = max(rows, len(cfg.Trace.Tenants))
	}
	timeFor := func(total int) units.Time {
		return min(units.Time(total/rows), units.Never/cfg.Interval) * cfg.Interval
	}
	return sampler{
		next:       cfg.Interval,
		horizon:    timeFor(units.MaxSampleRows),
		unforeseen: timeFor(rowsUnforeseen + rowsUnforeseenPerTask*len(cfg.Trace.Tasks)),
		read:       make([]meter.Totals, len(cfg.Topology.Hosts)),
		standings:  make([]scheduler.Standing, len(cfg.Trace.Tenants)),
		clusters:   make([]meter.Reading, len(cfg.Topology.Clusters)),
	}
}

// sampleBefore takes the samples that fall due from now until just before the next instant.
func (r *run) sampleBefore(next units.Time) {
	r.checkSamples(next)
	for r.sampler.next < next && r.err == nil {
		r.endWarmupBy(r.sampler.next)
		r.sample(r.sampler.next)
		r.poll()
	}
}

// sample ends an interval.
func (r *run) sample(at units.Time) {
	s := &r.sampler
	if r.sink.HostSample != nil {
		r.sampleHosts(at)
	}
	if r.sink.ClusterSample != nil {
		r.sampleClusters(at)
	}
	if r.sink.TenantSample != nil {
		r.sampleTenants(at)
	}
	s.last, s.next = at, at+r.Interval
}

func (r *run) sampleHosts(at units.Time) {
	s := &r.sampler
	for i := range r.Topology.Hosts {
		host := &r.Topology.Hosts[i]
		totals, status := r.meter.Read(at, i), r.meter.Status(i)
		one := meter.Reading{Cores: host.Capacity.Cores}
		one.Add(totals.Since(s.read[i]), &status)
		s.read[i] = totals
		r.describe(at, i, host.Cluster, &one, taskCounts{int(status.Loads), r.hosts[i].completed})
		if s.sample.StrandedGPUs = r.gpus.gauge.Host(i); status.State == topology.Asleep {
			s.sample.HostsAsleep = 1
		}
		emit(r, r.sink.HostSample, &s.sample)
	}
}

func (r *run) sampleClusters(at units.Time) {
	s := &r.sampler
	r.meter.ReadClusters(at, s.clusters)
	r.supply.drain(at)
	for i := range s.clusters {
		r.describe(at, i, i, &s.clusters[i], r.clusters[i])
		s.sample.TasksWaiting, s.sample.StrandedGPUs = r.count.waiting, r.gpus.gauge.Cluster(i)
		s.sample.HostsAsleep = r.sleep.asleepIn(i)
		r.supply.describe(&s.sample, at-s.last)
		emit(r, r.sink.ClusterSample, &s.sample)
	}
}

// describe fills the sampler's record.
func (r *run) describe(at units.Time, of, cluster int, read *meter.Reading, tasks taskCounts) {
	span := at - r.sampler.last
	r.sampler.sample = Sample{
		Time: at, Of: int32(of),
		TasksRunning: tasks.running, TasksCompleted: tasks.completed,
		HostsUp: read.Up, HostsActive: read.Active, Allocated: read.Allocated,
		CarbonIntensity: r.meter.Intensity(at, cluster),
		CPUUtilization:  utilization(read.Usage, read.Cores.Float()*float64(span)),
		Power:           units.Watts(read.Joules() / span.Seconds()),
		Joules:          read.Joules(), CarbonGrams: read.Grams(),
	}
}
