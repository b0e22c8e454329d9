package scheduler

import (
	"math"
	"slices"

	"github.com/simctl/simctl/scheduler/internal/budget"
)

// Under a power cap, a reservation also keeps the power that its task will need.

// earliestPower returns a time before which the caps leave too little for the task. It is much quicker than fitsAt.
func (r *Reservation) earliestPower() (at Time) {
	p, c := r.profile.plan, r.profile.plan.placer.capper
	if c == nil {
		return 0
	}
	count := func(t *Task, sign int) {
		for _, on := range t.placed {
			c.account(t, on.host, sign)
		}
	}
	need, rise := c.needOf(r.Task), c.NextRise(p.now)
	r.ended = r.ended[:0]
	for end := range r.profile.ends.All() {
		if end.Ready > rise || c.mayAfford(need, r.Task.Replicas, p.now) {
			break
		}
		count(end.Value, -1)
		at, r.ended = end.Ready, append(r.ended, end.Value)
	}
	for _, t := range r.ended {
		count(t, 1)
	}
	return at
}

// roomAbounds ends the count of places once it is plain that they are not what the task waits for, since a cap leaves
// room on most hosts. The surplus then rules nothing out, and fitsAt alone decides.
func (r *Reservation) roomAbounds() bool {
	const plenty, endless = 32, 1 << 30
	if r.surplus < plenty || !r.profile.plan.Capped() {
		return false
	}
	r.surplus += endless
	return true
}

// nextEdge returns the first time after this one at which the task may fit although no attempt ends, or Never.
func (r *Reservation) nextEdge(after Time) Time {
	p := r.profile.plan.placer
	if p.capper == nil {
		return p.calendar.nextEdge(after)
	}
	return min(p.calendar.nextEdge(after), p.capper.NextRise(after))
}

// keepPower works out the watts that the task leaves at its start.
func (r *Reservation) keepPower() {
	f, p := r.profile, r.profile.plan
	c := p.placer.capper
	r.watts = slices.Grow(r.watts[:0], len(c.Clusters))[:len(c.Clusters)]
	if r.Start == Never {
		r.awaitSleep()
		return
	}
	defer f.travel(r.Start)()
	p.placer.place(p.now, r.Task, nil)
	for i := range r.watts {
		r.watts[i] = math.Inf(1)
	}
	for h := range r.Task.Hosts() {
		r.watts[c.ClusterOf(h.Index())] = c.slack(c.ClusterOf(h.Index()), r.Start)
	}
	p.placer.takeBack(r.Task, len(r.Task.placed))
}

// awaitSleep has the hosts drained for a task that lacks power even once all attempts have ended, since they have yet to fall asleep.
func (r *Reservation) awaitSleep() {
	p, last := r.profile.plan, r.profile.plan.now
	if p.placer.dormitory == nil {
		return
	}
	for end := range r.profile.ends.All() {
		last = max(last, end.Ready)
	}
	defer p.placer.capper.lift()()
	if r.profile.fitsAt(r.Task, last) {
		r.Start = last
		for i := range r.watts {
			r.watts[i] = -1
		}
	}
}

// spendPower takes in a task that has just started, and runs past the start.
func (r *Reservation) spendPower() {
	c := r.profile.plan.placer.capper
	for i := range r.watts {
		r.watts[i] -= max(c.Clusters[i].Draw-c.Clusters[i].Settled, 0)
	}
}

// LeavesPower is the part of Admits that concerns the power caps, for a queue that keeps hosts in a way of its own.
func (r internalReservation) LeavesPower(t *Task) bool {
	p, c := r.profile.plan, r.profile.plan.placer.capper
	if c == nil || r.Start == Never || p.now+p.Expected(t) <= r.Start {
		return true
	}
	return !slices.ContainsFunc(t.placed, func(at replica) bool {
		i := c.ClusterOf(at.host.Index())
		return c.Clusters[i].Draw-c.Clusters[i].Settled > r.watts[i]
	})
}

// MayLeavePower is MayAfford for tasks that would run past the start.
func (r internalReservation) MayLeavePower(request Resources, replicas int) bool {
	p, c := r.profile.plan, r.profile.plan.placer.capper
	return c == nil || r.Start == Never ||
		c.MayAfford(&budget.Need{Request: request}, replicas, func(cluster int) float64 { return min(c.slack(cluster, p.now), r.watts[cluster]) })
}
