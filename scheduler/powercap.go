package scheduler

import (
	"fmt"
	"math"

	"github.com/simctl/simctl/internal/format"
	"github.com/simctl/simctl/scheduler/internal/budget"
	"github.com/simctl/simctl/topology"
)

// A capper is the filter that keeps each cluster within its power cap. A run without a cap has none.
type capper struct {
	*budget.Budget
	placer   *placer
	topology *topology.Topology
	peak     func(*Task) (cpu, gpu MHz) // nil if no task demands more than it requests

	lifted    bool  // no cap applies
	restoring bool  // the replica in hand runs, and is being put back
	starting  []int // by cluster: the replicas that the plan has placed of tasks that do not run
	gains     uint
}

// addCapper has the placer keep to the caps, if there are any.
func (p *placer) addCapper(setup *Setup) {
	if !setup.Topology.HasPowerCap() {
		return
	}
	room := func(host int) Resources { return p.hosts[host].limit }
	p.capper = &capper{
		Budget: budget.New(setup.Topology, setup.Origin, room, setup.judging),
		placer: p, topology: setup.Topology, peak: setup.Peak, starting: make([]int, len(setup.Topology.Clusters)),
	}
	p.filters = append(p.filters, namedFilter{p.capper, "power_cap"})
	p.filtered, p.listsFilters = true, true
}

func (c *capper) needOf(t *Task) (need budget.Need) {
	if need.Request = t.Request; c.peak != nil {
		need.Peak.CPU, need.Peak.GPU = c.peak(t)
	}
	return need
}

func (c *capper) account(t *Task, h *HostView, replicas int) {
	need := c.needOf(t)
	c.Add(h.Index(), &need, replicas)
	if !t.running {
		c.starting[c.ClusterOf(h.Index())] += replicas
	}
}

func (c *capper) Keep(h *HostView, r *Request) bool {
	if c.lifted {
		return true
	}
	index, ahead := c.ClusterOf(h.Index()), c.placer.calendar.ahead
	cluster, need := &c.Clusters[index], c.needOf(r.Task)
	limit := cluster.Limit(r.Now + ahead)
	switch delay := c.placer.dormitory.delay(h, r.Now); {
	case c.restoring && c.starting[index] == 0:
		limit = max(limit, cluster.Settled) // A cap that has fallen stops nothing that runs.
	case !c.restoring && delay > ahead:
		limit = min(limit, cluster.Limit(r.Now+delay))
	}
	return cluster.Draw+c.Cost(h.Index(), &need) <= limit
}

// slack returns how much more a cluster's hosts may draw at a time.
func (c *capper) slack(cluster int, at Time) float64 {
	return c.Clusters[cluster].Limit(at) - c.Clusters[cluster].Draw
}

func (c *capper) mayAfford(need budget.Need, replicas int, at Time) bool {
	return c.lifted || c.MayAfford(&need, replicas, func(cluster int) float64 { return c.slack(cluster, at) })
}

// lift suspends the caps until the function that it returns is called.
func (c *capper) lift() (restore func()) {
	was := c.lifted
	c.lifted = true
	return func() { c.lifted = was }
}

// check panics if a plan that is being committed takes a cluster past its cap, which only Overbook can.
func (c *capper) check(now Time) {
	for i := range c.Clusters {
		if cluster := &c.Clusters[i]; cluster.Draw > max(cluster.Settled, cluster.Limit(now)) {
			panic(fmt.Sprintf("the queue left cluster %s past its power cap", c.topology.Clusters[i].Name))
		}
	}
}

// settle takes all that is placed to run. A nil capper does nothing.
func (c *capper) settle() {
	if c != nil {
		c.Settle()
		clear(c.starting)
	}
}

// setState follows a host. A nil capper does nothing.
func (c *capper) setState(h *HostView) {
	if c != nil {
		c.SetState(h.Index(), h.state)
		c.gains++
	}
}

