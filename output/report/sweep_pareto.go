package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/simctl/simctl/output/readback"
	"github.com/simctl/simctl/output/report/internal/chart"
)

const fewerLabel = "completed fewer tasks"

// mostNamed is the number of settings beyond which only the front has names and bars.
const mostNamed = 24

// completeFewer tells which settings complete a share of their tasks that is over 1% below the
// best setting's. Dropping tasks saves energy and shortens waits, and must not look like a gain.
func (s sweep) completeFewer() []bool {
	shares := make([]float64, len(s.fixed.Settings))
	for i, setting := range s.fixed.Settings {
		if tasks := setting.Cells[tasksMetric].Mean; tasks > 0 {
			shares[i] = setting.Cells[completedMetric].Mean / tasks
		}
	}
	fewer, best := make([]bool, len(shares)), largest(shares)
	for i, share := range shares {
		fewer[i] = s.ran(i) && share < 0.99*best
	}
	return fewer
}

// A candidate is a setting's place between a wait and what that costs.
type candidate struct {
	chart.Point
	setting int
}

func leftToRight(a, b candidate) int { return cmp.Or(cmp.Compare(a.X, b.X), cmp.Compare(a.Y, b.Y)) }

// paretoFront returns, from left to right, the solid points than which no other is as low in both
// coordinates and lower in one.
func paretoFront(all []candidate) (front []candidate) {
	for _, c := range slices.SortedStableFunc(slices.Values(all), leftToRight) {
		if last := len(front) - 1; !c.Hollow && (last < 0 || c.Y < front[last].Y || c.XY == front[last].XY) {
			front = append(front, c)
		}
	}
	return front
}

// outlays returns those of fixedMetrics that the runs pay in: energy, and any cost and carbon.
// These are totals, unless some setting has only a part.
func (s sweep) outlays() []int {
	metrics := []int{energyMetric}
	for _, choices := range [][]int{{totalCostMetric, costMetric, purchaseMetric}, {totalCarbonMetric, carbonMetric, embodiedMetric}} {
		if best := slices.MaxFunc(choices, func(a, b int) int { return s.having(a) - s.having(b) }); s.having(best) > 0 {
			metrics = append(metrics, best)
		}
	}
	return metrics
}

// having counts the settings that have a value of one of fixedMetrics.
func (s sweep) having(metric int) (n int) {
	for _, setting := range s.fixed.Settings {
		n += min(setting.Cells[metric].N, 1)
	}
	return n
}

// tradeOffs sets each of the outlays against the waits.
func (s sweep) tradeOffs() (sections []section) {
	nothing := func(why string) []section {
		return []section{{Title: "Energy against wait", Text: []string{"Nothing to show. " + why}}}
	}
	if s.having(tasksMetric) < 2 {
		return nil
	} else if s.having(meanWaitMetric) == 0 {
		return nothing("No finished run has waits, since no task completed.")
	}
	waits := slices.DeleteFunc([]int{meanWaitMetric, p95WaitMetric}, func(wait int) bool { _, same := s.same(s.fixed, wait); return same })
	if len(waits) == 0 {
		return nothing("The waits are the same " + s.throughout() + ".")
	} else if s.found != nil && len(s.contenders().Settings) < 2 {
		return nil
	}
	var shown []int
	var remarks []string
	for _, metric := range s.outlays() {
		name := quantity(fixedMetrics[metric])
		if _, same := s.same(s.fixed, metric); same {
			remarks = append(remarks, name+" is the same "+s.throughout()+".")
		} else if i := slices.IndexFunc(shown, func(other int) bool { return s.proportional(metric, other) }); i >= 0 {
			remarks = append(remarks, name+" is in proportion to "+midSentence(quantity(fixedMetrics[shown[i]]))+", and so has the same front.")
		} else {
			shown, sections = append(shown, metric), append(sections, s.tradeOff(metric, waits))
		}
	}
	if sections == nil {
		return nothing(strings.Join(remarks, " "))
	}
	sections[0].Text = append(s.howToReadFronts(), remarks...)
	return sections
}

// proportional reports whether two of fixedMetrics keep one ratio over the settings, as at a constant price.
func (s sweep) proportional(a, b int) bool {
	var ratios []float64
	for i, setting := range s.fixed.Settings {
		if s.ran(i) {
			ratios = append(ratios, setting.Cells[a].Mean/setting.Cells[b].Mean)
		}
	}
	return slices.Max(ratios)-slices.Min(ratios) < 1e-6*slices.Min(ratios)
}

func (s sweep) howToReadFronts() []string {
	text := []string{s.howToRead() + " A setting is on the Pareto front if no other is better in one mean and as good in the other."}
	if len(s.fixed.Settings) > mostNamed {
		text[0] += " Among so many, only those have names and bars."
	}
	if s.missing > 0 {
		text = append(text, "The front is that of the finished runs, and the missing ones may change it.")
	}
	if s.found != nil {
		text = append(text, "Only the values that meet the targets are shown.")
	} else if slices.Contains(s.completeFewer(), true) {
		text = append(text, "A hollow point completed a share of its tasks that is over 1% below the best, and is kept off the front.")
	}
	if s.workloadsDiffer() {
		text = append(text, "The settings differ in their number of tasks, so the front may only favour the lightest workload.")
	}
	return text
}

