package sim

import (
	"slices"
	"testing"

	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/scheduler"
)

// These stand for what a contributor would add. Each lasts until the end of its test, which must not be parallel.

func register[T any](t *testing.T, list *[]T, entry T) {
	before := *list
	*list = append(slices.Clone(before), entry)
	t.Cleanup(func() { *list = before })
}

// maintenance takes a rack down for the last 20 s of every 100 s, for ever.
type maintenance struct {
	*run
	rack string
	down bool
	at   units.Time
}

func (m *maintenance) next() units.Time { return m.at }

func (m *maintenance) act() {
	change, lasts := m.takeDown, 20*units.Second
	if m.down {
		change, lasts = m.bringUp, 80*units.Second
	}
	for i, host := range m.Topology.Hosts {
		if host.Rack == m.rack {
			change(i)
		}
	}
	m.down, m.at = !m.down, m.now+lasts
}

func AddMaintenance(t *testing.T, rack string) {
	register(t, &controllers, controllerKind{early, func(r *run) controller {
		return &maintenance{run: r, rack: rack, at: 80 * units.Second}
	}})
}

// embargo looks at the waiting tasks every second, for ever, and withholds them until its end, which may be Never.
type embargo struct {
	*run
	cause   scheduler.Cause
	end, at units.Time
}

func (e *embargo) next() units.Time { return e.at }

func (e *embargo) act() {
	e.at += units.Second
	for _, t := range e.tasks.live() {
		if !t.Placed() {
			e.screen(t)
		}
	}
}

func (e *embargo) screen(t *task) {
	if e.now < e.end {
		e.withhold(t, e.cause, e.end)
	} else {
		e.offer(t, e.cause)
	}
}

func AddEmbargo(t *testing.T, cause scheduler.Cause, end units.Time) {
	register(t, &controllers, controllerKind{early, func(r *run) controller { return &embargo{run: r, cause: cause, end: end} }})
}
