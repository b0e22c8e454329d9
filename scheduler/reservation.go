package scheduler

import "slices"

// A Reservation is a task's claim to start at a time, on whichever hosts have room then. It counts
// the places that each host will have for the task's replicas.
type Reservation struct {
	Task  *Task
	Start Time // Never if the task would not fit even once all attempts have ended

	profile *Profile
	apart   bool
	slotted bool      // it goes by slots, and keeps nothing for each host
	surplus int       // places at the start, less the task's replicas
	freed   Resources // by then, on all hosts
	hosts   []futureHost
	known   []int32 // the hosts whose entries are not zero
	gpus    devices // scratch

	watts []float64 // by cluster, under a power cap: what the task leaves at the start
	ended []*Task   // scratch
}

// A futureHost is a host at a reservation's start.
type futureHost struct {
	freed   Resources // by then
	places  int
	known   bool
	counted bool // scratch for Admits
}

func (r *Reservation) find(t *Task) {
	p := r.profile.plan
	for _, i := range r.known {
		r.hosts[i] = futureHost{}
	}
	r.Task, r.Start, r.apart = t, -1, t.DistinctHosts || p.Internal().KeepsApart()
	r.surplus, r.freed, r.known = -t.Replicas, Resources{}, r.known[:0]
	if r.slotted = r.bySlots(); r.slotted {
		r.countSlots()
	} else {
		p.HostsWithRoom(t.Request, func(h *HostView) bool { r.recount(h); return !r.roomAbounds() })
	}

	earliest := max(r.earliestPower(), 0)
	fits := func() bool {
		return r.Start >= earliest && r.surplus >= 0 && (!p.Filtered() || r.profile.fitsAt(t, r.Start))
	}
	// fitsBefore moves the start on through the edges of windows, for as long as the task does not fit.
	fitsBefore := func(at Time) bool {
		for !fits() {
			edge := r.nextEdge(max(r.Start, p.now))
			if edge >= at {
				return false
			}
			r.Start = edge
		}
		return true
	}
	for end := range r.profile.ends.All() {
		if at := max(p.now, end.Ready); at > r.Start {
			if fitsBefore(at) {
				return
			}
			r.Start = at
		}
		r.started(end.Value)
	}
	if !fitsBefore(Never) {
		r.Start = Never
	}
}

// started takes in a task that runs.
func (r *Reservation) started(t *Task) {
	ends := endOf(t) <= r.Start
	if ends {
		r.freed = r.freed.Plus(t.Total())
	}
	if r.slotted {
		r.countSlots()
		return
	}
	for i, at := range t.placed {
		if future := &r.hosts[at.host.index]; ends {
			future.freed = future.freed.Plus(t.Request)
		}
		if i+1 == len(t.placed) || t.placed[i+1].host != at.host {
			r.recount(at.host)
		}
	}
}

func (r *Reservation) recount(h *HostView) {
	future := &r.hosts[h.index]
	if !future.known {
		future.known, r.known = true, append(r.known, h.index)
	}
	places := r.places(h)
	r.surplus, future.places = r.surplus+places-future.places, places
}

func (r *Reservation) free(h *HostView) Resources {
	return h.limit.Minus(h.allocated).Plus(r.hosts[h.index].freed)
}

// places returns how many of the task's replicas a host can take at the start, as the plan stands.
func (r *Reservation) places(h *HostView) int {
	request, free := r.Task.Request, r.free(h)
	if !free.Covers(request) || !h.Capacity.Covers(request) || !r.Task.Selector.Matches(h.Labels) {
		return 0
	}
	n := 1
	if !r.apart && free.Covers(request.Times(2)) {
		n = free.Holds(request)
	}
	if request.GPUs > 0 {
		n = min(n, r.devicesAtStart(h).roomFor(request.GPUs))
	}
	return n
}

func (r *Reservation) devicesAtStart(h *HostView) *devices {
	r.gpus.copyFrom(h.gpus)
	for i, t := range h.tasks {
		if t.Request.GPUs == 0 || !t.running || endOf(t) > r.Start || slices.Contains(h.tasks[:i], t) {
			continue
		}
		for _, at := range t.placed {
			if at.host == h {
				r.gpus.release(t.Request.GPUs, at.device)
			}
		}
	}
	return &r.gpus
}

// Admits reports whether the reserved task can still start in time beside one that the plan has just placed.
func (r *Reservation) Admits(t *Task) bool {
	p := r.profile.plan
	if r.Start == Never || p.now+p.Expected(t) <= r.Start {
		return true
	}
	return r.surplusBeside(t) >= 0 && r.Internal().LeavesPower(t) && (!p.Filtered() || r.profile.fitsAt(r.Task, r.Start))
}

// surplusBeside returns the surplus once a task that is placed has started, and runs past the start.
func (r *Reservation) surplusBeside(t *Task) int {
	surplus := r.surplus
	if r.slotted {
		return surplus - len(t.placed)
	}
	for _, at := range t.placed {
		if future := &r.hosts[at.host.index]; !future.counted {
			future.counted, surplus = true, surplus+r.places(at.host)-future.places
		}
	}
	for _, at := range t.placed {
		r.hosts[at.host.index].counted = false
	}
	return surplus
}

// Spare returns the most that a task which runs past the start could take of a host, and be admitted.
func (r internalReservation) Spare(h *HostView) Resources {
	if r.surplus < 0 {
		return noRoom
	}
	free, places := r.free(h), r.hosts[h.index].places
	if r.slotted {
		free, places = r.slotsAt(h)
	}
	return free.Minus(r.Task.Request.Times(max(0, places-r.surplus)))
}

// SpareInAll is Spare for all hosts together.
func (r internalReservation) SpareInAll() Resources {
	return r.profile.plan.Headroom().Plus(r.freed).Minus(r.Task.Total())
}
