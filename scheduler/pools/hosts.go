package pools

import (
	"cmp"
	"iter"
	"slices"

	"github.com/simctl/simctl/scheduler"
	"github.com/simctl/simctl/scheduler/internal/hosttree"
	"github.com/simctl/simctl/scheduler/internal/tasktree"
)

type host = *scheduler.HostView

// hostPools chooses tasks' hosts in a plan. A slot counts for a task only if a replica fits
// there and passes the filters, which is found out by placing one and undoing that.
type hostPools struct {
	slots      int
	preemption bool
	plan       *scheduler.Plan
	// beyondQuota is how many hosts a tenant may have past its quota, to see whether that matters.
	beyondQuota int
	evicted     []eviction // by the last isolate that succeeded

	census
}

// An eviction is a task and the hosts that it was taken off.
type eviction struct {
	task *scheduler.Task
	from []host
}

// needsRoomiest is the Note of a task for which the first hosts that fit, in an empty cluster,
// are too small. Storm's order, which takes hosts to be alike, might never start it.
type needsRoomiest struct{}

// hostsAsked returns how many hosts a task must have, or 0 for as many as its replicas need.
func hostsAsked(t *scheduler.Task) int {
	if !isolated(t) {
		return 0
	}
	return min(t.IsolatedHosts, t.Replicas)
}

func byIndex(a, b host) int { return cmp.Compare(a.Index(), b.Index()) }

// fill places up to so many of a task's replicas in a host's free slots, and returns how many.
func (s *hostPools) fill(t *scheduler.Task, h host, most int) (placed int) {
	for placed < most && h.Fits(t.Request) && len(h.Replicas()) < s.slots && s.plan.PlaceReplicaOn(t, h) {
		placed++
	}
	return placed
}

// pack fills one host after another, and returns those that it used and the replicas left over.
func (s *hostPools) pack(t *scheduler.Task, hosts iter.Seq[host], replicas int) (used []host, left int) {
	for h := range hosts {
		if replicas == 0 {
			break
		}
		if n := s.fill(t, h, replicas); n > 0 {
			used, replicas = append(used, h), replicas-n
		}
	}
	return used, replicas
}

// mayShare reports whether the shared and the free hosts have slots with room for so many replicas.
func (s *hostPools) mayShare(least *tasktree.Need) bool {
	if !s.plan.Headroom().Covers(least.Total()) || !s.plan.Internal().MayAfford(least.Request, least.Replicas) {
		return false
	}
	s.count()
	wanted := least.Replicas
	for _, pool := range [...]*hosttree.Tree{s.free, s.open} {
		pool.Walk(least.Request, func(i int32) bool {
			h := &s.plan.Hosts()[i]
			wanted -= min(s.slots-len(h.Replicas()), h.Limit().Minus(h.Allocated()).Holds(least.Request))
			return wanted > 0
		})
	}
	return wanted <= 0
}

// share places a task in the shared pool, which takes free hosts only for the slots that it lacks.
func (s *hostPools) share(t *scheduler.Task) bool {
	s.count()
	mark := s.plan.Mark()
	used, left := s.pack(t, s.hostsOf(s.open, t.Request), t.Replicas)
	taken, left := s.pack(t, s.hostsOf(s.free, t.Request), left)
	if left == 0 && len(used) > 0 && len(taken) > 0 {
		// The new hosts join the pool before it is packed, each at its place in the topology.
		s.plan.Undo(mark)
		used = append(used, taken...)
		slices.SortFunc(used, byIndex)
		_, left = s.pack(t, slices.Values(used), t.Replicas)
	}
	return s.settle(mark, left == 0)
}

// settle keeps the steps since mark, or undoes them.
func (s *hostPools) settle(mark scheduler.Mark, keep bool) bool {
	if !keep {
		s.plan.Undo(mark)
	}
	return keep
}

// allowance returns how many free or shared hosts a tenant may take.
func (s *hostPools) allowance(t *scheduler.Tenant) int {
	s.count()
	return min(*t.IsolatedHosts+s.beyondQuota-len(*s.pool(t)), s.available)
}

// mayIsolate reports whether a tenant may have enough hosts for a task that asks for so many, or for 0 has so many replicas.
func (s *hostPools) mayIsolate(t *scheduler.Tenant, asked int, least *tasktree.Need) bool {
	allowed := s.allowance(t)
	if asked > 0 {
		return asked <= allowed+len(s.spare(t))
	}
	return allowed > 0 && s.largest.Covers(least.Request) && allowed*min(s.slots, s.largest.Holds(least.Request)) >= least.Replicas
}

