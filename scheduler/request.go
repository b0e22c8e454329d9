package scheduler

import (
	"math/rand/v2"
	"slices"

	"github.com/simctl/simctl/internal/random"
	"github.com/simctl/simctl/topology"
)

// A Request is one replica in search of a host. It is valid during the call that gets it.
type Request struct {
	Resources
	Task    *Task
	Replica int // from 0; the earlier ones are already placed
	Now     Time

	among      HostSet
	gathered   bool // among is what keeps a gang together
	filters    []namedFilter
	keepsApart bool      // as if every task had DistinctHosts
	group      *affinity // nil if the task is a group of its own, or none of its group is placed
	hadRoom    bool      // on some host that was looked at

	racks rackSet
	pace  func(*Task, *topology.Spec) float64 // nil if every pace is 1

	// The selector's verdict on the hosts last asked about.
	lastSpec  *topology.Spec
	lastMatch bool

	seed   random.Key
	source rand.PCG
	stream *rand.Rand
}

// A HostSet narrows a placement to the hosts for which it is true. Nil is every host.
type HostSet func(*HostView) bool

type namedFilter struct {
	Filter
	name string
}

// eligible reports whether the replica may go to h.
func (r *Request) eligible(h *HostView) bool {
	if !h.Fits(r.Resources) || !r.selects(h) || !r.apart(h) {
		return false
	}
	r.hadRoom = true
	if r.among != nil && !r.among(h) {
		return false
	}
	for _, f := range r.filters {
		if !f.Keep(h, r) {
			return false
		}
	}
	return true
}

// apart reports whether the replica would be as far from the task's others as the task asks.
func (r *Request) apart(h *HostView) bool {
	return r.Replica == 0 || !r.Task.DistinctHosts && !r.keepsApart || !slices.Contains(h.tasks, r.Task)
}

func (r *Request) selects(h *HostView) bool {
	if r.Task.Selector == nil {
		return true
	}
	if h.Spec != r.lastSpec {
		r.lastSpec, r.lastMatch = h.Spec, r.Task.Selector.Matches(h.Labels)
	}
	return r.lastMatch
}

// Rand returns a random stream that depends only on the run's seed, the task, its attempt,
// the replica and the host, and so not on the order in which hosts are looked at. Each call
// starts the stream again.
func (r *Request) Rand(h *HostView) *rand.Rand { return r.draws(h.Index()) }

// The framework's own streams, numbered apart from every host's.
const (
	placementDraws = -1
	guessDraws     = -2
	deviceDraws    = -3
)

func (r *Request) draws(stream int) *rand.Rand {
	r.seed.Int(int64(r.Task.Row)).Int(int64(r.Task.Attempt)).Int(int64(r.Replica)).Int(int64(stream)).Reset(&r.source)
	return r.stream
}

// FirstOfGroup reports whether no replica of the task's affinity group is placed yet.
func (r *Request) FirstOfGroup() bool { return r.group == nil && !r.Task.Placed() }

// GroupOnHost reports whether h has a replica of the task's affinity group.
func (r *Request) GroupOnHost(h *HostView) bool {
	if r.group != nil {
		return r.group.onHost[h] > 0
	}
	return r.Task.Placed() && slices.Contains(h.tasks, r.Task)
}

// GroupInRack reports whether h's rack has a replica of the task's affinity group.
func (r *Request) GroupInRack(h *HostView) bool {
	if r.group != nil {
		return r.group.inRack[h.Rack] > 0
	}
	if r.racks.valid && r.Task.Placed() {
		return r.racks.has(r.Task.placed, h.Rack)
	}
	return slices.ContainsFunc(r.Task.placed, func(p replica) bool { return p.host.Rack == h.Rack })
}
