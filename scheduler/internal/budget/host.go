package budget

import (
	"math"

	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/topology"
)

// A Need is what one replica could demand of a host.
type Need struct {
	Request units.Resources
	Peak    Peak
}

// A Peak is the most that any of a task's fragments demands, which may be more than it requests.
type Peak struct{ CPU, GPU units.MHz }

// on returns the cores and GPUs that the replica could keep busy on a host.
func (n *Need) on(s *topology.Spec) load {
	l := load{n.Request.Cores, n.Request.GPUs}
	if n.Peak.CPU > 0 {
		l.cores = max(l.cores, units.Millicores(math.Ceil(min(float64(n.Peak.CPU/s.Speed), s.Capacity.Cores.Float())*float64(units.Core))))
	}
	if n.Peak.GPU > 0 && s.GPUSpeed > 0 {
		l.gpus = max(l.gpus, units.MilliGPUs(math.Ceil(min(float64(n.Peak.GPU/s.GPUSpeed), s.Capacity.GPUs.Float())*float64(units.GPU))))
	}
	return l
}

type load struct {
	cores units.Millicores
	gpus  units.MilliGPUs
}

func (l load) plus(other load, times int) load {
	return load{l.cores + other.cores*units.Millicores(times), l.gpus + other.gpus*units.MilliGPUs(times)}
}

// grain divides all draws, so that their sums are exact and do not depend on what has come and gone.
const grain = 1.0 / (1 << 24)

// An account is all that decides what another replica would add to a host's draw.
type account struct {
	*topology.Spec
	cluster    int
	busy, free load
	floor      float64 // the least that it counts for, once it has a replica
	draw       float64 // what it counts for now
}

// with returns what the host counts for with so much more to do.
func (a *account) with(more load, replicas int) float64 {
	busy := a.busy.plus(more, replicas)
	watts := ceiling(&a.Power, min(float64(busy.cores)/float64(a.Capacity.Cores), 1))
	if a.Capacity.GPUs > 0 && a.GPUSpeed > 0 {
		watts += a.Capacity.GPUs.Float() * ceiling(&a.GPUPower, min(float64(busy.gpus)/float64(a.Capacity.GPUs), 1))
	}
	return inGrains(max(watts, a.floor))
}

func inGrains(watts float64) float64 { return math.Floor(watts/grain) * grain }

// ceiling returns the most that is drawn at any utilization up to u. Not every curve rises all the way.
func ceiling(p *topology.Power, u float64) float64 {
	most := max(p.At(0), p.At(u))
	switch {
	case p.Curve == topology.Table:
		for _, point := range p.Points[:int(u*float64(len(p.Points)-1))+1] {
			most = max(most, point)
		}
	case p.Curve == topology.MSE && p.Calibration != 1:
		most = max(most, p.At(min(u, math.Pow(2/p.Calibration, 1/(p.Calibration-1))))) // where it turns
	}
	return float64(most)
}

type host struct {
	account
	state    topology.State
	lost     bool
	replicas int

	class   *class // nil if it has no room
	changed bool   // since it was filed there
}

// measure works out the most that the host could draw until it is given a replica or is woken.
func (h *host) measure() {
	down := float64(h.Power.Down) + h.Capacity.GPUs.Float()*float64(h.GPUPower.Down)
	h.floor = down
	if h.Sleep != nil {
		h.floor = max(down, float64(h.Sleep.Power))
	}
	resting := h.floor
	if h.Sleep != nil && h.state != topology.Up && h.Sleep.WakePower != nil && h.Sleep.Wake > 0 {
		h.floor = max(h.floor, float64(*h.Sleep.WakePower))
	}
	switch {
	case h.replicas == 0 && h.lost && h.state == topology.Down:
		h.draw = inGrains(down)
	case h.replicas == 0 && h.Sleep != nil && (h.state == topology.Asleep || h.state == topology.Down):
		h.draw = inGrains(resting) // One that is down can come back asleep.
	default:
		h.draw = h.with(load{}, 0)
	}
}
