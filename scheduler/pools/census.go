package pools

import (
	"iter"
	"slices"

	"github.com/simctl/simctl/scheduler"
	"github.com/simctl/simctl/scheduler/internal/hosttree"
)

// A census says which pool each host was in when they were last counted.
type census struct {
	changed func() []host // since then

	free      *hosttree.Tree // the readiest first, and then in the topology's order
	open      *hosttree.Tree // the shared hosts that have a free slot, in the topology's order
	yielding  *hosttree.Tree // those that the shared pool would give up, the fewest used slots first
	held      [][]host       // the isolated pools, by Tenant.Index, in the topology's order
	members   []member       // by host
	available int            // hosts that are free or shared
	largest   scheduler.Resources
	// sleepReorders says that the first free hosts may be smaller than on a cluster that is all awake.
	sleepReorders bool
}

// readiness is the higher, the sooner a host could work.
func readiness(h host) float64 {
	switch {
	case h.Asleep():
		return -2
	case h.Waking():
		return -1
	}
	return 0
}

type member struct {
	available bool
	owner     *scheduler.Tenant // nil unless it is isolated
}

// use readies the pools for a plan, which must be the same each time.
func (s *hostPools) use(p *scheduler.Plan) {
	if s.plan != nil {
		return
	}
	n := len(p.Hosts())
	s.plan, s.members = p, make([]member, n)
	s.free, s.open, s.yielding = hosttree.New(n), hosttree.New(n), hosttree.New(n)
	if s.changed == nil {
		s.changed = p.Watch().Changed
	}
	sleeps, alike := false, true
	for i := range p.Hosts() {
		h := &p.Hosts()[i]
		s.largest = s.largest.Max(h.Limit())
		sleeps, alike = sleeps || h.Sleep != nil, alike && h.Capacity == p.Hosts()[0].Capacity
	}
	s.sleepReorders = sleeps && !alike
}

// count brings the census up to date.
func (s *hostPools) count() {
	for _, h := range s.changed() {
		tasks, now := h.Replicas(), member{available: h.Up()}
		if len(tasks) > 0 && isolated(tasks[0]) {
			now = member{owner: tasks[0].Tenant}
		}
		shared := now.available && len(tasks) > 0
		file(s.free, h, now.available && !shared, readiness(h), h.Room())
		file(s.open, h, shared && len(tasks) < s.slots, 0, h.Room())
		file(s.yielding, h, shared && s.yields(h), -float64(len(tasks)), h.Capacity)
		if before := &s.members[h.Index()]; *before != now {
			s.enrol(h, *before, -1)
			s.enrol(h, now, 1)
			*before = now
		}
	}
}

func file(pool *hosttree.Tree, h host, belongs bool, key float64, room scheduler.Resources) {
	if belongs {
		pool.Set(int32(h.Index()), key, room)
	} else {
		pool.Delete(int32(h.Index()))
	}
}

// enrol counts a host in, or with a sign of -1 out.
func (s *hostPools) enrol(h host, m member, sign int) {
	if m.available {
		s.available += sign
	}
	if m.owner == nil {
		return
	}
	pool := s.pool(m.owner)
	if i, _ := slices.BinarySearchFunc(*pool, h, byIndex); sign > 0 {
		*pool = slices.Insert(*pool, i, h)
	} else {
		*pool = slices.Delete(*pool, i, i+1)
	}
}

func (s *hostPools) pool(t *scheduler.Tenant) *[]host {
	for len(s.held) <= t.Index {
		s.held = append(s.held, nil)
	}
	return &s.held[t.Index]
}

// hostsOf yields those of a pool's hosts that were large enough for a request.
func (s *hostPools) hostsOf(pool *hosttree.Tree, request scheduler.Resources) iter.Seq[host] {
	return func(yield func(host) bool) {
		pool.Walk(request, func(i int32) bool { return yield(&s.plan.Hosts()[i]) })
	}
}
