package guarantees

import "github.com/simctl/simctl/scheduler"

// A replica is what a census counts places for.
type replica struct {
	request  scheduler.Resources
	selector *scheduler.Selector
	distinct bool
}

// A census says how many places the hosts would have after each further eviction. It ignores filters, and how GPUs are
// divided. For the rest of its round there are no more places than it says, since the hosts lose none of the tasks that are kept.
type census struct {
	replica
	round, state int
	kept         int   // when it was taken
	places       []int // by the number of further victims
	complete     bool  // it ended with enough places
}

func (s *census) fewestKept() int { return s.kept + 1 - len(s.places) }

// rulesOut reports whether there are too few places with so many running tasks kept.
func (s *census) rulesOut(replicas, kept int) bool {
	return kept >= s.fewestKept() && s.places[s.kept-kept] < replicas
}

// A vacancy is what a host would have free without some victims.
type vacancy struct {
	count  int // in which that was worked out
	free   scheduler.Resources
	places int
}

// count takes a census, until there are enough places or only so many running tasks are kept.
func (r *round) count(s *census, fewestKept, enough int) {
	perHost, places := enough, 0
	if s.distinct || r.plan.Internal().KeepsApart() {
		perHost = 1
	}
	r.plan.HostsWithRoom(s.request, func(h *scheduler.HostView) bool {
		places += s.placesOn(h, h.Limit().Minus(h.Allocated()), perHost)
		return places < enough
	})
	s.round, s.state, s.kept, s.places = r.number, r.state, r.kept, append(s.places[:0], places)

	r.counts++
	for kept := r.kept; places < enough && kept > fewestKept; kept-- {
		victim := r.running[kept-1].task
		for h := range victim.Hosts() {
			v := &r.hosts[h.Index()]
			if v.count != r.counts {
				v.count, v.free, v.places = r.counts, h.Limit().Minus(h.Allocated()), 0
				if h.Fits(s.request) {
					v.places = s.placesOn(h, v.free, perHost)
				}
			}
			places -= v.places
			v.free = v.free.Plus(victim.Request)
			v.places = s.placesOn(h, v.free, perHost)
			places += v.places
		}
		s.places = append(s.places, places)
	}
	s.complete = places >= enough
}

func (p *replica) placesOn(h *scheduler.HostView, free scheduler.Resources, atMost int) int {
	switch {
	case !free.Covers(p.request) || !p.selector.Matches(h.Labels):
		return 0
	case atMost == 1 || !free.Covers(p.request.Times(2)):
		return 1
	}
	return min(free.Holds(p.request), atMost)
}
