// Package meter integrates the usage, energy and carbon of hosts, exactly and lazily:
// fragments are not events. Reading a host changes none of its totals, so they do not
// depend on how often it is sampled.
package meter

import (
	"cmp"
	"slices"

	"github.com/simctl/simctl/internal/large"
	"github.com/simctl/simctl/internal/series"
	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/sim/internal/prefetch"
	"github.com/simctl/simctl/topology"
	"github.com/simctl/simctl/trace"
)

// A Meter measures every host of a run. The times that it is given must not go back.
type Meter struct {
	hosts      []host
	clusters   []cluster
	tracked    []uint64   // a bit for each host that is not pooled; see cluster
	alike      []uint64   // a bit for each host, and one more; see readsAs
	sampled    units.Time // when the clusters were last read
	script     script
	contention *contention // nil if it is ignored
	gauges     Gauges
}

// Status is what a host is doing at one moment.
type Status struct {
	State     topology.State
	Loads     int32
	Allocated units.Resources
}

// Gauges is what all hosts together are doing at one moment.
type Gauges struct {
	Allocated units.Resources
	FreeCores units.Millicores // unallocated, on hosts that are up
	Active    int              // hosts that have a load
}

// New returns a meter at time zero, with every host up and idle. With slow, an overloaded
// host slows its attempts.
func New(topo *topology.Topology, tr *trace.Trace, checkpoints Checkpoints, slow bool) *Meter {
	m := &Meter{hosts: large.Make[host](len(topo.Hosts)), tracked: make([]uint64, (len(topo.Hosts)+63)/64), script: script{Trace: tr, checkpoints: checkpoints}}
	m.alike = make([]uint64, len(topo.Hosts)/64+1)
	if slow {
		m.contention = &contention{hosts: make([]contender, len(topo.Hosts))}
	}
	for _, c := range topo.Clusters {
		carbon := cmp.Or(c.Carbon, topology.ConstantCarbon(0))
		intensity := series.New(carbon.UnixMilli, carbon.Intensity, tr.Origin)
		m.clusters = append(m.clusters, cluster{intensity: intensity, carbon: intensity.Times(c.Overhead())})
	}
	for i, spec := range topo.Hosts {
		h := &m.hosts[i]
		h.Spec, h.cluster, h.carbon, h.State = spec.Spec, int32(spec.Cluster), m.clusters[spec.Cluster].carbon, topology.Up
		m.close(h)
		m.clusters[h.cluster].cores += h.Capacity.Cores
		m.clusters[h.cluster].pool(h, 1)
	}
	return m
}

// open readies a host for a change at now, which close ends.
func (m *Meter) open(now units.Time, index int32) *host {
	h := &m.hosts[index]
	m.track(index)
	h.settle(now, &m.script)
	m.count(h, -1)
	return h
}

func (m *Meter) close(h *host) {
	m.count(h, 1)
	before := h.watts
	if h.rate(); m.script.curve != nil {
		m.script.curve.append(h.since, h.cluster, m.script.curve.rise(before, h.watts))
	}
}

// count adds a host's part to the gauges, or takes it away.
func (m *Meter) count(h *host, sign int) {
	m.gauges.Allocated = m.gauges.Allocated.Plus(h.Allocated.Times(sign))
	if h.State.TakesWork() {
		m.gauges.FreeCores += max(0, h.Capacity.Cores-h.Allocated.Cores) * units.Millicores(sign)
	}
	if h.Loads > 0 {
		m.gauges.Active += sign
	}
}

// Start puts the loads of an attempt that has just started on their hosts.
func (m *Meter) Start(now units.Time, a *Attempt) {
	for i := range a.Loads {
		l := &a.Loads[i]
		h := m.open(now, l.Host)
		l.attempt, l.start, l.share = a, h.perMillicore, 1
		l.begin(h, &m.script, m.contention != nil)
		m.carry(h, l, 1)
		m.close(h)
	}
}

// Stop ends an attempt, and returns its share of its hosts' energy.
func (m *Meter) Stop(now units.Time, a *Attempt) (share Energy) {
	for i := range a.Loads {
		l := &a.Loads[i]
		h := m.open(now, l.Host)
		share = share.Plus(h.perMillicore.minus(l.start).times(float64(l.request().Cores)))
		m.carry(h, l, -1)
		if h.Loads == 0 {
			h.perMillicore = Energy{} // Small numbers round less.
		}
		m.close(h)
	}
	return share
}

// carry puts a load on an open host, or with a sign of -1 takes it off.
func (m *Meter) carry(h *host, l *Load, sign int) {
	h.Loads += int32(sign)
	h.Allocated = h.Allocated.Plus(l.request().Times(sign))
	switch {
	case !l.varies():
		h.steady[cpu].add(l.demand[cpu], sign)
		h.steady[gpu].add(l.demand[gpu], sign)
	case sign > 0:
		h.varying = append(h.varying, l)
	default:
		i := slices.Index(h.varying, l)
		h.varying = slices.Delete(h.varying, i, i+1)
	}
	if m.contention != nil {
		m.contention.count(l, sign)
	}
}

// SetState changes the state of an empty host.
func (m *Meter) SetState(now units.Time, index int32, state topology.State) {
	h := m.open(now, index)
	h.State = state
	m.close(h)
}

// Prefetch readies a host that is about to change; see package prefetch.
func (m *Meter) Prefetch(index int32) { prefetch.Value(&m.hosts[index]) }

// Gauges returns the present state of all hosts together.
func (m *Meter) Gauges() *Gauges { return &m.gauges }

// Status returns what a host is doing.
func (m *Meter) Status(index int) Status { return m.hosts[index].Status }

// Intensity returns a cluster's carbon intensity at a time, in g/kWh.
func (m *Meter) Intensity(now units.Time, cluster int) float64 {
	return m.clusters[cluster].intensity.At(now)
}

// Read returns a host's totals from zero to now.
func (m *Meter) Read(now units.Time, index int) Totals {
	h := &m.hosts[index]
	h.catchUp(now, &m.script)
	totals, _ := h.totalsAt(now)
	return totals
}

// Final returns a host's account of a run that ends now.
func (m *Meter) Final(now units.Time, index int) Account {
	h := &m.hosts[index]
	h.settle(now, &m.script)
	return Account{
		Totals: h.totals, Idle: h.idle, Down: h.down,
		Allocation: h.allocation / float64(units.Core), GPUAllocation: h.gpuAllocation / float64(units.GPU),
	}
}
