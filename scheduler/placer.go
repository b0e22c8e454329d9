package scheduler

import (
	"cmp"
	"fmt"
	"math/rand/v2"
)

// A search finds the best hosts for a replica. All give the same answer as scan.
type search interface {
	// update is told of a host that may have changed, before the next call of best.
	update(*HostView)
	// best appends up to k eligible hosts to found: the highest score first, and equal
	// scores in the topology's order.
	best(r *Request, k int, found []*HostView) []*HostView
}

// A placer puts tasks on a fleet by one Placement, with its own instances of the plug-ins.
type placer struct {
	*fleet
	filters      []namedFilter
	observers    []Observer
	chooser      DeviceChooser // nil if no weigher is one
	gatherer     *gatherer     // nil under LocalityNone
	dormitory    *dormitory    // nil unless hosts sleep
	calendar     calendar
	subsetSize   int
	random       bool
	byShape      bool // nothing of a task but its shape decides its hosts
	filtered     bool // a filter may tell tasks of one shape apart
	listsFilters bool // one may refuse a host that has room
	remembers    bool // Shapes note what this placer lacks room for

	search   search
	byRoom   *sortedView // the search if that is one; otherwise nil until a queue asks for hosts with room
	smallest Resources
	open     int // hosts that had room for the smallest at the last catchUp
	watches  []*Watch
	plain    *scan
	audit    bool
	err      error // the first fault that the audit found

	onChoice func(*Request, *HostView) // nil in an ordinary run
	listed   []term                    // every weigher, as the placement has it

	request Request
	found   []*HostView
	spare   spareHost
	guesses rand.PCG // apart from the request's stream, which a filter may restart
}

// watch has a plug-in told of changes to hosts, if it cares.
func (p *placer) watch(plugin any) {
	if o, ok := plugin.(Observer); ok {
		p.observers = append(p.observers, o)
	}
}

func (p *placer) notify(now Time, h *HostView, change Change) {
	for _, o := range p.observers {
		o.HostChanged(now, h, change)
		p.touch(h) // Its key may depend on what the observer knows.
	}
}

// place puts all of a waiting task's replicas on hosts, one after another, or none.
func (p *placer) place(now Time, t *Task, among HostSet) bool {
	lacking := t.shape != nil && p.remembers && p.lacks(t.shape)
	if lacking && !p.audit {
		return false
	}
	placed, hadRoom := false, false
	switch {
	case !p.headroom.Covers(t.Total()):
	case p.capper != nil && !p.capper.mayAfford(p.capper.needOf(t), t.Replicas, now+p.calendar.ahead):
		hadRoom = true
	case p.gatherer != nil && t.Replicas > 1:
		placed = p.gatherer.gather(now, t, among)
		hadRoom = p.filtered || among != nil // Then a failure says nothing of the shape.
	default:
		placed, hadRoom = p.placeEach(now, t, among), p.request.hadRoom
		if !placed && hadRoom && p.dormitory != nil {
			placed = p.dormitory.placeAsIfAwake(p, now, t, among)
		}
	}
	switch {
	case placed && lacking:
		p.err = cmp.Or(p.err, fmt.Errorf("at %v, task %s: it fits, though its shape was taken to lack room", now, t.ID))
	case !placed && !hadRoom && p.remembers && t.shapes != nil:
		p.remember(t.Shape())
	}
	return placed && (p.dormitory == nil || p.dormitory.placeAgain(p, now, t, among))
}

func (p *placer) placeEach(now Time, t *Task, among HostSet) bool {
	if p.inBulk(t, among) {
		return p.placeGang(now, t)
	}
	if t.Replicas > 8 { // Fewer are quicker to read than to index.
		p.request.racks.valid = true
		defer func() { p.request.racks = rackSet{} }()
	}
	for range t.Replicas {
		h := p.choose(p.next(now, t, among))
		if h == nil {
			p.takeBack(t, len(t.placed))
			return false
		}
		p.add(t, replica{h, p.device(now, t, h)})
	}
	return true
}

// next returns the request of t's first replica that is not placed.
func (p *placer) next(now Time, t *Task, among HostSet) *Request {
	r := &p.request
	r.Resources, r.Task, r.Replica, r.Now = t.Request, t, len(t.placed), now
	r.among, r.group, r.lastSpec, r.hadRoom = among, nil, nil, false
	if t.AffinityGroup != "" {
		r.group = p.groups[t.AffinityGroup]
	}
	return r
}

// catchUp tells the searches of the hosts that have changed.
func (p *placer) catchUp() {
	for _, h := range p.stale {
		h.stale = false
		if open := h.Fits(p.smallest); open && !h.open {
			h.open, p.open = true, p.open+1
		} else if !open && h.open {
			h.open, p.open = false, p.open-1
		}
		p.search.update(h)
		if p.byRoom != nil && p.search != p.byRoom {
			p.byRoom.update(h)
		}
		for _, w := range p.watches {
			w.note(h)
		}
	}
	p.stale = p.stale[:0]
}

// choose returns the host for a replica, or nil if none is eligible.
func (p *placer) choose(r *Request) (chosen *HostView) {
	p.catchUp()
	if d := p.dormitory; d != nil {
		chosen = d.choose(p, r)
		defer func() { d.wanted = anyReadiness }()
	} else {
		chosen = p.chooseChecked(r)
	}
	if p.onChoice != nil {
		p.onChoice(r, chosen)
	}
	return chosen
}

// chooseChecked chooses by the search, which an audit holds against a scan.
func (p *placer) chooseChecked(r *Request) *HostView {
	chosen := p.chooseBy(p.search, r)
	if p.audit && p.err == nil && p.search != p.plain {
		if want := p.chooseBy(p.plain, r); chosen != want {
			p.err = fmt.Errorf("at %v, task %s: the search chose %s, but a scan chooses %s",
				r.Now, r.Task.ID, nameOf(chosen), nameOf(want))
		}
	}
	return chosen
}

func nameOf(h *HostView) string {
	if h == nil {
		return "no host"
	}
	return h.Name
}

func (p *placer) chooseBy(s search, r *Request) *HostView {
	k := p.subsetSize
	if p.random {
		if h := p.guess(r); h != nil {
			return h
		}
		k = len(p.hosts)
	}
	p.found = s.best(r, k, p.found[:0])
	switch len(p.found) {
	case 0:
		return nil
	case 1:
		return p.found[0]
	}
	return p.found[r.draws(placementDraws).IntN(len(p.found))]
}

// guess draws from the whole topology until a host is eligible, and gives up after 64 misses.
func (p *placer) guess(r *Request) *HostView {
	p.guesses.Seed(r.draws(guessDraws).Uint64(), 0)
	for range 64 {
		if h := &p.hosts[rand.New(&p.guesses).IntN(len(p.hosts))]; r.eligible(h) {
			return h
		}
	}
	return nil
}
