package drf

import (
	"math"
	"slices"

	"github.com/simctl/simctl/scheduler"
	"github.com/simctl/simctl/scheduler/internal/tasktree"
	"github.com/simctl/simctl/scheduler/internal/waitlist"
)

// A class is the waiting jobs of one priority in a waitlist.Class. The room that a priority can claim only
// shrinks in a round, so a class that is short of it stays so, and an old survey rules out no job wrongly.
type class struct {
	lost    uint // the round in which it last lost hope
	version uint // of the round, at its last survey
	roomy   bool // that found room for any of its jobs
	found   []prospect

	classKey
	selector *scheduler.Selector
	distinct bool
	bounds   tasktree.Bounds // of its jobs, and of some that have left
	waiting  int
	at       int // in the queue's list
}

type classKey struct {
	*waitlist.Class
	priority int64
}

func needOf(t *scheduler.Task) tasktree.Need {
	return tasktree.Need{Request: t.Request, Replicas: t.Replicas}
}

// anyHope reports whether some class is hopeful.
func (r *round) anyHope() bool {
	for len(r.classes) > 0 && !r.hopeful(r.classes[0]) {
		r.classes = r.classes[1:]
	}
	return len(r.classes) > 0
}

// hopeful reports whether a job of the class may yet be placed.
func (r *round) hopeful(c *class) bool {
	return c.lost != r.number && (c.version == r.version || r.reconsider(c))
}

// reconsider is hopeful for a class whose survey is out of date.
func (r *round) reconsider(c *class) bool {
	if !slices.ContainsFunc(r.short, c.asksNoLessThan) {
		if r.survey(c); r.mayFit(c, &c.bounds.Least) {
			return true
		}
		r.short = append(r.short, c)
	}
	c.lost = r.number
	return false
}

// asksNoLessThan reports whether the class is short of room if another is.
func (c *class) asksNoLessThan(other *class) bool {
	own, theirs := &c.bounds.Least, &other.bounds.Least
	return own.Replicas >= theirs.Replicas && own.Request.Covers(theirs.Request) &&
		c.priority <= other.priority && c.selector == other.selector && c.distinct == other.distinct
}

func (r *round) mayPlace(j *job) bool {
	return r.hopeful(j.class) && r.mayFit(j.class, &j.onShelf.Need)
}

// mayFit reports whether the last survey of a class found room for a job that needs at least so much.
func (r *round) mayFit(c *class, least *tasktree.Need) bool {
	if !r.allowed && !r.Internal().MayAfford(least.Request, least.Replicas) {
		return false
	}
	if c.roomy {
		return true
	}
	wanted := least.Replicas
	for i := 0; i < len(c.found) && wanted > 0; i++ {
		wanted -= r.places(c, &c.found[i], least)
	}
	return wanted <= 0
}

// places returns how many replicas a host would take at most.
func (r *round) places(c *class, p *prospect, need *tasktree.Need) int {
	switch {
	case !p.Room.Covers(need.Request):
		return 0
	case need.Replicas == 1 || c.distinct || r.Internal().KeepsApart() || !p.Free.Covers(need.Request.Times(2)):
		return 1
	}
	return min(need.Replicas, p.Free.Holds(need.Request))
}

// survey lists the hosts on which a class could claim room, until they are enough for any of its jobs.
func (r *round) survey(c *class) {
	priority, least := c.priority, c.bounds.Least.Request
	if !r.allowed {
		priority = math.MinInt64
	}
	c.version, c.found = r.version, c.found[:0]
	wanted := c.bounds.Most.Replicas
	note := func(p *prospect) bool {
		if p.Room.Covers(least) && c.selector.Matches(p.Host.Labels) {
			c.found, wanted = append(c.found, *p), wanted-r.places(c, p, &c.bounds.Most)
		}
		return wanted > 0
	}
	r.levels.of(r.Plan, priority).walk(least, note)
	if wanted > 0 && r.pending > 0 {
		vacated := r.vacatedAt(priority)
		c.found = slices.DeleteFunc(c.found, func(p prospect) bool {
			if vacated.has(p.Host) {
				wanted += r.places(c, &p, &c.bounds.Most)
			}
			return vacated.has(p.Host)
		})
		for i := 0; i < len(vacated.prospects) && note(&vacated.prospects[i]); {
			i++
		}
	}
	c.roomy = wanted <= 0
}

// vacancies are the hosts on which evicted jobs give a priority more room than its level knows of.
// Their prospects have no key, and may overstate the room on GPU devices.
type vacancies struct {
	priority  int64
	version   uint // of the round
	prospects []prospect
	place     []int32 // by host: 1 + its index in prospects, or 0
}

func (v *vacancies) has(h *scheduler.HostView) bool { return v.place[h.Index()] > 0 }

// vacatedAt returns the vacancies at a priority. They are valid until the next call.
func (r *round) vacatedAt(priority int64) *vacancies {
	v := &r.vacancies
	if v.priority == priority && v.version == r.version {
		return v
	}
	for i := range v.prospects {
		v.place[v.prospects[i].Host.Index()] = 0
	}
	v.priority, v.version, v.prospects = priority, r.version, v.prospects[:0]
	l := r.levels.of(r.Plan, priority)
	for _, e := range r.evicted {
		if e.status != evicted || e.priority < priority {
			continue
		}
		for h := range e.task.Hosts() {
			if !v.has(h) {
				v.prospects = append(v.prospects, l.prospectOf(h))
				v.place[h.Index()] = int32(len(v.prospects))
			}
			p := &v.prospects[v.place[h.Index()]-1]
			p.Free = p.Free.Plus(e.task.Request)
			p.Room = reach(p)
		}
	}
	return v
}

// freeAt reports whether the job's room counts as free at a priority.
func (j *job) freeAt(priority int64) bool {
	return j.status == evicted || j.priority < priority && j.yields
}
