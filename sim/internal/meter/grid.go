package meter

import (
	"slices"
	"time"

	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/topology"
)

// A grid is a cluster's carbon intensity over the run's time, as steps.
type grid struct {
	ends      []units.Time // of each step; the last is Never
	intensity []float64    // g/kWh
	before    []float64    // the integral of intensity from zero to each step's start
}

// newGrid returns the steps from the origin on. A nil trace has an intensity of zero.
func newGrid(c *topology.Carbon, origin time.Time) *grid {
	if c == nil {
		c = topology.ConstantCarbon(0)
	}
	g := &grid{}
	var start units.Time
	var integral float64
	for i, intensity := range c.Intensity {
		end := units.Never
		if i+1 < len(c.UnixMilli) {
			end = units.Time(c.UnixMilli[i+1] - origin.UnixMilli())
		}
		if end <= 0 {
			continue
		}
		g.ends, g.intensity, g.before = append(g.ends, end), append(g.intensity, intensity), append(g.before, integral)
		integral += intensity * float64(end-start)
		start = end
	}
	return g
}

// step returns the index of the step that holds t.
func (g *grid) step(t units.Time) int32 {
	i, _ := slices.BinarySearch(g.ends, t+1)
	return int32(i)
}

// integral returns the integral of intensity over [from, to), in g/kWh times ms. It is given the
// step that holds from, and returns the one that holds to.
func (g *grid) integral(step int32, from, to units.Time) (float64, int32) {
	if to < g.ends[step] {
		return g.intensity[step] * float64(to-from), step
	}
	last := step + 1
	if to >= g.ends[last] {
		last = g.step(to)
	}
	head := g.intensity[step] * float64(g.ends[step]-from)
	tail := g.intensity[last] * float64(to-g.ends[last-1])
	return head + (g.before[last] - g.before[step+1]) + tail, last
}
