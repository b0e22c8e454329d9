package scheduler

import (
	"slices"

	"github.com/simctl/simctl/topology"
)

// A readiness ranks hosts by how soon they could begin to work. A replica goes to one of the readiest that are eligible.
type readiness uint8

const (
	awake  readiness = iota
	roused           // it is waking, or will be if the plan is committed
	asleep
	anyReadiness
)

func readinessOf(h *HostView) readiness {
	switch {
	case h.state == topology.Asleep && len(h.tasks) == 0:
		return asleep
	case h.state == topology.Asleep || h.state == topology.Waking:
		return roused
	}
	return awake
}

// A dormitory is the part of a placer whose hosts may sleep. It is a search, with one of its own for
// each readiness so that sleeping hosts cost nothing while others have room, and the filter that keeps to one.
type dormitory struct {
	searches [anyReadiness]search
	filed    []readiness // by host: the search that has it
	wanted   readiness   // while a host is being chosen
	heedless bool        // readiness counts for nothing

	awakeAt     []Time // by host, while it is waking
	longestWake Time
	floor       Time // the delay that the gang in hand is known to have
}

func newDormitory(topo *topology.Topology) *dormitory {
	if !topo.HasSleep() {
		return nil
	}
	d := &dormitory{filed: make([]readiness, len(topo.Hosts)), wanted: anyReadiness, awakeAt: make([]Time, len(topo.Hosts))}
	for _, h := range topo.Hosts {
		if h.Sleep != nil {
			d.longestWake = max(d.longestWake, h.Sleep.Wake)
		}
	}
	return d
}

func (d *dormitory) Keep(h *HostView, _ *Request) bool {
	return d.wanted == anyReadiness || readinessOf(h) == d.wanted
}

// divide returns a search that stands for one like this for each readiness.
func (d *dormitory) divide(one search, p *placer) search {
	if one == p.plain {
		return one
	}
	d.searches = [...]search{one, fastestSearch(p.plain, p.smallest), fastestSearch(p.plain, p.smallest)}
	return d
}

func (d *dormitory) update(h *HostView) {
	if was, is := d.filed[h.index], readinessOf(h); was != is {
		room := h.room
		h.room = noRoom // A search holds only hosts that have room.
		d.searches[was].update(h)
		h.room, d.filed[h.index] = room, is
	}
	d.searches[d.filed[h.index]].update(h)
}

func (d *dormitory) best(r *Request, k int, found []*HostView) []*HostView {
	return d.searches[d.wanted].best(r, k, found)
}

// choose returns the best of the readiest hosts. It leaves that readiness wanted, if there is one.
func (d *dormitory) choose(p *placer, r *Request) *HostView {
	if d.heedless {
		return p.chooseBy(p.plain, r)
	}
	for d.wanted = awake; d.wanted < anyReadiness; d.wanted++ {
		if h := p.chooseChecked(r); h != nil {
			return h
		}
	}
	return nil
}

// placeAsIfAwake is for a gang whose filters may have refused its later replicas because its first went to a host that was awake.
// It was admitted on hosts that are all awake, so it might otherwise wait for ever.
func (d *dormitory) placeAsIfAwake(p *placer, now Time, t *Task, among HostSet) bool {
	if t.Replicas == 1 || !p.filtered || !slices.ContainsFunc(p.hosts, func(h HostView) bool { return readinessOf(&h) != awake }) {
		return false
	}
	d.heedless = true
	defer func() { d.heedless = false }()
	return p.placeEach(now, t, among)
}

// untilAwake returns how long from now a host could not work. A nil dormitory has all hosts awake.
func (d *dormitory) untilAwake(h *HostView, now Time) Time {
	switch {
	case d != nil && h.state == topology.Asleep:
		return h.Sleep.Wake
	case d != nil && h.state == topology.Waking:
		return max(0, d.awakeAt[h.index]-now)
	}
	return 0
}

// delay returns how long from now a replica of the task in hand could not start on a host.
func (d *dormitory) delay(h *HostView, now Time) Time {
	if d == nil {
		return 0
	}
	return max(d.floor, d.untilAwake(h, now))
}

func (d *dormitory) delayOf(t *Task, now Time) (longest Time) {
	for i := 0; d != nil && i < len(t.placed); i++ {
		longest = max(longest, d.delay(t.placed[i].host, now))
	}
	return longest
}

// placeAgain sees to it that a gang which has just been placed may keep its hosts for as long as it waits for the slowest to wake.
func (d *dormitory) placeAgain(p *placer, now Time, t *Task, among HostSet) bool {
	delay := d.delayOf(t, now)
	if delay == d.floor || t.Replicas == 1 || among == nil {
		return true
	}
	p.takeBack(t, t.Replicas)
	defer func(floor Time) { d.floor = floor }(d.floor)
	d.floor = delay
	return p.place(now, t, among)
}

// Asleep reports whether the host sleeps. It is Up all the same and has room, but a task there starts late.
func (h *HostView) Asleep() bool { return h.state == topology.Asleep }

// Waking reports whether the host has begun to wake, and is not yet awake.
func (h *HostView) Waking() bool { return h.state == topology.Waking }

// Delay returns how long a task that the plan has placed will wait for its hosts to wake. To its queue
// it runs from the commit on, and Expected includes the delay.
func (p *Plan) Delay(t *Task) Time { return p.placer.dormitory.delayOf(t, p.now) }

// SetSleep has a host that is not down fall asleep, begin to wake, or be awake.
func (s internalScheduler) SetSleep(now Time, host int, state topology.State) {
	h := s.Host(host)
	h.state = state
	h.version++
	s.placer.touch(h)
	s.placer.capper.setState(h)
	s.placer.dormitory.awakeAt[host] = now + h.Sleep.Wake
}
