package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/simctl/simctl/output"
	"github.com/simctl/simctl/output/compare"
	"github.com/simctl/simctl/output/report/internal/chart"
)

// mostCategories is how many values of a text axis a plot has room for.
const mostCategories = 40

// A cut is the settings that are plotted against one axis. Every other axis is either split
// into series or held at its first value, so that no point is a mean over settings.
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
	first := s.chosen.Settings[0].Values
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

func (s sweep) key(axis int) string { return s.axes[axis].Key }

func (s sweep) heldAt(axis int) string {
	return s.key(axis) + " = " + s.chosen.Settings[0].Values[axis].Label
}

// overAxes has a section for each axis that is wanted, with a plot for each metric that varies.
func (s sweep) overAxes(wanted func(output.Axis) bool) (sections []section) {
	for axis := range s.axes {
		k := s.cutAlong(axis)
		if len(k.values) < 2 || !wanted(s.axes[axis]) {
			continue
		}
		out := section{Title: "Against " + s.key(axis), Narrow: true, Text: []string{s.howToRead()}}
		if len(k.held) > 0 {
			out.Text = append(out.Text, "These plots hold "+joined(k.held, s.heldAt)+". The comparison has every setting.")
		}
		if all := len(s.valuesOf(axis)); all > len(k.values) {
			out.Text = append(out.Text, fmt.Sprintf("They show the first %d of %d values.", len(k.values), all))
		}
		var flat []string
		for i, m := range s.chosen.Metrics {
			if e, same := s.chosen.SameForAll(i); same {
				flat = append(flat, m.Name+" ("+compare.Plain.Estimate(e, false)+")")
			} else {
				out.Figures = append(out.Figures, drawn(m.Name, meaning(m), s.against(k, i)))
			}
		}
		if len(flat) > 0 {
			out.Text = append(out.Text, "The same for every setting, and so not plotted: "+strings.Join(flat, ", ")+".")
		}
		sections = append(sections, out)
	}
	return sections
}

func (s sweep) howToRead() string {
	if slices.ContainsFunc(s.fixed.Settings, func(setting *compare.Setting) bool { return setting.Cells[tasksMetric].HasInterval() }) {
		return fmt.Sprintf("A point is a mean over seeds, and its bar or band the %.0f%% interval. Axes need not start at zero.",
			100*compare.Confidence)
	}
	return "A point is one run, and so has no interval. Axes need not start at zero."
}

