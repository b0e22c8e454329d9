// Package stranded follows the GPU capacity that is free, and of no use to the tasks that wait for GPUs.
// What is free on a device is of use if a replica of one of them fits the host, and its share fits the device.
package stranded

import (
	"slices"

	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/scheduler"
	"github.com/simctl/simctl/topology"
	"github.com/simctl/simctl/trace"
)

// A Gauge has the stranded capacity as of its last Update. It looks only at the hosts that have changed, and
// at those that a task could use if no other that waits asks for less.
type Gauge struct {
	plan  *scheduler.Plan
	watch *scheduler.Watch
	top   *topology.Topology

	needs      []*needs
	bySelector map[*scheduler.Selector]*needs
	waiting    int
	gained     []units.Resources // requests that may have made more hosts useful since the last Update
	lost       bool              // some may have ceased to be

	hosts    []hostGauge
	useful   []int // the hosts that may have some capacity of use
	clusters []units.MilliGPUs
}

type hostGauge struct {
	unused units.MilliGPUs // free, and of no use
	listed bool            // in useful
}

// New returns a gauge for which no task waits.
func New(plan *scheduler.Plan, top *topology.Topology, tr *trace.Trace) *Gauge {
	g := &Gauge{
		plan: plan, watch: plan.Watch(), top: top, bySelector: map[*scheduler.Selector]*needs{},
		hosts: make([]hostGauge, len(top.Hosts)), clusters: make([]units.MilliGPUs, len(top.Clusters)),
	}
	type kind struct {
		units.Resources
		*scheduler.Selector
	}
	seen := map[kind]bool{}
	for i := range tr.Tasks {
		t := &tr.Tasks[i]
		if t.Request.GPUs == 0 || seen[kind{t.Request, t.Selector}] {
			continue
		}
		seen[kind{t.Request, t.Selector}] = true
		n := g.bySelector[t.Selector]
		if n == nil {
			n = &needs{selector: t.Selector}
			g.bySelector[t.Selector], g.needs = n, append(g.needs, n)
		}
		n.requests = append(n.requests, t.Request)
	}
	for _, n := range g.needs {
		n.index()
	}
	return g
}

// Add notes that a task which asks for GPUs waits.
func (g *Gauge) Add(t *trace.Task) {
	if g.waiting++; g.bySelector[t.Selector].count(t.Request, 1) {
		g.gained = append(g.gained, t.Request)
	}
}

// Remove undoes Add.
func (g *Gauge) Remove(t *trace.Task) {
	g.waiting--
	g.lost = g.bySelector[t.Selector].count(t.Request, -1) || g.lost
}

// Update catches up with the tasks and the hosts.
func (g *Gauge) Update() {
	if g.waiting == 0 {
		return
	}
	if g.lost {
		g.useful = slices.DeleteFunc(g.useful, func(host int) bool {
			g.hosts[host].listed = g.measure(&g.plan.Hosts()[host])
			return !g.hosts[host].listed
		})
	}
	review := func(h *scheduler.HostView) bool {
		if state := &g.hosts[h.Index()]; g.measure(h) && !state.listed {
			state.listed, g.useful = true, append(g.useful, h.Index())
		}
		return true
	}
	for _, h := range g.watch.Changed() {
		review(h)
	}
	for _, request := range g.gained {
		g.plan.HostsWithRoom(request, review)
	}
	g.gained, g.lost = g.gained[:0], false
}

// measure books what is unused on a host, and reports whether a waiting task could use any of it.
func (g *Gauge) measure(h *scheduler.HostView) (useful bool) {
	unused, fewest := Free(h), unmet.GPUs
	for i := 0; unused > 0 && i < len(g.needs); i++ {
		if gpus := g.needs[i].fewestGPUs(h.Room(), 1); gpus < fewest && g.needs[i].selector.Matches(h.Labels) {
			fewest = gpus
		}
	}
	if useful = fewest != unmet.GPUs; useful {
		unused = min(unused, scraps(h, min(fewest, units.GPU)))
	}
	state := &g.hosts[h.Index()]
	g.clusters[g.top.Hosts[h.Index()].Cluster] += unused - state.unused
	state.unused = unused
	return useful
}

// Free returns the GPU capacity of a host that is up and not allocated.
func Free(h *scheduler.HostView) units.MilliGPUs {
	if !h.Up() {
		return 0
	}
	return max(0, h.Free().GPUs)
}

// scraps returns what is free on the devices that have less than a share free.
func scraps(h *scheduler.HostView, share units.MilliGPUs) (free units.MilliGPUs) {
	if !slices.ContainsFunc(h.Replicas(), func(t *scheduler.Task) bool { return t.Request.GPUs%units.GPU != 0 }) {
		return 0
	}
	left := h.Allocated().GPUs
	for _, used := range h.Devices() {
		if units.GPU-used < share {
			free += units.GPU - used
		}
		if left -= used; left <= 0 {
			break
		}
	}
	return free
}

// Host returns what is stranded on a host. A nil Gauge has nothing stranded.
func (g *Gauge) Host(index int) units.MilliGPUs {
	if g == nil || g.waiting == 0 {
		return 0
	}
	return g.hosts[index].unused
}

// Cluster returns the sum over its hosts.
func (g *Gauge) Cluster(index int) units.MilliGPUs {
	if g == nil || g.waiting == 0 {
		return 0
	}
	return g.clusters[index]
}
