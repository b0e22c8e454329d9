package scheduler

import (
	"fmt"
	"slices"

	"github.com/simctl/simctl/internal/format"
)

// An inspector shows what a Plan does not: how the placement comes to a host, and why the plan evicts.
type inspector struct{ s *Scheduler }

// Inspect is how package sim looks into a run that it explains. What it returns is no promise.
func (s *Scheduler) Inspect() inspector { return inspector{s} } //nolint:revive // The type stays out of the API.

// Witness returns what Inspect does.
//
// Deprecated: Use sim.Explain.
func (s *Scheduler) Witness(Rules) any { return s.Inspect() }

// Queue returns the run's queue.
func (i inspector) Queue() Queue { return i.s.queue }

// Plan returns the plan, at this time. The caller undoes its own steps.
func (i inspector) Plan(now Time) *Plan {
	i.s.plan.now = now
	return &i.s.plan
}

// OnChoice has f told of each host that the placement chooses, before the replica is on it. It is nil if there was none.
func (i inspector) OnChoice(f func(*Request, *HostView)) { i.s.placer.onChoice = f }

// Next returns the request of t's first replica that is not placed.
func (i inspector) Next(t *Task) *Request { return i.s.placer.next(i.s.plan.now, t, nil) }

// Checks returns what a host must pass to be eligible, in order: the filters that always
// apply, "distinct_hosts" and "queue" where the task or the queue asks, and the listed filters.
func (inspector) Checks(r *Request) (names []string, passes []HostSet) {
	check := func(name string, set HostSet) { names, passes = append(names, name), append(passes, set) }
	check("Compute", (*HostView).Up)
	check("Labels", r.selects)
	if r.Task.DistinctHosts {
		check("distinct_hosts", r.apart)
	}
	check("VCpu", func(h *HostView) bool { return h.room.Cores >= r.Cores })
	check("Ram", func(h *HostView) bool { return h.room.Memory >= r.Memory })
	check("VGpu", func(h *HostView) bool { return h.room.GPUs >= r.GPUs })
	if r.gathered {
		check("locality", r.among)
	} else if r.among != nil {
		check("queue", r.among)
	}
	for _, f := range r.filters {
		check(f.name, func(h *HostView) bool { return f.Keep(h, r) })
	}
	return names, passes
}

// Ranking returns the eligible hosts, the best first.
func (i inspector) Ranking(r *Request) []*HostView {
	return i.s.placer.plain.best(r, len(i.s.placer.hosts), nil)
}

// Weigh returns the values of the placement's nth weigher for the hosts of a Ranking.
func (i inspector) Weigh(n int, r *Request, ranking []*HostView) (raw, scaled []float64) {
	t := i.s.placer.listed[n]
	byIndex := func(a, b *HostView) int { return a.Index() - b.Index() }
	hosts := slices.SortedFunc(slices.Values(ranking), byIndex)
	values := t.weighAll(hosts, r, nil)
	for _, h := range ranking {
		at, _ := slices.BinarySearchFunc(hosts, h, byIndex)
		raw = append(raw, values[at])
	}
	all := span{slices.Min(raw), slices.Max(raw)}
	for _, value := range raw {
		scaled = append(scaled, t.scale(value, all))
	}
	return raw, scaled
}

// Preemptor is called while a task is being preempted, and returns the task that wanted its room: the
// first to be placed after its eviction, on one of its hosts if any was. It is nil if none was placed.
func (i inspector) Preemptor(victim *Task) (by *Task) {
	var left []replica
	wasVictims := func(at replica) bool {
		return slices.ContainsFunc(left, func(was replica) bool { return was.host == at.host })
	}
	vacated := i.s.plan.vacated
	for _, s := range i.s.plan.log {
		switch {
		case s.evicted:
			if s.task == victim && left == nil {
				left = vacated[:s.replicas]
			}
			vacated = vacated[s.replicas:]
		case left == nil || s.task == victim || !s.task.Placed() || s.task.running:
		case slices.ContainsFunc(s.task.placed, wasVictims):
			return s.task
		case by == nil:
			by = s.task
		}
	}
	return by
}

// Limit returns the hold of a task that is Held, with the part of the limit that it would pass.
func (inspector) Limit(held *Task) Hold {
	t, _ := held.HeldBy()
	hold := func(had, allowed any, what string) Hold {
		if t.Limit != held.Tenant.Limit {
			return Hold{Cause: "limit", Reason: "it would have taken " + format.OneLine(t.Name) + " past its limit",
				Detail: fmt.Sprintf("That had %v of the %v %s that it is allowed", had, allowed, what)}
		}
		return Hold{Cause: HeldByQuota, Detail: fmt.Sprintf("%s had %v of the %v %s that its limit allows", t.Name, had, allowed, what)}
	}
	switch with := t.allocated.Plus(held.Total()); {
	case t.tasks >= t.Limit.Tasks:
		return hold(t.tasks, t.Limit.Tasks, "running tasks")
	case with.Cores > t.Limit.Cores:
		return hold(t.allocated.Cores.Float(), t.Limit.Cores.Float(), "cores")
	case with.Memory > t.Limit.Memory:
		return hold(t.allocated.Memory, t.Limit.Memory, "of memory")
	}
	return hold(t.allocated.GPUs.Float(), t.Limit.GPUs.Float(), "GPUs")
}
