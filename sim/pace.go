package sim

import (
	"cmp"
	"math"
	"slices"

	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/scheduler"
	"github.com/simctl/simctl/topology"
	"github.com/simctl/simctl/trace"
)

// Pace has the factors by which a replica works faster than recorded, besides its host's own. Zero stands for 1.
type Pace struct {
	// Table, if not nil, gives a factor for a task on a host, and one that takes the place of AcrossHosts unless it is zero.
	// It must always give the same answer.
	Table func(*trace.Task, *topology.Spec) (pace, acrossHosts float64)
	// AcrossHosts applies to a gang on several hosts, and AcrossRacks on top of that if they are in several racks.
	AcrossHosts, AcrossRacks float64
}

// A spread is how far apart a task's replicas are.
type spread uint8

const (
	oneHost spread = iota
	acrossHosts
	acrossRacks
)

// of returns how many times as fast as recorded one replica works. All that is known of paces follows from it.
func (p *Pace) of(t *trace.Task, host *topology.Spec, s spread) float64 {
	var listed, across float64
	if p.Table != nil {
		listed, across = p.Table(t, host)
	}
	pace := cmp.Or(host.Pace, 1) * cmp.Or(listed, 1)
	if s >= acrossHosts {
		pace *= cmp.Or(across, p.AcrossHosts, 1)
	}
	if s == acrossRacks {
		pace *= cmp.Or(p.AcrossRacks, 1)
	}
	return pace
}

// paced reports whether a task may work at another pace than 1.
func (cfg *Config) paced() bool {
	return cfg.Pace.Table != nil || cmp.Or(cfg.Pace.AcrossHosts, 1) != 1 || cmp.Or(cfg.Pace.AcrossRacks, 1) != 1 ||
		slices.ContainsFunc(cfg.Topology.Hosts, func(h topology.Host) bool { return cmp.Or(h.Pace, 1) != 1 })
}

// A pacer works out the paces of a run's tasks.
type pacer struct {
	*Pace
	specs    []*topology.Spec // each once
	farthest spread           // that the topology allows
}

// addPacer gives the run a pacer if it needs one, and has the driver answer from it.
func (r *run) addPacer(driver *scheduler.Driver) {
	if !r.paced() {
		return
	}
	r.pacer = &pacer{Pace: &r.Pace}
	seen, first := map[*topology.Spec]bool{}, r.Topology.Hosts[0]
	for _, h := range r.Topology.Hosts {
		if !seen[h.Spec] {
			seen[h.Spec], r.pacer.specs = true, append(r.pacer.specs, h.Spec)
		}
		r.pacer.farthest = max(r.pacer.farthest, spreadOf(h.Name != first.Name, h.Rack != first.Rack))
	}
	driver.Pace = func(t *scheduler.Task, host *topology.Spec) float64 {
		return r.Pace.of(r.tasks.byRow[t.Row].record.Task, host, oneHost)
	}
	driver.Expected = func(placed *scheduler.Task) units.Time {
		t := r.tasks.byRow[placed.Row]
		return r.expectedAt(t, r.speed(t))
	}
	driver.Bounds = func(waiting *scheduler.Task, host *topology.Spec) (shortest, longest units.Time) {
		t := r.tasks.byRow[waiting.Row]
		slowest, fastest := r.pacer.bounds(t.record.Task, host)
		return r.expectedAt(t, fastest), r.expectedAt(t, slowest)
	}
}

func spreadOf(hosts, racks bool) spread {
	switch {
	case racks:
		return acrossRacks
	case hosts:
		return acrossHosts
	}
	return oneHost
}

// expectedAt returns how long a task's next attempt lasts at a speed, by its estimate.
func (r *run) expectedAt(t *task, speed float64) units.Time {
	return t.attempt.Length(t.Estimate, speed, &r.Checkpoint)
}

// speed returns the pace of a task that is placed, which is that of its slowest replica.
func (r *run) speed(t *task) float64 {
	if r.pacer == nil {
		return 1
	}
	return r.pacer.placed(t)
}

func (p *pacer) placed(t *task) float64 {
	var first *scheduler.HostView
	s := oneHost
	for h := range t.Hosts() {
		first = cmp.Or(first, h)
		s = max(s, spreadOf(h != first, h.Rack != first.Rack))
	}
	var last *topology.Spec
	slowest := math.Inf(1)
	for h := range t.Hosts() {
		if h.Spec != last {
			last, slowest = h.Spec, min(slowest, p.of(t.record.Task, h.Spec, s))
		}
	}
	return slowest
}

// bounds returns the least and the most pace that a task can have, on one host or with nil on any that suit it.
func (p *pacer) bounds(t *trace.Task, host *topology.Spec) (slowest, fastest float64) {
	if host != nil {
		pace := p.of(t, host, oneHost)
		return pace, pace
	}
	slowest = math.Inf(1)
	for _, spec := range p.specs {
		if !spec.Capacity.Covers(t.Request) || !t.Selector.Matches(spec.Labels) {
			continue
		}
		for s := oneHost; s == oneHost || t.Replicas > 1 && s <= p.farthest; s++ {
			pace := p.of(t, spec, s)
			slowest, fastest = min(slowest, pace), max(fastest, pace)
		}
	}
	if fastest == 0 { // No host suits it.
		return 1, 1
	}
	return slowest, fastest
}

// longestEstimate returns a task's estimate at the slowest pace that it can have.
func (r *run) longestEstimate(t *trace.Task) units.Time {
	if r.pacer == nil {
		return t.Estimate
	}
	slowest, _ := r.pacer.bounds(t, nil)
	return units.Time(min(math.Ceil(float64(t.Estimate)/slowest), float64(units.MaxTime)))
}
