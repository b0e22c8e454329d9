package sim

import (
	"cmp"
	"slices"

	"github.com/simctl/simctl/internal/input"
	"github.com/simctl/simctl/internal/series"
	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/scheduler"
	"github.com/simctl/simctl/topology"
)

// powerCaps has the scheduler, which keeps to the caps, look again whenever one changes.
// It rejects the waiting tasks for which no cap that is still to come is high enough.
type powerCaps struct {
	*run
	nopObserver
	changes   []capChange // those to come, by time
	lowered   bool        // some cap has fallen for good
	preempted []handle    // since then, and not yet judged again
}

type capChange struct {
	at      units.Time
	forGood bool // no cap as high as the one before is to come
}

func newPowerCaps(r *run) controller {
	if !r.Topology.HasPowerCap() {
		return nil
	}
	p := &powerCaps{run: r, changes: []capChange{{at: units.Never}}}
	for _, c := range r.Topology.Clusters {
		if c.PowerCap == nil {
			continue
		}
		caps, highest := series.New(c.PowerCap.UnixMilli, c.PowerCap.Watts, r.Trace.Origin), 0.0
		for step, watts := len(caps.Values())-1, caps.Values(); step > 0; step-- {
			at := caps.End(int32(step - 1))
			if highest = max(highest, watts[step]); watts[step] != watts[step-1] {
				p.changes = append(p.changes, capChange{at, highest < watts[step-1]})
				r.goOnUntil(at)
			}
		}
	}
	slices.SortStableFunc(p.changes, func(a, b capChange) int { return cmp.Compare(a.at, b.at) })
	for host := len(r.hosts) - 1; host >= 0; host-- {
		r.sleepUnlessWithinCap(host)
	}
	return p
}

func (p *powerCaps) next() units.Time {
	if len(p.preempted) > 0 {
		return p.now
	}
	return p.changes[0].at
}

func (p *powerCaps) act() {
	for ; p.changes[0].at <= p.now; p.changes = p.changes[1:] {
		forGood := p.changes[0].forGood
		p.scheduler.Internal().CapChanged(forGood)
		p.lowered, p.stranding, p.passDue = p.lowered || forGood, p.stranding || forGood, true
	}
	for _, h := range p.preempted {
		if t := p.tasks.at(h); t != nil && !t.Placed() {
			if reason := p.scheduler.Refusal(p.now, &t.Task); reason != "" {
				p.dismiss(t, Rejected, reason)
			}
		}
	}
	p.preempted = p.preempted[:0]
}

func (p *powerCaps) afterPass() {
	if p.lowered {
		p.preempted = append(p.preempted, p.run.preempted...)
	}
	if s := p.sleep; s != nil && slices.ContainsFunc(s.groups, func(g *sleepGroup) bool { return g.Spare > 0 }) {
		s.noSpares = p.count.running == 0 && p.count.waiting > 0 && (s.noSpares || p.stalled())
		s.bedtime = p.now // There may be power for a spare.
	}
}

// stalled reports whether no task has hosts, and one waits for power all the same. Spares must then leave it theirs.
func (p *powerCaps) stalled() bool {
	tasks, plan := p.tasks.live(), p.scheduler.Inspect().Plan(p.now)
	return !slices.ContainsFunc(tasks, func(t *task) bool { return t.Placed() }) &&
		slices.ContainsFunc(tasks, func(t *task) bool { return t.inQueue && plan.Internal().HeldByPower(&t.Task) })
}

// sleepUnlessWithinCap has a host that has just come up sleep at once, if it can and its cluster is past its cap.
func (r *run) sleepUnlessWithinCap(host int) {
	if r.Topology.Hosts[host].Sleep != nil && !r.scheduler.Internal().WithinCap(r.now, host) {
		r.sleep.set(int32(host), topology.Asleep)
	}
}

// freesPowerAt says that a host may draw less from some time on, which under a cap a task may be waiting for.
func (r *run) freesPowerAt(host int, at units.Time) {
	if r.Topology.Clusters[r.Topology.Hosts[host].Cluster].PowerCap != nil {
		r.goOnUntil(at)
		r.passDue = r.passDue || at == r.now && r.count.waiting > 0
	}
}

// peaks returns the most that a task's fragments demand, or nil if no cap needs to know.
func (cfg *Config) peaks() func(*scheduler.Task) (cpu, gpu units.MHz) {
	tr := cfg.Trace
	if !cfg.Topology.HasPowerCap() || len(tr.Fragments) == 0 {
		return nil
	}
	byRow := make([]struct{ cpu, gpu units.MHz }, len(tr.Tasks))
	for i := range tr.Tasks {
		t := &tr.Tasks[i]
		for peak, f := &byRow[t.Row], t.Fragments.From; f < t.Fragments.To; f++ {
			if peak.cpu = max(peak.cpu, tr.Fragments[f].CPU); tr.GPUUsage != nil {
				peak.gpu = max(peak.gpu, tr.GPUUsage[f])
			}
		}
	}
	return func(t *scheduler.Task) (cpu, gpu units.MHz) { return byRow[t.Row].cpu, byRow[t.Row].gpu }
}

// checkPowerCaps refuses a constant cap that a cluster would pass with no task at all.
func (cfg *Config) checkPowerCaps() error {
	if !cfg.Topology.HasPowerCap() {
		return nil
	}
	least := make([]float64, len(cfg.Topology.Clusters))
	for _, h := range cfg.Topology.Hosts {
		gpus, rest := h.Capacity.GPUs.Float(), float64(h.Power.At(0))
		if h.Sleep != nil {
			rest = float64(h.Sleep.Power)
		} else if h.GPUSpeed > 0 {
			rest += gpus * float64(h.GPUPower.At(0))
		}
		least[h.Cluster] += max(rest, float64(h.Power.Down)+gpus*float64(h.GPUPower.Down))
	}
	for i, c := range cfg.Topology.Clusters {
		if watts := least[i] * c.Overhead(); c.PowerCap != nil && c.PowerCap.UnixMilli == nil && watts > c.PowerCap.Watts[0]*(1+1e-12) {
			return input.Place{Field: "power_cap"}.Errorf("the cluster %q draws %.6g W from the grid with no task at all, which is past its cap of %.6g W; "+
				"raise the cap, or let hosts sleep", c.Name, watts, c.PowerCap.Watts[0])
		}
	}
	return nil
}