// isolate places a task on hosts of its own, evicting what they ran, or else changes nothing.
func (s *hostPools) isolate(t *scheduler.Task) bool {
	s.count()
	mark := s.plan.Mark()
	hosts := s.choose(t)
	s.plan.Undo(mark)
	if hosts == nil {
		return false
	}
	slices.SortFunc(hosts, byIndex)
	s.evicted = s.evicted[:0]
	for _, h := range hosts {
		for len(h.Replicas()) > 0 {
			victim := slices.MinFunc(h.Replicas(), scheduler.ByArrival)
			s.evicted = append(s.evicted, eviction{victim, slices.Collect(victim.Hosts())})
			s.plan.Evict(victim)
		}
	}
	// Dealing replicas out in rounds puts each on the first host with the fewest used slots.
	left := t.Replicas
	for before := 0; left > 0 && left != before; {
		before = left
		for _, h := range hosts {
			left -= s.fill(t, h, min(1, left))
		}
	}
	return s.settle(mark, left == 0)
}

// choose returns the hosts for an isolated task, or nil if it must wait. It leaves its trials in the plan.
func (s *hostPools) choose(t *scheduler.Task) (chosen []host) {
	// What is wanted is the hosts that it asks for, or else a slot for each replica.
	wanted, perHost := t.Replicas, s.slots
	if hostsAsked(t) > 0 {
		wanted, perHost = hostsAsked(t), 1
	}
	take := func(hosts iter.Seq[host], most int) {
		for h := range hosts {
			if wanted == 0 || len(chosen) >= most {
				break
			}
			if n := s.try(t, h, min(perHost, wanted)); n > 0 {
				chosen, wanted = append(chosen, h), wanted-n
			}
		}
	}

	// The later sources are put in order before any trial changes them.
	var own []host
	if hostsAsked(t) > 0 {
		own = s.spare(t.Tenant)
	}
	allowed, free, shared := s.allowance(t.Tenant), s.hostsOf(s.free, t.Request), s.hostsOf(s.yielding, t.Request)
	switch {
	case allowed+len(own) <= (wanted-1)/perHost:
		return nil
	case allowed == 0:
	case t.Note == needsRoomiest{}:
		take(slices.Values(s.roomiest(t, slices.AppendSeq(slices.Collect(free), shared))), allowed)
	default:
		take(free, allowed)
		take(shared, allowed)
	}
	take(slices.Values(own), hostsAsked(t))
	if wanted > 0 {
		return nil
	}
	return chosen
}

// try empties a host and places up to so many replicas there. If none goes there, it changes nothing.
func (s *hostPools) try(t *scheduler.Task, h host, most int) (placed int) {
	if !h.Capacity.Covers(t.Request) || !t.Selector.Matches(h.Labels) {
		return 0
	}
	mark := s.plan.Mark()
	for len(h.Replicas()) > 0 {
		s.plan.Evict(h.Replicas()[0])
	}
	placed = s.fill(t, h, most)
	if placed == 0 {
		s.plan.Undo(mark)
	}
	return placed
}

// yields reports whether every task on a host may be evicted.
func (s *hostPools) yields(h host) bool {
	return s.preemption && !slices.ContainsFunc(h.Replicas(), func(t *scheduler.Task) bool { return !t.Preemptible })
}

// spare returns the hosts of a tenant's tasks that asked for no number of them, the oldest task's first.
func (s *hostPools) spare(t *scheduler.Tenant) (hosts []host) {
	for _, h := range *s.pool(t) {
		if hostsAsked(h.Replicas()[0]) == 0 && s.yields(h) {
			hosts = append(hosts, h)
		}
	}
	slices.SortStableFunc(hosts, func(a, b host) int { return scheduler.ByArrival(a.Replicas()[0], b.Replicas()[0]) })
	return hosts
}

// roomiest sorts hosts by how many of a task's replicas each would take, the most first.
func (s *hostPools) roomiest(t *scheduler.Task, hosts []host) []host {
	room, mark := make([]int, len(s.plan.Hosts())), s.plan.Mark()
	for _, h := range hosts {
		room[h.Index()] = s.try(t, h, t.Replicas)
		s.plan.Undo(mark)
	}
	slices.SortStableFunc(hosts, func(a, b host) int { return cmp.Compare(room[b.Index()], room[a.Index()]) })
	return hosts
}

// giveBack returns a shared task to its hosts if, in the end, no isolated task has one of them.
func (s *hostPools) giveBack(e eviction) {
	taken := slices.ContainsFunc(e.from, func(h host) bool { return len(h.Replicas()) > 0 && isolated(h.Replicas()[0]) })
	if !taken {
		s.plan.Restore(e.task)
	}
}
