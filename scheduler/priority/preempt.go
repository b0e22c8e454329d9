package priority

import (
	"cmp"
	"math"
	"slices"

	"github.com/simctl/simctl/scheduler"
	"github.com/simctl/simctl/scheduler/internal/tiers"
)

// A preemptor makes room for a task by evicting less important ones.
type preemptor struct {
	priorities []int64 // that running, preemptible tasks have, in rising order
	tasks      []int   // with each of them
	hosts      tiers.Index

	trial, best, evicted []*scheduler.Task
}

func (e *preemptor) Started(_ scheduler.Time, t *scheduler.Task) {
	if !t.Preemptible {
		return
	}
	i, known := slices.BinarySearch(e.priorities, t.Priority)
	if !known {
		e.priorities, e.tasks = slices.Insert(e.priorities, i, t.Priority), slices.Insert(e.tasks, i, 0)
	}
	e.tasks[i]++
}

func (e *preemptor) Stopped(_ scheduler.Time, t *scheduler.Task) {
	if !t.Preemptible {
		return
	}
	i, _ := slices.BinarySearch(e.priorities, t.Priority)
	e.tasks[i]--
	if e.tasks[i] == 0 {
		e.priorities, e.tasks = slices.Delete(e.priorities, i, i+1), slices.Delete(e.tasks, i, i+1)
	}
}

// place finds room for one replica after another, and evicts nobody unless all get some.
func (e *preemptor) place(p *scheduler.Plan, t *scheduler.Task) bool {
	if len(e.priorities) == 0 || e.priorities[0] >= t.Priority {
		return false
	}
	mark := p.Mark()
	e.evicted = e.evicted[:0]
	for range t.Replicas {
		if p.PlaceReplica(t, nil) {
			continue
		}
		host := e.chooseHost(p, t)
		if host == nil {
			p.Undo(mark)
			return false
		}
		for _, victim := range e.best {
			p.Evict(victim)
		}
		e.evicted = append(e.evicted, e.best...)
		p.PlaceReplicaOn(t, host)
	}
	if len(e.evicted) > 1 { // One victim's room may have made another's needless.
		slices.SortFunc(e.evicted, byImportance)
		for _, victim := range e.evicted {
			spare(p, victim, t)
		}
	}
	return true
}

// spare puts a victim back if t, which is placed, can do without its room: where it is, or else on other hosts.
func spare(p *scheduler.Plan, victim, t *scheduler.Task) {
	// A filter might not have let t go where it is beside the victim, so it is asked again.
	if !p.Filtered() && p.Restore(victim) {
		return
	}
	mark := p.Mark()
	p.Evict(t)
	p.Overbook(victim) // Its hosts hold no more than they did.
	if !p.Restore(t) && !p.Place(t, nil) {
		p.Undo(mark)
	}
}

// mayPlace reports whether the hosts have places for so many replicas without the tasks below a priority.
func (e *preemptor) mayPlace(p *scheduler.Plan, priority int64, request scheduler.Resources, replicas int) bool {
	if len(e.priorities) == 0 || e.priorities[0] >= priority {
		return false
	}
	e.hosts.Walk(p, request, priority, func(h *scheduler.HostView, _ tiers.Loss) bool {
		if free := e.hosts.Free(h, priority); free.Covers(request) && p.Internal().KeepsApart() {
			replicas--
		} else if free.Covers(request) {
			replicas -= free.Holds(request)
		}
		return replicas > 0
	})
	return replicas <= 0
}

// chooseHost returns the host where t's next replica does least harm, the first of equals, or nil. Its victims are in e.best.
func (e *preemptor) chooseHost(p *scheduler.Plan, t *scheduler.Task) (chosen *scheduler.HostView) {
	var least harm
	beats := func(h *scheduler.HostView, harm harm) bool {
		return chosen == nil || cmp.Or(harm.compare(least), h.Index()-chosen.Index()) < 0
	}
	e.hosts.Walk(p, t.Request, t.Priority, func(h *scheduler.HostView, loss tiers.Loss) bool {
		if !beats(h, leastHarm(loss, e.priorities[0])) {
			return false
		}
		if e.findVictims(p, t, h) {
			if harm := harmTo(e.trial); beats(h, harm) {
				chosen, least, e.best, e.trial = h, harm, e.trial, e.best
			}
		}
		return true
	})
	return chosen
}

