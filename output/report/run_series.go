package report

import (
	"math"
	"slices"

	"github.com/simctl/simctl/output/report/internal/chart"
)

// A series is a quantity at each of a run's sample times.
type series struct {
	label  string
	style  chart.Style
	values []float64
}

func (s series) varies() bool { return slices.Min(s.values) < slices.Max(s.values) }

// A sampling is the ends of a run's intervals, in ms.
type sampling struct {
	clock
	times []float64
}

func (s sampling) start(i int) float64 {
	if i == 0 {
		return 0
	}
	return s.times[i-1]
}

// dense reports whether there are too many samples to draw each.
func (s sampling) dense() bool { return len(s.times) > 2*columns }

// draw adds a series to a chart. Its values hold over their intervals, or else just at their ends.
func (s sampling) draw(c *chart.Chart, of series, scale float64, overInterval bool) {
	values := make([]float64, len(of.values))
	for i, v := range of.values {
		values[i] = v / scale
	}
	if s.dense() {
		low, mean, high := s.thin(values)
		c.Band("", of.style.Faint(0.22), low, high)
		c.Line(of.label, of.style.Solid(), mean)
		return
	}
	var line []chart.XY
	var points []chart.Point
	for i, v := range values {
		if overInterval {
			line = append(line, chart.XY{X: s.at(s.start(i)), Y: v})
		}
		line = append(line, chart.XY{X: s.at(s.times[i]), Y: v})
		points = append(points, chart.Point{XY: line[len(line)-1]})
	}
	c.Line(of.label, of.style.Solid(), line)
	if !overInterval && len(values) < fewSamples {
		c.Points("", of.style, points)
	}
}

// guide adds a bound as dashed steps. Each value holds until the next sample, and of many samples a column has its lowest.
func (s sampling) guide(c *chart.Chart, of series, scale float64) {
	var corners, line []chart.XY
	if s.dense() {
		corners, _, _ = s.thin(of.values)
	} else {
		for i, v := range of.values {
			corners = append(corners, chart.XY{X: s.at(s.times[i]), Y: v})
		}
	}
	line = append(line, chart.XY{Y: corners[0].Y / scale})
	for i, p := range corners[1:] {
		if before := corners[i].Y; p.Y != before {
			line = append(line, chart.XY{X: p.X, Y: before / scale}, chart.XY{X: p.X, Y: p.Y / scale})
		}
	}
	c.Line(of.label, of.style.Dashed(), append(line, chart.XY{X: s.at(s.end), Y: line[len(line)-1].Y}))
}

// level adds a constant bound, unless it is zero.
func (s sampling) level(c *chart.Chart, label string, value float64) {
	if value > 0 {
		c.Line(label, chart.Total.Dashed(), []chart.XY{{Y: value}, {X: s.at(s.end), Y: value}})
	}
}

// highest returns the largest value of any series, or zero.
func highest(all []series) (most float64) {
	for _, s := range all {
		most = max(most, largest(s.values))
	}
	return most
}

// fewSamples is the number below which a line hides how little is known.
const fewSamples = 20

// thin returns the least, the mean and the greatest of each column's samples, so that no peak is lost.
func (s sampling) thin(values []float64) (low, mean, high []chart.XY) {
	for i := 0; i < len(values); {
		first, column := i, s.column(s.start(i))
		least, greatest, total := math.Inf(1), math.Inf(-1), 0.0
		for ; i < len(values) && s.column(s.start(i)) == column; i++ {
			least, greatest = min(least, values[i]), max(greatest, values[i])
			total += values[i] * (s.times[i] - s.start(i))
		}
		from, to := s.start(first), s.times[i-1]
		x := s.at((from + to) / 2)
		low, high = append(low, chart.XY{X: x, Y: least}), append(high, chart.XY{X: x, Y: greatest})
		mean = append(mean, chart.XY{X: x, Y: total / (to - from)})
	}
	return low, mean, high
}
