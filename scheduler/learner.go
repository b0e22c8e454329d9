package scheduler

import (
	"iter"
	"math/rand/v2"
)

// Learner is optional for a Weigher that is fitted to a run before that begins.
type Learner interface {
	Learn(*Outset)
}

// An Outset is what is known of a run beforehand. It is valid during the call that gets it.
type Outset struct {
	Hosts []HostView
	// Requests yields what one replica of each of the workload's tasks asks for, as a history of the cluster would tell.
	Requests iter.Seq2[Resources, *Selector]
	// Rand depends on the run's seed alone.
	Rand *rand.Rand
}

// anyFittingDevice draws a fraction's device uniformly among those that have room.
type anyFittingDevice struct{}

func (anyFittingDevice) ChooseDevice(h *HostView, r *Request) (chosen int) {
	fitting, draws := 0, r.draws(deviceDraws)
	for number, used := range h.Devices() {
		if used+r.GPUs <= GPU {
			if fitting++; draws.IntN(fitting) == 0 {
				chosen = number
			}
		}
	}
	return chosen
}
