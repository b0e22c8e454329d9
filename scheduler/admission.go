package scheduler

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/simctl/simctl/topology"
)

// admission tells the tasks that can never start from those that only have to wait, by
// placing them on a cluster that is empty and lacks only the hosts that are lost for good.
type admission struct {
	empty   *placer
	queue   Admitter  // nil if it is none
	plan    Plan      // on empty, for the queue
	lastFit *HostView // the host that last had room; it usually does for the next task too
	lost    bool      // some host is lost for good
	lowered bool      // some power cap has fallen for good
	// verdicts remembers the reason, or "", for shapes that took a search. It is kept only
	// if there are no filters, which may look at more than the shape.
	verdicts map[shapeKey]string
	// widest has, for a shape less its replicas, the most that are known to fit. Fewer would take the first of their places.
	widest map[shapeKey]int
	// extents is like verdicts, for the hosts and racks that a gang takes.
	extents map[shapeKey]extent
}

func (a *admission) lose(host int) {
	a.empty.setState(&a.empty.hosts[host], topology.Down)
	a.lost = true
	clear(a.verdicts)
	clear(a.widest)
	clear(a.extents)
}

// refusal returns why a task that is not placed can never start, or "" if it can.
func (a *admission) refusal(now Time, t *Task) string {
	if t.Attempt > 1 && !a.lost && !a.lowered {
		return "" // It has run on these very hosts.
	}
	if reason := cmp.Or(a.placementRefusal(now, t), t.limitRefusal()); reason != "" || a.queue == nil {
		return reason
	}
	// What the tenant has running now is no part of this question.
	running := t.Tenant.usage
	t.Tenant.usage, a.plan.now = usage{}, now
	reason := a.queue.Refusal(&a.plan, t)
	a.plan.Undo(0)
	t.Tenant.usage = running
	return reason
}

func (a *admission) placementRefusal(now Time, t *Task) string {
	if t.Replicas == 1 && a.lastFit != nil && a.empty.next(now, t, nil).eligible(a.lastFit) {
		return ""
	}
	key := t.shapeKey()
	reason, known := a.verdicts[key]
	if known {
		return reason
	}
	anyWidth := key
	if anyWidth.replicas = 0; t.Replicas > 1 && t.Replicas <= a.widest[anyWidth] {
		return ""
	}
	if a.empty.place(now, t, nil) {
		if t.Replicas > 1 && a.empty.byShape {
			a.widest[anyWidth] = t.Replicas
		}
		a.lastFit = t.placed[0].host
		a.empty.release(t)
	} else {
		reason = a.diagnose(now, t)
		if a.lost {
			reason += ", with hosts lost for good"
		}
	}
	if !a.empty.filtered {
		a.verdicts[key] = reason
	}
	return reason
}

// diagnose names what is short. It leaves the task's own figures out, so that
// rejections can be counted by their reason.
func (a *admission) diagnose(now Time, t *Task) string {
	if c := a.empty.capper; c != nil {
		if a.empty.withoutCap(now, t, func() {}) {
			return "could take even an empty cluster past its power cap"
		}
		defer c.lift()()
	}
	r := a.empty.next(now, t, nil)
	var most Resources
	var up, selected, fitting, eligible bool
	refuser := ""
	for i := range a.empty.hosts {
		h := &a.empty.hosts[i]
		if !h.Up() {
			continue
		}
		up = true
		if !r.selects(h) {
			continue
		}
		selected, most = true, most.Max(h.room)
		if !h.Fits(r.Resources) {
			continue
		}
		fitting, eligible = true, eligible || r.eligible(h)
		for _, f := range r.filters {
			if refuser == "" && !f.Keep(h, r) {
				refuser = f.name
			}
		}
	}
	switch {
	case !up:
		return "there are no hosts"
	case !selected:
		return fmt.Sprintf("no host has the labels of its selector %s", t.Selector)
	case !fitting:
		return shortage(t, most)
	case !eligible:
		return fmt.Sprintf("the filter %s refuses the hosts that fit it", refuser)
	}
	return a.gangShortage(t)
}

// shortage explains why no host fits one replica, given the most that any has.
func shortage(t *Task, most Resources) string {
	host := "host"
	if t.Selector != nil {
		host = "host with " + t.Selector.String()
	}
	switch {
	case t.Request.Cores > most.Cores:
		return fmt.Sprintf("needs more cores than any %s has (%g)", host, most.Cores.Float())
	case t.Request.Memory > most.Memory:
		return fmt.Sprintf("needs more memory than any %s has (%v)", host, most.Memory)
	case t.Request.GPUs > most.GPUs:
		return fmt.Sprintf("needs more GPUs than any %s has (%g)", host, most.GPUs.Float())
	case t.Request.GPUs > 0:
		return fmt.Sprintf("no %s has enough cores, memory and GPUs together", host)
	}
	return fmt.Sprintf("no %s has enough cores and memory together", host)
}

// gangShortage explains why some of a task's replicas fit, but not all.
func (a *admission) gangShortage(t *Task) string {
	const prefix = "its replicas together need more "
	var names []string
	for _, f := range a.empty.filters {
		switch f.Filter.(type) {
		case *capper, *dormitory: // Neither is why.
		default:
			names = append(names, f.name)
		}
	}
	switch total, all := t.Total(), a.empty.headroom; {
	case total.Cores > all.Cores:
		return prefix + "cores than there are"
	case total.Memory > all.Memory:
		return prefix + "memory than there is"
	case total.GPUs > all.GPUs:
		return prefix + "GPUs than there are"
	case len(names) == 0 && t.DistinctHosts:
		return "needs more distinct hosts than there are that fit a replica"
	case len(names) == 0:
		return prefix + "hosts with room for one than there are"
	}
	return prefix + "hosts than have room and pass " + strings.Join(names, " and ")
}