// findVictims removes all less important tasks from a host, and then puts back each that leaves
// room for t, the most important first. It reports whether t fits, with the victims in e.trial.
func (e *preemptor) findVictims(p *scheduler.Plan, t *scheduler.Task, h *scheduler.HostView) bool {
	e.trial = e.trial[:0]
	free := h.Limit().Minus(h.Allocated())
	for _, other := range h.Replicas() {
		if other == t && (t.DistinctHosts || p.Internal().KeepsApart()) {
			return false
		}
		if other.Priority < t.Priority && other.Preemptible {
			e.trial, free = append(e.trial, other), free.Plus(other.Request)
		}
	}
	if len(e.trial) == 0 || !free.Covers(t.Request) || !h.Capacity.Covers(t.Request) || !t.Selector.Matches(h.Labels) {
		return false
	}
	slices.SortFunc(e.trial, byImportance)
	if p.Filtered() || t.Request.GPUs > 0 {
		e.trial = victimsByTrying(p, t, h, slices.Compact(e.trial))
	} else {
		e.trial = victimsByAdding(free.Minus(t.Request), e.trial)
	}
	return len(e.trial) > 0
}

// victimsByTrying keeps those of a host's tasks that cannot be put back, and none if t does not fit even without all.
func victimsByTrying(p *scheduler.Plan, t *scheduler.Task, h *scheduler.HostView, tasks []*scheduler.Task) []*scheduler.Task {
	defer p.Undo(p.Mark())
	for _, other := range tasks {
		p.Evict(other)
	}
	if !p.Eligible(t, h) {
		return tasks[:0]
	}
	return slices.DeleteFunc(tasks, func(other *scheduler.Task) (spared bool) {
		mark := p.Mark()
		spared = p.Restore(other) && p.Eligible(t, h)
		if !spared {
			p.Undo(mark)
		}
		return spared
	})
}

// victimsByAdding is victimsByTrying where only sums matter. It is given a task once for each of its replicas on the host.
func victimsByAdding(spare scheduler.Resources, replicas []*scheduler.Task) []*scheduler.Task {
	victims := replicas[:0]
	for len(replicas) > 0 {
		t, n := replicas[0], 1
		for n < len(replicas) && replicas[n] == t {
			n++
		}
		if own := t.Request.Times(n); spare.Covers(own) {
			spare = spare.Minus(own)
		} else {
			victims = append(victims, t)
		}
		replicas = replicas[n:]
	}
	return victims
}

// byImportance puts the highest priority first, and then the longest running.
func byImportance(a, b *scheduler.Task) int {
	return cmp.Or(cmp.Compare(b.Priority, a.Priority), cmp.Compare(a.Start, b.Start), scheduler.ByArrival(a, b))
}

// harm is what Kubernetes compares sets of victims by.
type harm struct {
	top     int64
	sum     float64 // of the priorities, each raised by 2^31 so that one more victim always counts for more
	victims int
	start   scheduler.Time // of the longest running among the most important
}

// harmTo takes victims in order of importance.
func harmTo(victims []*scheduler.Task) harm {
	h := harm{top: victims[0].Priority, victims: len(victims), start: victims[0].Start}
	for _, victim := range victims {
		h.sum += float64(victim.Priority) + 1<<31
	}
	return h
}

// leastHarm returns no more than the harm on a host with this loss, given the lowest priority of any victim.
func leastHarm(loss tiers.Loss, lowest int64) harm {
	h := harm{top: loss.Priority, sum: math.Inf(-1), victims: loss.Victims, start: loss.Start}
	if loss.Victims > 0 && lowest > -1<<31 && loss.Priority < 1<<31 { // Then each victim adds to the sum, and exactly.
		h.sum = float64(loss.Priority + 1<<31 + int64(loss.Victims-1)*(lowest+1<<31))
	}
	return h
}

func (a harm) compare(b harm) int {
	return cmp.Or(cmp.Compare(a.top, b.top), cmp.Compare(a.sum, b.sum), cmp.Compare(a.victims, b.victims), cmp.Compare(b.start, a.start))
}
