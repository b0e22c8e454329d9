// Package engine is the clock and the event heap of a discrete-event simulation.
// It knows nothing of what the events mean.
package engine

import "github.com/simctl/simctl/internal/units"

// A Phase orders the events of one instant: lower phases happen first.
type Phase uint8

// An Engine hands out events of type E by time, then phase, then the order in which
// they were scheduled. Events are stored by value, so nothing is allocated for one.
// The zero value is ready to use, with its clock at zero.
type Engine[E any] struct {
	now      units.Time
	heap     []entry[E]
	sequence uint64
}

type entry[E any] struct {
	at    units.Time
	order uint64 // the phase above the sequence number
	event E
}

const (
	phaseShift = 56
	arity      = 4 // half the levels of a binary heap, with siblings next to each other in memory
)

func (a *entry[E]) before(b *entry[E]) bool {
	return a.at < b.at || a.at == b.at && a.order < b.order
}

// Now returns the time on the clock.
func (e *Engine[E]) Now() units.Time { return e.now }

// Advance moves the clock forward to t.
func (e *Engine[E]) Advance(t units.Time) { e.now = t }

// Next returns the time of the earliest event, or units.Never if there is none.
func (e *Engine[E]) Next() units.Time {
	if len(e.heap) == 0 {
		return units.Never
	}
	return e.heap[0].at
}

// Schedule adds an event. One in the past falls due at once.
func (e *Engine[E]) Schedule(at units.Time, phase Phase, event E) {
	e.sequence++
	added := entry[E]{at, uint64(phase)<<phaseShift | e.sequence, event}
	e.heap = append(e.heap, added)
	i := len(e.heap) - 1
	for i > 0 {
		parent := (i - 1) / arity
		if !added.before(&e.heap[parent]) {
			break
		}
		e.heap[i] = e.heap[parent]
		i = parent
	}
	e.heap[i] = added
}

// Due removes and returns the earliest event, if its time has come and it does not
// belong to a phase of this instant that is later than the one given.
func (e *Engine[E]) Due(phase Phase) (event E, ok bool) {
	if len(e.heap) == 0 {
		return event, false
	}
	first := &e.heap[0]
	if first.at > e.now || first.at == e.now && Phase(first.order>>phaseShift) > phase {
		return event, false
	}
	event = first.event
	e.removeFirst()
	return event, true
}

func (e *Engine[E]) removeFirst() {
	n := len(e.heap) - 1
	heap, last := e.heap, e.heap[n]
	i := 0
	for child := 1; child < n; child = i*arity + 1 {
		least := child
		for sibling := child + 1; sibling < min(child+arity, n); sibling++ {
			if heap[sibling].before(&heap[least]) {
				least = sibling
			}
		}
		if !heap[least].before(&last) {
			break
		}
		heap[i] = heap[least]
		i = least
	}
	heap[i] = last
	e.heap = heap[:n]
}
