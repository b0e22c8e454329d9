package scheduler

// What a queue with many waiting tasks can learn of the hosts without trying each task.

// HostsWithRoom visits the hosts that Fit a request, until visit returns false. It must not change the plan.
// The request must be no smaller, in any resource, than the smallest of the run's tasks.
func (p *Plan) HostsWithRoom(request Resources, visit func(*HostView) bool) {
	pl := p.placer
	if pl.byRoom == nil {
		pl.byRoom = newSortedView(pl.hosts, pl.smallest, func(*HostView) float64 { return 0 })
		for i := range pl.hosts {
			pl.byRoom.update(&pl.hosts[i])
		}
	}
	pl.catchUp()
	pl.byRoom.tree.Walk(request, func(host int32) bool { return visit(&pl.hosts[host]) })
}

// PlacesInOrder reports whether a replica goes to the first host of HostsWithRoom that its task may have.
func (p internalPlan) PlacesInOrder() bool {
	return p.placer.byShape && p.placer.search == p.placer.byRoom
}

// PlacesByShape reports whether tasks of one shape would all get the same hosts.
func (p *Plan) PlacesByShape() bool { return p.placer.byShape }

// Filtered reports whether a filter can tell tasks of one shape apart. If none can, a task
// can be placed exactly when there is room for its shape.
func (p *Plan) Filtered() bool { return p.placer.filtered }

// KeepsApart reports whether the placement treats every task as if it had DistinctHosts.
func (p internalPlan) KeepsApart() bool { return p.placer.request.keepsApart }

// A Watch follows which hosts change, so that a queue can keep an index of its own up to date.
type Watch struct {
	placer  *placer
	changed []*HostView
	listed  []bool // by host
}

// Watch returns a watch that lasts as long as the run, to which every host counts as changed at first.
func (p *Plan) Watch() *Watch {
	w := &Watch{placer: p.placer, listed: make([]bool, len(p.Hosts()))}
	for i := range p.Hosts() {
		w.note(&p.Hosts()[i])
	}
	p.placer.watches = append(p.placer.watches, w)
	return w
}

func (w *Watch) note(h *HostView) {
	if !w.listed[h.index] {
		w.listed[h.index], w.changed = true, append(w.changed, h)
	}
}

// Changed returns the hosts that may have changed since the last call, as the plan stands. Read the list before changing the plan.
func (w *Watch) Changed() []*HostView {
	w.placer.catchUp()
	changed := w.changed
	for _, h := range changed {
		w.listed[h.index] = false
	}
	w.changed = changed[:0]
	return changed
}
