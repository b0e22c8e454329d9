package grid

import (
	"cmp"
	"math"

	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/topology"
)

// A battery counts energy in watts times ms, as what it can deliver.
type battery struct {
	capacity, charge float64
	mostIn, mostOut  float64 // W
	efficiency       float64
	rate             float64 // at which the charge rises, in W
	policy           policy
	aim              float64
	nextDecision     units.Time
}

func newBattery(c *topology.Cluster, carbon, price *signal) *battery {
	spec := c.Battery
	if spec == nil {
		return nil
	}
	b := &battery{
		capacity: float64(spec.Capacity) * wattMsPerKWh, charge: float64(spec.Initial) * wattMsPerKWh,
		mostIn: float64(spec.ChargePower), mostOut: cmp.Or(float64(spec.DischargePower), math.Inf(1)),
		efficiency: cmp.Or(spec.Efficiency, 1),
	}
	b.policy = newPolicy(c, b.efficiency, carbon, price)
	return b
}

// plan returns what the grid supplies from now on, and until when at the latest. Charging keeps under the ceiling.
func (b *battery) plan(now units.Time, load, ceiling float64) (draw float64, until units.Time) {
	if now >= b.nextDecision {
		b.aim, b.nextDecision = b.policy(now)
	}
	var room, yield float64 // how far the charge can go, and how it moves with the draw
	switch target := min(b.aim, ceiling); {
	case b.aim != idle && b.aim < load:
		draw, room, yield = max(b.aim, load-b.mostOut), -b.charge, 1
	case target > load:
		draw, room, yield = min(target, load+b.mostIn), b.capacity-b.charge, b.efficiency
	}
	if b.rate = (draw - load) * yield; room == 0 || b.rate == 0 {
		b.rate = 0
		return load, b.nextDecision
	}
	span := room / b.rate
	if span < 1 { // Time is whole milliseconds, so the last one goes at the power that is left.
		b.rate = room
		return load + room/yield, now + 1
	}
	return draw, min(b.nextDecision, now+units.Time(min(span, float64(2*units.MaxTime))))
}

// after returns the charge once the plan has held for so many ms.
func (b *battery) after(span float64) float64 { return min(max(b.charge+b.rate*span, 0), b.capacity) }

// follow keeps to the plan for a span that ends now.
func (b *battery) follow(now units.Time, span float64) {
	b.charge = b.after(span)
	if b.rate > 0 && b.charge == b.capacity || b.rate < 0 && b.charge == 0 {
		b.nextDecision = now
	}
}
