package weighers

import (
	"math"

	"github.com/simctl/simctl/scheduler"
)

var (
	leftover = fixed("Leftover", "cores plus GiB that would be left", leftoverWeigher{})
	binPack  = fixed("BinPack", "Nomad's bin-packing score, from 0 for an empty host to 1 for a full one", binPackWeigher{})
)

type leftoverWeigher struct{}

func (leftoverWeigher) Weigh(h *scheduler.HostView, r *scheduler.Request) float64 {
	return coresPlusGiB(h.Free().Minus(r.Resources))
}

// Key leaves the request out, since it lowers every host's value alike.
func (leftoverWeigher) Key(h *scheduler.HostView) float64 { return coresPlusGiB(h.Free()) }

func (leftoverWeigher) Bound(hosts *scheduler.HostRange, request *scheduler.Resources, upper bool) float64 {
	return coresPlusGiB(hosts.Capacity.Minus(*hosts.Allocated(!upper)).Minus(*request))
}

// coresPlusGiB adds in integers over a common denominator, so that equal sums tie exactly.
func coresPlusGiB(r scheduler.Resources) float64 {
	const core, gib = int64(scheduler.Core), int64(scheduler.GiB)
	return float64(int64(r.Cores)*gib+int64(r.Memory)*core) / float64(core*gib)
}

// binPackWeigher is the fit term of HashiCorp Nomad's score.
type binPackWeigher struct{}

func (binPackWeigher) Weigh(h *scheduler.HostView, r *scheduler.Request) float64 {
	return binPackScore(&h.Capacity, h.Allocated().Plus(r.Resources))
}

func (binPackWeigher) Bound(hosts *scheduler.HostRange, request *scheduler.Resources, upper bool) float64 {
	return binPackScore(&hosts.Capacity, hosts.Allocated(upper).Plus(*request))
}

func binPackScore(capacity *scheduler.Resources, used scheduler.Resources) float64 {
	total := math.Exp(math.Ln10*freeShare(used.Cores, capacity.Cores)) + math.Exp(math.Ln10*freeShare(used.Memory, capacity.Memory))
	return min(max(20-total, 0), 18) / 18
}

// freeShare counts a host that has none of a resource as full of it.
func freeShare[T ~int64](used, capacity T) float64 {
	if capacity == 0 {
		return 0
	}
	return 1 - float64(used)/float64(capacity)
}
