package sim

import (
	"container/list"
	"slices"

	"github.com/simctl/simctl/engine"
	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/scheduler"
	"github.com/simctl/simctl/topology"
)

// sleep has empty hosts sleep, and wakes those that tasks are placed on. Such a task has a claim:
// to the scheduler it runs, and to the run it waits, until its last host is awake.
type sleep struct {
	*run
	sleepers []sleeper // by host
	groups   []*sleepGroup
	asleep   []int // hosts, by cluster

	changed  []int32    // hosts that have gained or lost a replica, or their state, in this instant
	bedtime  units.Time // when the next falls asleep, if none changes
	noSpares bool       // a task needs their power

	woken  engine.Engine[int32]
	claims engine.Engine[handle]
}

type sleeper struct {
	group   *sleepGroup // nil if it never sleeps
	changed bool
	list    *list.List // of its group; nil unless it is empty
	place   *list.Element
	since   units.Time // when it entered that list

	state   topology.State
	entered units.Time // that state
	slept   units.Time // before then
	wakes   int
}

// A sleepGroup lists its empty hosts by their state, each list in the order of arrival.
type sleepGroup struct {
	*topology.Sleep
	idle, asleep, waking list.List
}

// addSleep gives the run its sleep if a host can, and has the driver wake hosts.
func (r *run) addSleep(driver *scheduler.Driver) {
	if !r.Topology.HasSleep() {
		return
	}
	s := &sleep{run: r, sleepers: make([]sleeper, len(r.hosts)), asleep: make([]int, len(r.clusters))}
	groups := map[*topology.Sleep]*sleepGroup{}
	for i, h := range r.Topology.Hosts {
		if h.Sleep != nil && groups[h.Sleep] == nil {
			groups[h.Sleep] = &sleepGroup{Sleep: h.Sleep}
			s.groups = append(s.groups, groups[h.Sleep])
		}
		s.sleepers[i] = sleeper{group: groups[h.Sleep], state: topology.Up}
		s.note(int32(i))
	}
	r.sleep, driver.Start, driver.Observer = s, s.claim, s
}

func (s *sleep) HostChanged(_ units.Time, h *scheduler.HostView, change scheduler.Change) {
	switch change.Kind {
	case scheduler.Failed:
		s.book(int32(h.Index()), topology.Down)
	case scheduler.Restarted:
		s.book(int32(h.Index()), topology.Up)
	}
	s.note(int32(h.Index()))
}

func (s *sleep) note(host int32) {
	if h := &s.sleepers[host]; h.group != nil && !h.changed {
		h.changed, s.changed = true, append(s.changed, host)
	}
}

// book counts a host's change of state.
func (s *sleep) book(host int32, state topology.State) {
	h, asleep := &s.sleepers[host], &s.asleep[s.Topology.Hosts[host].Cluster]
	if h.state == topology.Asleep {
		h.slept += s.now - h.entered
		*asleep--
	}
	if state == topology.Asleep {
		*asleep++
	}
	h.state, h.entered = state, s.now
}

func (s *sleep) set(host int32, state topology.State) {
	s.book(host, state)
	s.scheduler.Internal().SetSleep(s.now, int(host), state)
	s.meter.SetState(s.now, host, state)
}

// wake begins to wake a host that is asleep.
func (s *sleep) wake(host int32) {
	h := &s.sleepers[host]
	if h.wakes++; h.group.Wake == 0 {
		s.set(host, topology.Up)
		return
	}
	s.set(host, topology.Waking)
	s.woken.Schedule(s.now+h.group.Wake, 0, host)
	s.freesPowerAt(int(host), s.now+h.group.Wake)
}

// claim starts a task that the scheduler has put on hosts, as soon as those are awake.
func (s *sleep) claim(placed *scheduler.Task) {
	start := s.now
	for h := range placed.Hosts() {
		if h.Asleep() {
			s.wake(int32(h.Index()))
		}
		if h.Waking() {
			start = max(start, s.sleepers[h.Index()].entered+h.Sleep.Wake)
		}
	}
	if start == s.now {
		s.start(placed)
		return
	}
	t := s.tasks.byRow[placed.Row]
	t.inQueue = false
	t.handle.version++
	s.claims.Schedule(start, 0, t.handle)
	s.goOnUntil(start)
}

