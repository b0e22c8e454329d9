package waitlist

import (
	"github.com/simctl/simctl/scheduler"
	"github.com/simctl/simctl/scheduler/internal/tasktree"
)

// NoWindow is shorter than any task.
const NoWindow scheduler.Time = -1

// A Room answers for ranges of tasks what trying each on the hosts would. It never rules out a task that would
// start, and may fail to rule out one that would not. The zero value is ready to use.
type Room struct {
	plan    *scheduler.Plan
	version uint
}

// Changed must be called whenever the plan's hosts, or the classes, may have changed.
func (r *Room) Changed(p *scheduler.Plan) { r.plan, r.version = p, r.version+1 }

// A survey lists the hosts that have room for the least request of a size, as far as any of its tasks could need them.
type survey struct {
	version  uint
	openings []opening
	cut      bool // the list is too long to be worth having whole
}

type opening struct {
	host *scheduler.HostView
	room scheduler.Resources // the largest request that fits
	free scheduler.Resources // for all replicas together
}

const mostOpenings = 64

func (r *Room) survey(s *size, reserved *scheduler.Reservation) {
	if s.version == r.version {
		return
	}
	s.version, s.openings, s.cut = r.version, s.openings[:0], false
	enough, inOrder := 0, r.plan.Internal().PlacesInOrder()
	r.plan.HostsWithRoom(s.least, func(h *scheduler.HostView) bool {
		if !s.selector.Matches(h.Labels) {
			return true
		}
		s.openings = append(s.openings, opening{h, h.Room(), h.Limit().Minus(h.Allocated())})
		if h.Fits(s.most) && (inOrder || reserved == nil || reserved.Internal().Spare(h).Covers(s.most)) {
			enough++
		}
		s.cut = enough < s.widest && len(s.openings) == mostOpenings
		return enough < s.widest && !s.cut
	})
}

// MayFit reports whether the hosts may have room for a task of the class that needs at least so much.
func (r *Room) MayFit(c *Class, least *tasktree.Need) bool {
	if !r.plan.Headroom().Covers(least.Total()) || !r.plan.Internal().MayAfford(least.Request, least.Replicas) {
		return false
	}
	r.survey(c.size, nil)
	return r.fits(c.size, least)
}

func (r *Room) fits(s *size, least *tasktree.Need) bool {
	wanted, apart := least.Replicas, s.distinct || r.plan.Internal().KeepsApart()
	for i := 0; i < len(s.openings) && wanted > 0; i++ {
		if o := &s.openings[i]; o.room.Covers(least.Request) {
			wanted -= places(o.free, least.Request, wanted, apart)
		}
	}
	return wanted <= 0 || s.cut
}

// places returns how many of the replicas that are wanted go into room that has enough for one.
func places(free, request scheduler.Resources, wanted int, apart bool) int {
	if apart || wanted == 1 || !free.Covers(request.Times(2)) {
		return 1
	}
	return free.Holds(request)
}

// Window returns the longest that a task of the class, within the bounds, may be expected to take if it is to start
// beside a reservation: NoWindow, the time until the reservation, or Never. Ask about a class with one reservation
// only, and not through MayFit too. A window that is final does not grow as other tasks start.
func (r *Room) Window(c *Class, least, most *tasktree.Need, reserve func() *scheduler.Reservation) (_ scheduler.Time, final bool) {
	p, s, total := r.plan, c.size, least.Total()
	if !p.Headroom().Covers(total) || !p.Internal().MayAfford(least.Request, least.Replicas) {
		return NoWindow, true
	}
	var reserved *scheduler.Reservation
	if !p.Internal().PlacesInOrder() {
		reserved = reserve()
	}
	if r.survey(s, reserved); !r.fits(s, least) {
		return NoWindow, true
	}
	reserved = reserve()
	if reserved.Start == scheduler.Never {
		return scheduler.Never, true
	}
	short := reserved.Start - p.Now()
	if !reserved.Internal().SpareInAll().Covers(total) {
		return short, true
	}
	if !reserved.Internal().MayLeavePower(least.Request, least.Replicas) {
		return short, false
	}

	wanted, apart, inOrder := least.Replicas, s.distinct || p.Internal().KeepsApart(), p.Internal().PlacesInOrder()
	left, sure := least.Replicas, 0 // the replicas that the hosts so far cannot hold; those hosts that fit any task
	for i := range s.openings {
		o := &s.openings[i]
		if !o.room.Covers(least.Request) {
			continue
		}
		spare := reserved.Internal().Spare(o.host)
		if spare.Covers(least.Request) {
			if wanted -= places(spare.Min(o.free), least.Request, wanted, apart); wanted <= 0 {
				return scheduler.Never, true
			}
		}
		// A host that fits any of the tasks gets a replica that is left, and none goes past as many such hosts as there are replicas.
		if inOrder && o.room.Covers(most.Request) {
			if sure++; sure == most.Replicas || left > 0 && !spare.Covers(least.Request) {
				return short, false
			}
		}
		left -= places(o.free, least.Request, left, apart)
	}
	if s.cut {
		return scheduler.Never, true
	}
	return short, true
}
