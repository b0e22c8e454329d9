package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/simctl/simctl/internal/format"
	"github.com/simctl/simctl/output"
	"github.com/simctl/simctl/output/report/internal/chart"
)

// mostCategories is how many values of a text axis a plot has room for.
const mostCategories = 40

// A cut is the settings that are plotted against one axis. Every other axis is either split
// into series or held at its first value that ran, so that no point is a mean over settings.
type cut struct {
	axis        int
	values      []output.Value
	split, held []int
	labels      []string // of the series
	settings    [][]int  // each series' indexes in Comparison.Settings
}

// valuesOf returns an axis's values, in the sweep's order.
func (s sweep) valuesOf(axis int) (values []output.Value) {
	seen := map[output.Value]bool{}
	for _, setting := range s.chosen.Settings {
		if v := setting.Values[axis]; !seen[v] {
			values, seen[v] = append(values, v), true
		}
	}
	return values
}

func (s sweep) cutAlong(axis int) cut {
	k, series := cut{axis: axis, values: s.valuesOf(axis)}, 1
	if s.axes[axis].Kind == output.AxisText {
		k.values = k.values[:min(len(k.values), mostCategories)]
	}
	for other := range s.axes {
		switch n := len(s.valuesOf(other)); {
		case other == axis:
		case n > 1 && series*n <= len(chart.Series):
			k.split, series = append(k.split, other), series*n
		default:
			k.held = append(k.held, other)
		}
	}
	first := s.firstToRun()
	for i, setting := range s.chosen.Settings {
		departs := func(a int) bool { return setting.Values[a] != first[a] }
		if slices.ContainsFunc(k.held, departs) || !slices.Contains(k.values, setting.Values[axis]) {
			continue
		}
		label := joined(k.split, func(a int) string { return setting.Values[a].Label })
		if !slices.Contains(k.labels, label) {
			k.labels, k.settings = append(k.labels, label), append(k.settings, nil)
		}
		at := slices.Index(k.labels, label)
		k.settings[at] = append(k.settings[at], i)
	}
	return k
}

func joined(axes []int, words func(axis int) string) string {
	var parts []string
	for _, axis := range axes {
		parts = append(parts, words(axis))
	}
	return strings.Join(parts, ", ")
}

func (s sweep) namesOf(axes []int) string {
	return joined(axes, func(axis int) string { return s.names[axis] })
}

// firstToRun returns the values of the first setting that has a finished run.
func (s sweep) firstToRun() []output.Value { return s.rows[slices.IndexFunc(s.rows, finished)].Values }

func (s sweep) heldAt(axis int) string {
	return s.names[axis] + " = " + s.firstToRun()[axis].Label
}

// overAxes has a section for each axis that is wanted, with a plot for each metric that varies.
func (s sweep) overAxes(wanted func(output.Axis) bool) (sections []section) {
	for axis := range s.axes {
		k := s.cutAlong(axis)
		if len(k.values) < 2 || !wanted(s.axes[axis]) {
			continue
		}
		out := section{Title: "Against " + s.names[axis], Narrow: true, Text: []string{s.howToRead()}}
		if len(k.held) > 0 {
			out.Text = append(out.Text, "These plots hold "+joined(k.held, s.heldAt)+". The comparison has every setting.")
		}
		if all := len(s.valuesOf(axis)); all > len(k.values) {
			out.Text = append(out.Text, fmt.Sprintf("They show the first %d of %d values.", len(k.values), all))
		}
		for i, m := range s.chosen.Metrics {
			if _, same := s.same(s.chosen, i); !same {
				out.Figures = append(out.Figures, drawn(quantity(m.Name), explained(m), s.against(k, i)))
			}
		}
		if out.Figures != nil {
			sections = append(sections, out)
		}
	}
	return sections
}

func (s sweep) howToRead() string {
	counts := map[int]bool{}
	for i := range s.fixed.Settings {
		counts[min(s.seeds(i), 2)] = true
	}
	text := "A point is one run, and so has no interval."
	if counts[2] {
		text = "A point is a mean over seeds, and its bar or band the " + interval + "."
	}
	if counts[2] && counts[1] {
		text += " With one finished seed, it has no interval."
	}
	if counts[0] {
		text += " A setting with no finished run has no point."
	}
	if s.missing > 0 && len(s.rows) > len(s.fixed.Settings) {
		text += " Settings that have finished different seeds can differ for that alone."
	}
	return text + " Axes need not start at zero."
}

// note gives a setting's point its words: the setting, some figures, and how far to trust them.
func (s sweep) note(c *chart.Chart, p chart.Point, setting int, figures ...string) {
	lines := append([]string{s.assignments(s.fixed.Settings[setting].Values)}, figures...)
	lines = append(lines, format.Count(s.seeds(setting), "seed"))
	if p.Hollow {
		lines = append(lines, fewerLabel)
	}
	c.Note(p.XY, lines...)
}