// against plots a metric over a cut: along a line for numbers, and in rows for text.
func (s sweep) against(k cut, metric int) *chart.Chart {
	measure, size := metricAxis(s.chosen, metric)
	inRows, fewer := s.axes[k.axis].Kind == output.AxisText, s.completeFewer()
	swept, place := s.sweptAxis(k)
	c := chart.New(chart.Narrow, 150, swept, measure)
	if inRows {
		c = chart.New(chart.Narrow, 45+float64(len(k.values)*(10+6*len(k.labels))), measure, swept)
	}
	if len(k.split) > 0 {
		c.Heading(joined(k.split, s.key) + ":")
	}
	anyFewer := false
	for series, settings := range k.settings {
		var points []chart.Point
		for _, i := range settings {
			e, at := s.chosen.Settings[i].Cells[metric], place(s.chosen.Settings[i].Values[k.axis])
			if e.N == 0 {
				continue
			}
			p := chart.Point{XY: chart.XY{X: at, Y: e.Mean / size}, MarginY: e.Margin / size, Hollow: fewer[i]}
			if inRows {
				at += 0.7 * ((float64(series)+0.5)/float64(len(k.labels)) - 0.5)
				p = chart.Point{XY: chart.XY{X: p.Y, Y: at}, MarginX: p.MarginY, Hollow: p.Hollow}
			}
			points, anyFewer = append(points, p), anyFewer || p.Hollow
		}
		if inRows {
			c.Points(k.labels[series], chart.Series[series], points)
		} else {
			drawCurve(c, k.labels[series], chart.Series[series], points)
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

func drawCurve(c *chart.Chart, label string, style chart.Style, points []chart.Point) {
	slices.SortStableFunc(points, func(a, b chart.Point) int { return cmp.Compare(a.X, b.X) })
	var low, mean, high []chart.XY
	var hollow []chart.Point
	for _, p := range points {
		low = append(low, chart.XY{X: p.X, Y: p.Y - p.MarginY})
		mean = append(mean, p.XY)
		high = append(high, chart.XY{X: p.X, Y: p.Y + p.MarginY})
		if p.Hollow {
			hollow = append(hollow, chart.Point{XY: p.XY, Hollow: true})
		}
	}
	if len(points) <= mostBars {
		c.Line("", style, mean)
		c.Points(label, style, points)
		return
	}
	c.Band("", style.Faint(0.15), low, high)
	c.Line(label, style, mean)
	c.Points("", style, hollow)
}

// sweptAxis returns the axis for a cut's values, and where each lies on it.
func (s sweep) sweptAxis(k cut) (chart.Axis, func(output.Value) float64) {
	axis := chart.Axis{Label: s.key(k.axis)}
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
	if name := s.axes[k.axis].Unit; !strings.HasSuffix(axis.Label, strings.ToLower(name)) {
		u.name = name
	}
	named := u.label(axis.Label) // Where ticks spell the values, a duration has its unit there.
	if s.axes[k.axis].Kind == output.AxisSeconds {
		u = unitFor(high.Number, timeUnits)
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

// quantities names the metrics on an axis. Others go by their columns' names.
var quantities = map[string]string{
	"completed": "Tasks completed", "makespan_s": "Makespan", "wait_mean_s": "Mean wait", "wait_p50_s": "Median wait",
	"wait_p95_s": "95th-percentile wait", "wait_p99_s": "99th-percentile wait", "wait_max_s": "Longest wait", "slowdown_mean": "Mean slowdown",
	"cpu_allocation": "Cores allocated", "cpu_utilization": "CPU utilization", "energy_kwh": "Energy", "carbon_kg": "Carbon",
	"grid_kwh": "Grid energy", "peak_power_w": "Peak power", "cost": "Cost of energy",
	"lost_core_hours": "Lost work", "deadlines_missed": "Deadlines missed", "preemptions": "Preemptions",
	"purchase_cost": "Share of the purchase", "total_cost": "Total cost", "embodied_kg": "Embodied carbon", "total_carbon_kg": "Total carbon",
	"gpu_allocation": "GPUs allocated", "gpu_allocation_max": "Most GPUs allocated", "stranded_gpu_hours": "Stranded GPUs", "lost_gpu_hours": "Lost GPU work",
}

// metricAxis returns the axis for one of c.Metrics, and the size of its unit.
func metricAxis(c *compare.Comparison, metric int) (_ chart.Axis, size float64) {
	m, most := c.Metrics[metric], 0.0
	for _, setting := range c.Settings {
		most = max(most, setting.Cells[metric].Mean)
	}
	u := unitOf(m.Unit, most)
	return chart.Axis{Label: u.label(cmp.Or(quantities[m.Name], m.Name))}, u.size
}

// overSeeds plots each run's metrics, for a sweep of nothing but seeds.
func (s sweep) overSeeds() section {
	out := section{Title: "Against the seed", Narrow: true}
	if len(s.chosen.Settings) > 1 {
		return out
	}
	for i, m := range s.chosen.Metrics {
		measure, size := metricAxis(s.chosen, i)
		var points []chart.Point
		left, right := math.Inf(1), math.Inf(-1)
		for _, row := range s.rows {
			if !finished(row) {
				continue
			}
			if y, applies := row.Record.Summary.Get(m.Name); applies {
				x := float64(row.Seed)
				points = append(points, chart.Point{XY: chart.XY{X: x, Y: y / size}})
				left, right = min(left, x), max(right, x)
			}
		}
		e := s.chosen.Settings[0].Cells[i]
		if e.Margin == 0 {
			continue
		}
		margin := max((right-left)/25, 0.5)
		left, right = left-margin, right+margin
		c := chart.New(chart.Narrow, 150, chart.Axis{Label: "Seed", Min: left, Max: right, Whole: true}, measure)
		c.Line("mean", chart.Total, []chart.XY{{X: left, Y: e.Mean / size}, {X: right, Y: e.Mean / size}})
		c.Boxes(fmt.Sprintf("its %.0f%% interval", 100*compare.Confidence), chart.Total.Faint(0.15),
			[]chart.Box{{X0: left, X1: right, Y0: (e.Mean - e.Margin) / size, Y1: (e.Mean + e.Margin) / size}})
		c.Points("run", chart.Series[0], points)
		out.Figures = append(out.Figures, drawn(m.Name, meaning(m), c))
	}
	if len(out.Figures) < len(s.chosen.Metrics) {
		out.Text = []string{"A metric that is the same under every seed is not plotted."}
	}
	return out
}
