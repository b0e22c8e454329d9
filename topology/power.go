package topology

import (
	"math"

	"github.com/simctl/simctl/internal/units"
)

// A Curve is the shape of a power model between idle and full load.
type Curve uint8

// The curves, with u the utilization.
const (
	Linear     Curve = iota // u
	Sqrt                    // the root of u
	Square                  // u squared
	Cubic                   // u cubed
	Constant                // Max, whatever u is
	Table                   // interpolated in Points
	MSE                     // 2u - u^Calibration (Fan, Weber and Barroso, 2007)
	Asymptotic              // (1 + x - exp(-x / Knee)) / 2; x is u, or its cube with DVFS
)

// Power models what a host draws. The zero value draws nothing.
type Power struct {
	Curve       Curve
	Idle, Max   units.Watts
	Down        units.Watts   // while the host is down
	Points      []units.Watts // Table: two or more, evenly spaced from u = 0 to 1
	Calibration float64       // MSE: positive
	Knee        float64       // Asymptotic: positive
	DVFS        bool          // Asymptotic
}

// At returns the draw at utilization u, which lies in [0, 1].
func (p *Power) At(u float64) units.Watts {
	share := u
	switch p.Curve {
	case Linear:
	case Sqrt:
		share = math.Sqrt(u)
	case Square:
		share = u * u
	case Cubic:
		share = u * u * u
	case Constant:
		return p.Max
	case Table:
		x := u * float64(len(p.Points)-1)
		i := min(int(x), len(p.Points)-2)
		return between(p.Points[i], p.Points[i+1], x-float64(i))
	case MSE:
		share = 2*u - math.Pow(u, p.Calibration)
	case Asymptotic:
		if p.DVFS {
			u = u * u * u
		}
		share = (1 + u - math.Exp(-u/p.Knee)) / 2
	}
	return between(p.Idle, p.Max, share)
}

func between(low, high units.Watts, share float64) units.Watts {
	return low + units.Watts(float64(high-low)*share)
}
