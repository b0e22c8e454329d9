package topology

import (
	"math"
	"testing"

	"github.com/simctl/simctl/internal/units"
)

func TestPowerCurvesAtWorkedPoints(t *testing.T) {
	type watts = map[float64]float64 // by utilization
	for name, c := range map[string]struct {
		power Power
		want  watts
	}{
		"linear":   {Power{Curve: Linear}, watts{0: 100, 0.25: 150, 1: 300}},
		"sqrt":     {Power{Curve: Sqrt}, watts{0: 100, 0.25: 200, 1: 300}},
		"square":   {Power{Curve: Square}, watts{0: 100, 0.5: 150, 1: 300}},
		"cubic":    {Power{Curve: Cubic}, watts{0: 100, 0.5: 125, 1: 300}},
		"constant": {Power{Curve: Constant}, watts{0: 300, 0.5: 300, 1: 300}},
		"table": {Power{Curve: Table, Points: []units.Watts{50, 150, 170}},
			watts{0: 50, 0.25: 100, 0.5: 150, 0.875: 165, 1: 170}},
		"table of two points": {Power{Curve: Table, Points: []units.Watts{10, 30}}, watts{0: 10, 0.5: 20, 1: 30}},
		// 2u - u^1.5 is 1/2 - 1/8 at a quarter.
		"mse": {Power{Curve: MSE, Calibration: 1.5}, watts{0: 100, 0.25: 175, 1: 300}},
		// 100 + 100 (1 + x - exp(-2x)), with 1/e = 0.36787944 and 1/e² = 0.13533528.
		"asymptotic": {Power{Curve: Asymptotic, Knee: 0.5}, watts{0: 100, 0.5: 213.212056, 1: 286.466472}},
		// At a half, x is 1/8: 100 + 100 (1.125 - 1/e).
		"asymptotic with DVFS": {Power{Curve: Asymptotic, Knee: 0.125, DVFS: true}, watts{0: 100, 0.5: 175.712056}},
	} {
		c.power.Idle, c.power.Max = 100, 300
		for u, want := range c.want {
			if got := float64(c.power.At(u)); !(math.Abs(got-want) < 1e-6) {
				t.Errorf("%s at %g draws %g W, want %g", name, u, got, want)
			}
		}
	}
}

func TestTheZeroPowerModelDrawsNothing(t *testing.T) {
	if got := new(Power).At(0.7); got != 0 {
		t.Errorf("it draws %v", got)
	}
}