// workloadsDiffer reports whether two runs of one seed have different numbers of tasks.
func (s sweep) workloadsDiffer() bool {
	tasks := map[int64]float64{}
	for _, row := range s.distinct() {
		n := readback.Metric(row.Record.Summary, "tasks")
		if other, seen := tasks[row.Seed]; seen && other != n {
			return true
		}
		tasks[row.Seed] = n
	}
	return false
}

// tradeOff plots one of fixedMetrics against each of some others, which are waits.
func (s sweep) tradeOff(metric int, waits []int) section {
	y := gaugeOf(s.contenders(), metric)
	out := section{Title: y.name + " against wait"}
	var fronts [][]candidate
	for _, wait := range waits {
		x := gaugeOf(s.contenders(), wait)
		c := chart.New(chart.Wide, 220, x.axis(), y.axis())
		var all []candidate
		for i, fewer := range s.completeFewer() {
			w, e := x.scaled(s.fixed.Settings[i].Cells[wait].Estimate), y.scaled(s.fixed.Settings[i].Cells[metric].Estimate)
			at := chart.XY{X: rounded(w.Mean), Y: rounded(e.Mean)}
			if w.N > 0 && e.N > 0 && s.inQuestion(s.fixed.Settings[i].Values) {
				all = append(all, candidate{chart.Point{XY: at, MarginX: w.Margin, MarginY: e.Margin, Hollow: fewer}, i})
			}
		}
		for _, p := range slices.SortedStableFunc(slices.Values(all), leftToRight) {
			cells := s.fixed.Settings[p.setting].Cells
			s.note(c, p.Point, p.setting, x.spell(cells[wait].Estimate), y.spell(cells[metric].Estimate))
		}
		front := paretoFront(all)
		s.drawCandidates(c, all, front)
		fronts, out.Figures = append(fronts, front), append(out.Figures, drawn(y.name+" against "+midSentence(x.name), "", c))
	}
	out.Tables = []table{s.frontTable(fronts, metric, waits)}
	return out
}

// drawCandidates colours the points by the first axis that has few enough values.
func (s sweep) drawCandidates(c *chart.Chart, all, front []candidate) {
	var stairs []chart.XY
	for i, f := range front {
		if i > 0 {
			stairs = append(stairs, chart.XY{X: f.X, Y: front[i-1].Y})
		}
		stairs = append(stairs, f.XY)
	}
	c.Line("", chart.Total.Faint(0.5).Dashed(), stairs)

	var rest []int
	labels, groupOf := []string{""}, func(candidate) int { return 0 }
	for axis := range s.axes {
		values := s.valuesOf(axis)
		if len(labels) > 1 || len(s.axes) == 1 || len(values) < 2 || len(values) > len(chart.Series) {
			rest = append(rest, axis)
			continue
		}
		c.Heading(s.names[axis] + ":")
		labels, groupOf = nil, func(p candidate) int { return slices.Index(values, s.fixed.Settings[p.setting].Values[axis]) }
		for _, v := range values {
			labels = append(labels, v.Label)
		}
	}
	groups, crowded := make([][]chart.Point, len(labels)), len(s.fixed.Settings) > mostNamed
	for _, p := range all {
		if crowded && !slices.Contains(front, p) {
			p.MarginX, p.MarginY = 0, 0
		}
		groups[groupOf(p)] = append(groups[groupOf(p)], p.Point)
	}
	for i, points := range groups {
		c.Points(labels[i], chart.Series[i], points)
	}
	if slices.ContainsFunc(all, func(p candidate) bool { return p.Hollow }) {
		c.ExplainHollow(fewerLabel)
	}

	var places []chart.XY
	var names []string
	behind := slices.DeleteFunc(slices.Clone(all), func(p candidate) bool { return slices.Contains(front, p) })
	for i, p := range slices.Concat(front, behind) {
		places = append(places, p.XY)
		if i < len(front) || !crowded {
			names = append(names, joined(rest, func(a int) string { return s.fixed.Settings[p.setting].Values[a].Label }))
		}
	}
	c.Rings("Pareto front", places[:len(front)])
	c.Name(places, names)
	if len(rest) > 0 {
		c.Heading("Labels: " + s.namesOf(rest))
	}
}

// frontTable lists the settings that are on the front against some of the waits.
func (s sweep) frontTable(fronts [][]candidate, metric int, waits []int) table {
	t := table{Title: "The Pareto front for " + midSentence(quantity(fixedMetrics[metric])), Left: len(s.axes) + 1}
	t.Header = append(slices.Clone(s.names), "against")
	metrics := append([]int{metric}, waits...)
	var gauges []gauge
	for i, m := range metrics {
		gauges = append(gauges, gaugeOf(s.contenders(), m))
		t.Header = append(t.Header, midSentence(gauges[i].label()))
	}
	rowOf := map[int]int{}
	for i, front := range fronts {
		for _, f := range front {
			if at, has := rowOf[f.setting]; has {
				t.Rows[at][len(s.axes)].Text = "both waits"
				continue
			}
			setting := s.fixed.Settings[f.setting]
			row := append(labelCells(setting.Values), cell{Text: midSentence(gauges[1+i].name)})
			for j, m := range metrics {
				row = append(row, gauges[j].cell(setting.Cells[m].Estimate))
			}
			rowOf[f.setting], t.Rows = len(t.Rows), append(t.Rows, row)
		}
	}
	return t
}