// claiming reports whether the task has hosts, and waits for some to wake.
func (t *task) claiming() bool { return t.Placed() && len(t.attempt.Loads) == 0 }

var claimHold = scheduler.Hold{Cause: "wake", Reason: "it had its hosts, and waited for them to wake"}

// dropClaim is stop for a task that has lost its hosts before it started. That was no attempt.
func (r *run) dropClaim(t *task) {
	r.endWait(t)
	t.handle.version++
	t.Attempt, t.Expected = int(t.record.Attempts)+1, r.expectedAt(t, 1)
}

// waking is the controller that ends the waking of hosts, and starts the tasks that waited for it.
type waking struct{ *sleep }

func newWaking(r *run) controller {
	if r.sleep == nil {
		return nil
	}
	return waking{r.sleep}
}

func (w waking) next() units.Time { return w.woken.Next() } // A claim ends when a host is due.

func (w waking) act() {
	w.woken.Advance(w.now)
	for host, ok := w.woken.Due(0); ok; host, ok = w.woken.Due(0) {
		if h := &w.sleepers[host]; h.state == topology.Waking && h.entered+h.group.Wake == w.now {
			w.set(host, topology.Up)
			w.freesPowerAt(int(host), w.now)
			w.note(host)
		}
	}
	w.claims.Advance(w.now)
	for h, ok := w.claims.Due(0); ok; h, ok = w.claims.Due(0) {
		if t := w.tasks.at(h); t != nil {
			w.start(&t.Task)
		}
	}
}

// dozing is the controller that, once an instant's tasks have their hosts, puts others to sleep and wakes spares.
type dozing struct{ *sleep }

func newDozing(r *run) controller {
	if r.sleep == nil {
		return nil
	}
	return dozing{r.sleep}
}

func (d dozing) next() units.Time {
	if len(d.changed) > 0 {
		return d.now
	}
	return d.bedtime
}

func (d dozing) act() {
	slices.Sort(d.changed)
	for _, host := range d.changed {
		d.sleepers[host].changed = false
		d.file(host)
	}
	d.changed, d.bedtime = d.changed[:0], units.Never
	for _, g := range d.groups {
		spare := g.Spare
		if d.noSpares {
			spare = 0
		}
		for g.idle.Len()+g.waking.Len() < spare && g.asleep.Len() > 0 {
			host := g.asleep.Front().Value.(int32)
			if !d.scheduler.Internal().WithinCap(d.now, int(host)) {
				break
			}
			d.wake(host)
			d.file(host)
		}
		for g.idle.Len() > spare {
			host := g.idle.Front().Value.(int32)
			if due := d.sleepers[host].since + g.After; due > d.now {
				d.bedtime = min(d.bedtime, due)
				d.freesPowerAt(int(host), due)
				break
			}
			d.set(host, topology.Asleep)
			d.freesPowerAt(int(host), d.now)
			d.file(host)
		}
	}
}

// file moves a host to the end of the list that it belongs in, if any.
func (s *sleep) file(host int32) {
	h := &s.sleepers[host]
	if h.list != nil {
		h.list.Remove(h.place)
	}
	if h.list = nil; len(s.scheduler.Host(int(host)).Replicas()) == 0 {
		h.list = [...]*list.List{topology.Up: &h.group.idle, topology.Asleep: &h.group.asleep, topology.Waking: &h.group.waking}[h.state]
	}
	if h.list != nil {
		h.place, h.since = h.list.PushBack(host), s.now
	}
}

// totals returns how often a host has woken, and how long it has slept. A nil sleep has none.
func (s *sleep) totals(host int) (wakes int, slept units.Time) {
	if s == nil {
		return 0, 0
	}
	h := &s.sleepers[host]
	if slept = h.slept; h.state == topology.Asleep {
		slept += s.now - h.entered
	}
	return h.wakes, slept
}

// asleepIn returns how many hosts of a cluster are asleep.
func (s *sleep) asleepIn(cluster int) int {
	if s == nil {
		return 0
	}
	return s.asleep[cluster]
}