// against plots a metric over a cut: along a line for numbers, and in rows for text.
func (s sweep) against(k cut, metric int) *chart.Chart {
	g := gaugeOf(s.chosen, metric)
	measure, size := g.axis(), g.unit.size
	inRows, fewer := s.axes[k.axis].Kind == output.AxisText, s.completeFewer()
	swept, place := s.sweptAxis(k)
	c := chart.New(chart.Narrow, 150, swept, measure)
	if inRows {
		c = chart.New(chart.Narrow, 45+float64(len(k.values)*(10+6*len(k.labels))), measure, swept)
	}
	if len(k.split) > 0 {
		c.Heading(s.namesOf(k.split) + ":")
	}
	anyFewer := false
	for series, settings := range k.settings {
		var points []chart.Point
		var gaps []float64
		for _, i := range settings {
			e, at := s.chosen.Settings[i].Cells[metric], place(s.chosen.Settings[i].Values[k.axis])
			if e.N == 0 {
				gaps = append(gaps, at)
				continue
			}
			p := chart.Point{XY: chart.XY{X: at, Y: e.Mean / size}, MarginY: e.Margin / size, Hollow: fewer[i]}
			if inRows {
				at += 0.7 * ((float64(series)+0.5)/float64(len(k.labels)) - 0.5)
				p = chart.Point{XY: chart.XY{X: p.Y, Y: at}, MarginX: p.MarginY, Hollow: p.Hollow}
			}
			points, anyFewer = append(points, p), anyFewer || p.Hollow
			s.note(c, p, i, g.spell(e.Estimate))
		}
		if inRows {
			c.Points(k.labels[series], chart.Series[series], points)
		} else {
			drawCurve(c, k.labels[series], chart.Series[series], points, gaps)
		}
	}
	if anyFewer {
		c.ExplainHollow(fewerLabel)
	}
	for _, axis := range k.held {
		c.Heading("at " + s.heldAt(axis)) // A saved plot has no caption.
	}
	return c
}

// mostBars is how many points of a curve have bars. More would hide each other, and get a band.
const mostBars = 12

// drawCurve joins points, but not across the places that have none.
func drawCurve(c *chart.Chart, label string, style chart.Style, points []chart.Point, gaps []float64) {
	slices.SortStableFunc(points, func(a, b chart.Point) int { return cmp.Compare(a.X, b.X) })
	banded := len(points) > mostBars
	var low, mean, high []chart.XY
	var marked []chart.Point
	for i, p := range points {
		low = append(low, chart.XY{X: p.X, Y: p.Y - p.MarginY})
		mean = append(mean, p.XY)
		high = append(high, chart.XY{X: p.X, Y: p.Y + p.MarginY})
		last := i == len(points)-1 || slices.ContainsFunc(gaps, func(x float64) bool { return p.X < x && x < points[i+1].X })
		if !banded || last && len(mean) == 1 {
			marked = append(marked, p)
		} else if p.Hollow {
			marked = append(marked, chart.Point{XY: p.XY, Hollow: true})
		}
		if last {
			if banded {
				c.Band("", style.Faint(0.15), low, high)
			}
			c.Line("", style, mean)
			low, mean, high = nil, nil, nil
		}
	}
	if banded {
		c.Line(label, style, nil)
		label = ""
	}
	c.Points(label, style, marked)
}

// sweptAxis returns the axis for a cut's values, and where each lies on it.
func (s sweep) sweptAxis(k cut) (chart.Axis, func(output.Value) float64) {
	fraction := func(v output.Value) bool { return v.Number != math.Trunc(v.Number) }
	axis := chart.Axis{Label: capital(s.names[k.axis]), Whole: !slices.ContainsFunc(k.values, fraction)}
	if s.axes[k.axis].Kind == output.AxisText {
		axis = chart.Axis{Min: -0.5, Max: float64(len(k.values)) - 0.5, Rows: true}
		for i, v := range k.values {
			axis.Ticks = append(axis.Ticks, chart.Tick{Value: float64(i), Label: v.Label})
		}
		return axis, func(v output.Value) float64 { return float64(slices.Index(k.values, v)) }
	}
	values := slices.SortedFunc(slices.Values(k.values), func(a, b output.Value) int { return cmp.Compare(a.Number, b.Number) })
	low, high := values[0], values[len(values)-1]
	u := unit{size: 1}
	if name := s.axes[k.axis].Unit; !strings.HasSuffix(s.names[k.axis], strings.ToLower(name)) {
		u.name = name
	}
	named := u.label(axis.Label) // Where ticks spell the values, a duration has its unit there.
	if s.axes[k.axis].Kind == output.AxisSeconds {
		u, axis.Whole = unitFor(high.Number, timeUnits), false
	}
	place := func(v output.Value) float64 { return v.Number / u.size }
	// Values that grow by a factor would crowd at one end of an even scale.
	middle := values[(len(values)-1)/2]
	if low.Number > 0 && len(values) > 2 && high.Number >= 16*low.Number && middle.Number < high.Number/3.5 {
		place = func(v output.Value) float64 { return math.Log(v.Number) }
		axis.Label = named + ", logarithmic"
	} else {
		axis.Label = u.label(axis.Label)
		if len(values) > 6 || s.axes[k.axis].Kind == output.AxisSeconds {
			values = nil // Round numbers serve better.
		}
	}
	length := place(high) - place(low)
	axis.Min, axis.Max = place(low)-length/16, place(high)+length/16
	for _, v := range values {
		if axis.Ticks == nil || place(v)-axis.Ticks[len(axis.Ticks)-1].Value > length/9 {
			axis.Ticks = append(axis.Ticks, chart.Tick{Value: place(v), Label: v.Label})
		}
	}
	return axis, place
}
