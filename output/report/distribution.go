package report

import (
	"math"
	"slices"

	"github.com/simctl/simctl/output/report/internal/chart"
)

var waitTicks = []chart.Tick{
	{Value: 0, Label: "0"}, {Value: 1, Label: "1 ms"}, {Value: 10, Label: "10 ms"}, {Value: 100, Label: "0.1 s"},
	{Value: second, Label: "1 s"}, {Value: 10 * second, Label: "10 s"}, {Value: minute, Label: "1 min"}, {Value: 10 * minute, Label: "10 min"},
	{Value: hour, Label: "1 h"}, {Value: 6 * hour, Label: "6 h"},
	{Value: day, Label: "1 day"}, {Value: 7 * day, Label: "7 days"}, {Value: 30 * day, Label: "30 days"}, {Value: 365 * day, Label: "1 year"},
}

// finerTicks go where waitTicks leave room.
var finerTicks = []chart.Tick{
	{Value: 3 * second, Label: "3 s"}, {Value: 30 * second, Label: "30 s"},
	{Value: 3 * minute, Label: "3 min"}, {Value: 30 * minute, Label: "30 min"},
	{Value: 3 * hour, Label: "3 h"}, {Value: 12 * hour, Label: "12 h"},
	{Value: 2 * day, Label: "2 days"}, {Value: 14 * day, Label: "14 days"},
}

// distributions plots the cumulative distribution of each series of waits, in ms.
func distributions(heading string, all []series) *chart.Chart {
	longest := 1000.0
	for _, s := range all {
		longest = max(longest, largest(s.values))
	}
	// The scale is logarithmic above the knee and linear below, so that it has a place for no wait at all.
	knee := kneeFor(all, longest)
	place := func(ms float64) float64 { return math.Asinh(ms/knee) / math.Asinh(1.3*longest/knee) }
	x := chart.Axis{Label: "Wait (logarithmic scale, linear near 0)", Max: 1}
	for _, tick := range slices.Concat(waitTicks, finerTicks) {
		at := place(tick.Value)
		if at <= 1 && !slices.ContainsFunc(x.Ticks, func(t chart.Tick) bool { return math.Abs(t.Value-at) < 0.07 }) {
			x.Ticks = append(x.Ticks, chart.Tick{Value: at, Label: tick.Label})
		}
	}
	c := chart.New(chart.Wide, 170, x, chart.Axis{Label: "Tasks, cumulative (%)", Max: 100})
	c.Heading(heading)
	for _, s := range all {
		c.Line(s.label, s.style, cumulative(s.values, place))
	}
	return c
}

// kneeFor returns the last tick, well short of the longest wait, below which every curve is nearly flat.
func kneeFor(all []series, longest float64) float64 {
	knee := min(1000, longest/1000)
	for _, tick := range waitTicks {
		rises := func(s series) bool {
			n := 0
			for _, wait := range s.values {
				if wait > 0 && wait < tick.Value {
					n++
				}
			}
			return n > len(s.values)/50
		}
		if tick.Value > longest/30 || slices.ContainsFunc(all, rises) {
			break
		}
		knee = max(knee, tick.Value)
	}
	return knee
}

// cumulative returns the percentage of values that are placed at or before each of many steps from 0 to 1.
func cumulative(values []float64, place func(float64) float64) (line []chart.XY) {
	const steps = 1000
	var counts [steps + 1]int
	for _, v := range values {
		counts[min(int(math.Ceil(place(max(v, 0))*steps)), steps)]++
	}
	seen := 0
	for i, n := range counts {
		point := chart.XY{X: float64(i) / steps, Y: 100 * float64(seen+n) / float64(len(values))}
		if n > 0 && i > 0 && counts[i-1] == 0 {
			line = append(line, chart.XY{X: point.X, Y: line[len(line)-1].Y})
		}
		seen += n
		if n > 0 || i == 0 || i == steps {
			line = append(line, point)
		}
	}
	return line
}
