package guarantees

import (
	"github.com/simctl/simctl/scheduler"
	"github.com/simctl/simctl/scheduler/internal/tasktree"
)

// Most tasks that a round comes to would evict others in vain. Foresight tells so from sums, without touching
// the plan. It never rules out a task that would start, and may fail to rule out one that would not.
type foresight struct {
	number int // of the round
	state  int // differs whenever the plan does
	hosts  []vacancy
	counts int // how many censuses have used hosts
	exact  census
	widest int // the most replicas that a task has had
}

// An outlook is what a round has found out about a class.
type outlook struct {
	hopelessIn int // the state in which none of its tasks can start; later turns have no more victims to take
	// There is no room for this need, nor for a larger one, with so many kept or more. That holds
	// for the rest of the round, in which the hosts lose none of the tasks that are kept.
	lack finding
	// There are places for this need with so many kept or fewer, and only then, while the state lasts.
	room finding
}

type finding struct {
	in   int // a round or a state
	kept int
	need tasktree.Need
}

func (f *foresight) beginForesight(p *scheduler.Plan) {
	f.number++
	f.state++
	if f.hosts == nil {
		f.hosts = make([]vacancy, len(p.Hosts()))
	}
}

// hasHope reports whether any task of a class may start at this turn.
func (r *round) hasHope(c *class) bool { return c.hopelessIn != r.state && r.reviewHope(c) }

func (r *round) reviewHope(c *class) bool {
	hope := r.mayStart(c, &c.bounds.Least, &c.bounds.Most)
	if !hope {
		c.hopelessIn = r.state
	}
	return hope
}

// mayStart reports whether a task of a class, within the bounds, may start at this turn.
func (r *round) mayStart(c *class, least, most *tasktree.Need) bool {
	if r.kept <= r.passed && !r.plan.Internal().MayAfford(least.Request, least.Replicas) { // Nobody is left to evict.
		return false
	}
	lacks := c.lack.in == r.number && covers(least, &c.lack.need)
	if lacks && min(r.passed, r.kept) >= c.lack.kept {
		return false
	}
	kept, headroom := r.reach(most.Total())
	switch {
	case lacks && kept >= c.lack.kept || !headroom.Covers(least.Total()) || r.ruledOut(c, least.Replicas, kept):
	case c.room.in == r.state && kept <= c.room.kept && covers(&c.room.need, least):
		return true
	default:
		r.exact.replica = replica{least.Request, c.selector, c.distinct}
		if r.count(&r.exact, kept, least.Replicas); !r.exact.rulesOut(least.Replicas, kept) {
			c.room = finding{r.state, r.exact.fewestKept(), *least}
			return true
		}
		r.findCause(c, least.Replicas, kept)
	}
	if !lacks || kept < c.lack.kept {
		c.lack = finding{r.number, kept, *least}
	}
	return false
}

// ruledOut reports whether a census of this round has shown that one resource alone is too scarce for a class.
func (r *round) ruledOut(c *class, replicas, kept int) bool {
	for _, s := range c.censuses {
		if s.round == r.number && s.rulesOut(replicas, kept) {
			return true
		}
	}
	return false
}

// findCause looks for one resource that is too scarce for a class, which spares the like of it a count
// of their own. It counts twice as far as it must, since later turns reach further.
func (r *round) findCause(c *class, replicas, kept int) {
	for _, s := range c.censuses {
		if s.state != r.state || !s.complete && s.fewestKept() > kept {
			r.count(s, max(kept-(r.kept-kept), r.passed), r.widest)
		}
		if s.rulesOut(replicas, kept) {
			return
		}
	}
}

// tooSoon reports whether a task is known to need more victims than have been evicted for it.
func (r *round) tooSoon(e *entry) bool {
	room := &e.class.room
	return room.in == r.state && r.kept > room.kept && covers(&e.Need, &room.need)
}

func covers(a, b *tasktree.Need) bool { return a.Replicas >= b.Replicas && a.Request.Covers(b.Request) }

// reach returns how many running tasks would be kept at the last attempt to place a task, and the headroom then.
func (r *round) reach(need scheduler.Resources) (kept int, headroom scheduler.Resources) {
	kept, headroom = r.kept, r.plan.Headroom()
	for attempt := 1; attempt < attempts && kept > r.passed; attempt++ {
		var freed scheduler.Resources
		kept, freed = r.nextVictims(need, kept)
		headroom = headroom.Plus(freed)
	}
	return kept, headroom
}
