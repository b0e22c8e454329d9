package sim

import "github.com/simctl/simctl/internal/units"

// A controller acts on a run at times of its own, through these methods of the run:
//
//	takeDown, bringUp, lose      a host (hosts.go)
//	withhold, offer              a task that waits (withhold.go)
//	interrupt, finish, dismiss   a task, to stop its attempt or to end it (lifecycle.go)
//
// It embeds *run, whose Config has its settings. It may also be an observer, to hear of the life cycle, and
// a screener, to withhold a task before any pass sees it. outages.go and expiry.go are short examples.
// Having a next time keeps no run going; see goesOn for what does. Time zero is the first submission,
// and no midnight: Trace.Origin has its date and time. A host that it takes down counts as having failed.
type controller interface {
	// next returns when it wants to act, or Never. It is asked often, and the answer may change at any time.
	next() units.Time
	// act is called in the controller's phase, if next is not later than r.now. It must leave next later.
	act()
}

// A screener is shown each task that begins to wait: before the queue is, or after the pass that preempted it.
type screener interface{ screen(*task) }

// A phase is a part of an instant in which controllers act.
type phase uint8

const (
	early   phase = iota // attempts have finished; tasks have yet to arrive, and the scheduler to pass
	late                 // the pass is over; if this gives cause for another, that follows in the same instant
	closing              // no pass is to come, and no task may change any more, nor the room on a host
	phases
)

type controllerKind struct {
	phase phase
	build func(*run) controller // nil for a run that does not use it
}

// controllers has every kind. Within a phase they act in this order.
var controllers = []controllerKind{
	{early, newTimeLimits},
	{early, newOutages},
	{early, newWaking},
	{early, newWindows},
	{early, newPowerCaps},
	{early, newDeferral},
	{early, newBeginnings},
	{early, newThrottles},
	{late, newExpiry},
	{closing, newDozing},
	{closing, newContention},
}

func (r *run) addControllers() {
	for _, kind := range controllers {
		c := kind.build(r)
		if c == nil {
			continue
		}
		r.controllers[kind.phase] = append(r.controllers[kind.phase], c)
		if o, ok := c.(observer); ok {
			r.observers = append(r.observers, o)
		}
		if s, ok := c.(screener); ok {
			r.screeners = append(r.screeners, s)
		}
	}
}

// control has the controllers of a phase act, if their time has come.
func (r *run) control(p phase) {
	for _, c := range r.controllers[p] {
		if c.next() <= r.now {
			c.act()
			r.rejectStranded()
		}
	}
}

// nextControl returns when a controller next acts, or Never.
func (r *run) nextControl() units.Time {
	next := units.Never
	for p := range phases {
		for _, c := range r.controllers[p] {
			next = min(next, c.next())
		}
	}
	return next
}
