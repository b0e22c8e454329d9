package stranded

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/scheduler"
)

// needs counts the waiting tasks of one selector by their requests.
type needs struct {
	selector *scheduler.Selector
	requests []units.Resources // all that may come, the fewest GPUs first
	waiting  []int32           // by request
	// least is a binary tree over the requests, with its root at 1. A node has the least of each resource that is waited for below it.
	least []units.Resources
}

var unmet = units.Resources{Cores: math.MaxInt64, Memory: math.MaxInt64, GPUs: math.MaxInt64}

func byGPUs(a, b units.Resources) int {
	return cmp.Or(cmp.Compare(a.GPUs, b.GPUs), cmp.Compare(a.Cores, b.Cores), cmp.Compare(a.Memory, b.Memory))
}

// index is called once, when all requests are known.
func (n *needs) index() {
	slices.SortFunc(n.requests, byGPUs)
	n.waiting = make([]int32, len(n.requests))
	n.least = slices.Repeat([]units.Resources{unmet}, 2<<bits.Len(uint(len(n.requests)-1)))
}

// count notes that one more or one fewer task waits. It reports whether that may change what a host is good for,
// which it cannot if another task waits that asks for no more.
func (n *needs) count(request units.Resources, change int32) bool {
	i, _ := slices.BinarySearchFunc(n.requests, request, byGPUs)
	n.waiting[i] += change
	switch {
	case change > 0 && n.waiting[i] == 1:
		defer n.set(i, request)
	case n.waiting[i] == 0:
		n.set(i, unmet)
	default:
		return false
	}
	return n.fewestGPUs(request, 1) == unmet.GPUs
}

func (n *needs) set(i int, request units.Resources) {
	node := len(n.least)/2 + i
	for n.least[node] = request; node > 1; node /= 2 {
		n.least[node/2] = n.least[node].Min(n.least[node^1])
	}
}

// fewestGPUs returns the GPUs of the smallest waiting request below a node that fits in a room, or else those of unmet.
func (n *needs) fewestGPUs(room units.Resources, node int) units.MilliGPUs {
	switch {
	case !room.Covers(n.least[node]):
		return unmet.GPUs
	case node >= len(n.least)/2:
		return n.least[node].GPUs
	}
	if gpus := n.fewestGPUs(room, 2*node); gpus != unmet.GPUs {
		return gpus
	}
	return n.fewestGPUs(room, 2*node+1)
}