// Capped reports whether any cluster has a power cap. Every placement respects it, and the plan is Filtered.
func (p *Plan) Capped() bool { return p.placer.capper != nil }

// MayAfford is false if the power caps rule out every task with at least so many replicas of at least this request.
func (p internalPlan) MayAfford(request Resources, replicas int) bool {
	return !p.Capped() || p.placer.capper.mayAfford(budget.Need{Request: request}, replicas, p.now)
}

// LendPower has MayAfford answer as if these placed tasks had left, until the function that it returns is called.
// The plan must be Capped, and must not change meanwhile.
func (p internalPlan) LendPower(of []*Task) (restore func()) {
	c := p.placer.capper
	add := func(replicas int) {
		for _, t := range of {
			need := c.needOf(t)
			for h := range t.Hosts() {
				c.Add(h.Index(), &need, replicas)
			}
		}
	}
	add(-1)
	return func() { add(1) }
}

// HeldByPower reports whether a waiting task does not fit, and would but for a power cap.
func (p internalPlan) HeldByPower(t *Task) bool {
	return p.Capped() && !p.Fits(t) && p.placer.withoutCap(p.now, t, func() {})
}

// PowerVersion changes when the caps may leave more power although no task has stopped.
func (p internalPlan) PowerVersion() uint {
	if !p.Capped() {
		return 0
	}
	return p.placer.capper.gains
}

// WithinCap reports whether a host could be woken, if it sleeps, with its cluster within its power cap.
func (s internalScheduler) WithinCap(now Time, host int) bool {
	c := s.placer.capper
	return c == nil || c.Cost(host, &budget.Need{}) <= c.slack(c.ClusterOf(host), now)
}

// CapChanged says that a power cap has. If none as high as the last is to come, Refusal counts on that one no more.
func (s internalScheduler) CapChanged(forGood bool) {
	s.placer.capper.gains++
	if forGood {
		s.admission.lowered = true
		clear(s.admission.extents)
	}
}

// rest puts the hosts of a placer that judges as an empty cluster can come to be: asleep.
func (p *placer) rest() {
	for i := range p.hosts {
		if h := &p.hosts[i]; h.Sleep != nil {
			p.setState(h, topology.Asleep)
			p.touch(h)
		}
	}
}

// withoutCap is called for a task that cannot be placed. If only a cap is in its way, it
// calls placed with the task on the hosts that it would have, and reports true.
func (p *placer) withoutCap(now Time, t *Task, placed func()) bool {
	if p.capper == nil {
		return false
	}
	defer p.capper.lift()()
	if !p.place(now, t, nil) {
		return false
	}
	placed()
	p.takeBack(t, t.Replicas)
	return true
}

// PowerCap returns the hold of a task that does not fit, if only a power cap is in its way.
func (i inspector) PowerCap(t *Task) (hold Hold) {
	c, now, index, with := i.s.placer.capper, i.s.plan.now, 0, 0.0
	if !i.s.placer.withoutCap(now, t, func() {
		least := math.Inf(1)
		for h := range t.Hosts() {
			if cluster := c.ClusterOf(h.Index()); c.slack(cluster, now) <= least {
				index, least, with = cluster, c.slack(cluster, now), c.Clusters[cluster].Draw
			}
		}
	}) {
		return Hold{}
	}
	of, cluster := &c.topology.Clusters[index], &c.Clusters[index]
	fromGrid := func(watts float64) string { return fmt.Sprintf("%.0f W", watts*of.Overhead()) }
	hold = Hold{Cause: "power_cap", Reason: "there was room, but it could have taken the cluster " + format.OneLine(of.Name) + " past its power cap"}
	if limit := cluster.Limit(now); with > limit {
		hold.Detail = fmt.Sprintf("The cap was %s, and the cluster could draw %s, or %s with this task", fromGrid(limit), fromGrid(cluster.Draw), fromGrid(with))
	} else {
		hold.Detail = "The cap would have fallen by the time that its hosts were awake"
	}
	return hold
}
