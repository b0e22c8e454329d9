// Package budget keeps, for each cluster with a power cap, the most that its hosts could draw with the
// replicas that they have. Its watts are the hosts': a cap counts for itself divided by the PUE.
package budget

import (
	"math"
	"slices"
	"time"

	"github.com/simctl/simctl/internal/series"
	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/topology"
)

// A Budget follows the hosts of one topology, which it knows by their index.
type Budget struct {
	Clusters []Cluster
	hosts    []host
	classes
}

// A Cluster is one cluster's part of a budget.
type Cluster struct {
	Draw    float64 // the most that its hosts could draw
	Settled float64 // Draw at the last Settle

	cap      *series.Series // nil if there is none
	limits   []float64      // by its step
	rises    []units.Time   // when the limit does
	from, to units.Time     // a span in which the limit is
	limit    float64
}

// New returns the budget of hosts that are up and empty, given what may be allocated on each.
// A hopeful one has as its limit the highest that is still to come.
func New(topo *topology.Topology, origin time.Time, room func(host int) units.Resources, hopeful bool) *Budget {
	b := &Budget{Clusters: make([]Cluster, len(topo.Clusters)), hosts: make([]host, len(topo.Hosts))}
	for i := range topo.Clusters {
		b.Clusters[i] = newCluster(&topo.Clusters[i], origin, hopeful)
	}
	for i, h := range topo.Hosts {
		b.hosts[i].account = account{Spec: h.Spec, cluster: h.Cluster, free: load{room(i).Cores, room(i).GPUs}}
		b.SetState(i, topology.Up)
	}
	b.Settle()
	return b
}

func newCluster(of *topology.Cluster, origin time.Time, hopeful bool) Cluster {
	if of.PowerCap == nil {
		return Cluster{to: units.Never, limit: math.Inf(1)}
	}
	c := Cluster{cap: series.New(of.PowerCap.UnixMilli, of.PowerCap.Watts, origin)}
	for _, watts := range c.cap.Values() {
		c.limits = append(c.limits, watts/of.Overhead()*(1+1e-12)) // A draw that equals the cap is within it, however that rounds.
	}
	for i := len(c.limits) - 2; i >= 0; i-- {
		if c.limits[i+1] > c.limits[i] && hopeful {
			c.limits[i] = c.limits[i+1]
		} else if c.limits[i+1] > c.limits[i] {
			c.rises = append(c.rises, c.cap.End(int32(i)))
		}
	}
	slices.Reverse(c.rises)
	return c
}

// Limit returns the most that the hosts may draw at a time.
func (c *Cluster) Limit(at units.Time) float64 {
	if c.cap != nil && (at < c.from || at >= c.to) {
		step := c.cap.Step(min(at, units.Never-1))
		c.from, c.to, c.limit = at, c.cap.End(step), c.limits[step]
	}
	return c.limit
}

// NextRise returns the first time after this one at which a cap rises, or Never.
func (b *Budget) NextRise(after units.Time) units.Time {
	next := units.Never
	for i := range b.Clusters {
		rises := b.Clusters[i].rises
		if at, _ := slices.BinarySearch(rises, after+1); at < len(rises) {
			next = min(next, rises[at])
		}
	}
	return next
}

// ClusterOf returns the index of a host's cluster.
func (b *Budget) ClusterOf(host int) int { return b.hosts[host].cluster }

// Settle notes each cluster's draw as the one that is no longer tentative.
func (b *Budget) Settle() {
	for i := range b.Clusters {
		b.Clusters[i].Settled = b.Clusters[i].Draw
	}
}

// Add puts replicas on a host, or given a negative number, takes them off.
func (b *Budget) Add(host int, need *Need, replicas int) {
	h := &b.hosts[host]
	h.busy = h.busy.plus(need.on(h.Spec), replicas)
	h.free = h.free.plus(load{need.Request.Cores, need.Request.GPUs}, -replicas)
	h.replicas += replicas
	b.update(host)
}

// SetState changes the state of a host.
func (b *Budget) SetState(host int, state topology.State) {
	b.hosts[host].state = state
	b.update(host)
}

// Lose says that a host, once it is down, will never come back.
func (b *Budget) Lose(host int) {
	b.hosts[host].lost = true
	b.update(host)
}

func (b *Budget) update(host int) {
	h := &b.hosts[host]
	c := &b.Clusters[h.cluster]
	c.Draw -= h.draw
	h.measure()
	c.Draw += h.draw
	if !h.changed {
		h.changed, b.changed = true, append(b.changed, h)
	}
}

// Cost returns by how much a replica on a host would raise its cluster's Draw. An empty Need costs only the waking.
func (b *Budget) Cost(host int, need *Need) float64 {
	h := &b.hosts[host]
	return h.with(need.on(h.Spec), 1) - h.draw
}
