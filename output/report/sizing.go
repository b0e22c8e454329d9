package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/simctl/simctl/internal/format"
	"github.com/simctl/simctl/output"
	"github.com/simctl/simctl/output/compare"
	"github.com/simctl/simctl/output/finding"
	"github.com/simctl/simctl/output/report/internal/chart"
)

// headroom is how many times its limit a plot shows of a figure. Too few hosts give waits
// so long that the crossing would be lost at the foot of the axis.
const headroom = 4

// sizing gives a search's answers with a plot for each target, the notes on them, and the values that it tried.
func (s sweep) sizing(pages []*page) []section {
	f := *s.found
	out, notes := section{Title: "Sizing: " + keyWords(f.Key)}, section{Title: "Before you act on it"}
	var targets []string
	for _, target := range f.Targets {
		targets = append(targets, midSentence(targetWords(target)))
	}
	out.Text = []string{"The targets, under every seed: " + strings.Join(targets, "; ") + "."}
	for _, curve := range f.Curves {
		answer, with := "No value that was tried meets the targets.", ""
		if best := smallest(curve); best != nil {
			answer = best.Label + " is the smallest found to meet the targets."
		}
		if curve.Label != "" {
			with = "With " + curve.Label + ": "
		}
		out.Answers, notes.Text = append(out.Answers, with+answer), append(notes.Text, with+inWords(strings.Join(curve.Notes, " ")))
	}
	caption := "Each point is a value that was tried, under its worst seed. Values far from the answer are left out, and listed below."
	if len(f.Curves) > len(chart.Series) {
		caption += fmt.Sprintf(" These are the first %d of %d combinations.", len(chart.Series), len(f.Curves))
		f.Curves = f.Curves[:len(chart.Series)]
	}
	for i, target := range f.Targets {
		out.Figures = append(out.Figures, drawn(targetWords(target), caption, s.sizingPlot(&f, i)))
	}
	return []section{out, notes, {Title: "The values tried", Tables: []table{s.tried(pages)}}}
}

// subject names what a target limits.
func subject(t finding.Target) string {
	if t.Of != "" {
		return quantity(t.Metric) + " of " + t.Of
	}
	return quantity(t.Metric)
}

// targetWords spells a target, with its limit as the user wrote it.
func targetWords(t finding.Target) string {
	limit, orEqual := strings.CutPrefix(t.Text[strings.LastIndexAny(t.Text, "<>")+1:], "=")
	relation := map[[2]bool]string{{true, true}: "at most", {true, false}: "under", {false, true}: "at least", {false, false}: "over"}
	limit = strings.TrimSpace(limit)
	if _, err := strconv.ParseFloat(limit, 64); err == nil { // It has no unit of its own.
		limit = speller(t.Unit)(t.Limit)
	}
	return subject(t) + " " + relation[[2]bool{t.Ceiling, orEqual}] + " " + limit
}

// speller returns how to spell a figure in a column's unit.
func speller(columnUnit string) func(float64) string {
	switch columnUnit {
	case "s":
		return format.Span
	case "share":
		return format.Percent
	}
	return func(x float64) string {
		return strings.TrimSpace(compare.Plain.Estimate(single(x), false) + " " + columnUnit)
	}
}

func verdict(curve finding.Curve, point int) string {
	switch p := &curve.Points[point]; {
	case p == smallest(curve):
		return "the smallest that passes"
	case p.Passes:
		return "passes"
	}
	return "fails"
}

func smallest(c finding.Curve) *finding.Point {
	if i := slices.IndexFunc(c.Points, func(p finding.Point) bool { return p.Passes }); i >= 0 {
		return &c.Points[i]
	}
	return nil
}

// sizingPlot draws a target's figure against the values tried, with its limit and the answers.
func (s sweep) sizingPlot(f *finding.Finding, index int) *chart.Chart {
	target := f.Targets[index]
	view := viewOf(f, index)
	along, across := s.variedUnit(f.Key, view.X1), unitOf(target.Unit, view.Y1)
	at := func(x, y float64) chart.XY { return chart.XY{X: x / along.size, Y: y / across.size} }
	low, high := at(view.X0, 0), at(view.X1, view.Y1)
	c := chart.New(chart.Wide, 220,
		chart.Axis{Label: along.label(capital(keyWords(f.Key))), Min: low.X, Max: high.X, Whole: strings.HasSuffix(f.Key, ".count")},
		chart.Axis{Label: across.label(subject(target)), Max: high.Y})

	var answers, others []chart.XY
	var names []string
	for i, curve := range f.Curves {
		var line []chart.XY
		var points []chart.Point
		for j, p := range curve.Points {
			if p.Figures[index] == nil {
				continue
			}
			place := at(p.Number, *p.Figures[index])
			line, points = append(line, place), append(points, chart.Point{XY: place, Hollow: !p.Passes})
			c.Note(place, curve.Label, keyWords(f.Key)+" = "+p.Label, subject(target)+": "+speller(target.Unit)(*p.Figures[index]), verdict(curve, j))
			if &curve.Points[j] == smallest(curve) {
				answers, names = append(answers, place), append(names, p.Label)
			} else {
				others = append(others, place)
			}
		}
		c.Line("", chart.Series[i], line)
		c.Points(curve.Label, chart.Series[i], points)
	}
	c.Line("target", chart.Total.Dashed(), []chart.XY{at(view.X0, target.Limit), at(view.X1, target.Limit)})
	c.ExplainHollow("fails")
	if len(answers) > 0 {
		c.Rings("smallest that passes", answers)
		c.Name(slices.Concat(answers, others), names)
	}
	return c
}

// viewOf returns the part of a target's plot that matters: around the answers, and not far above a ceiling.
func viewOf(f *finding.Finding, index int) chart.Box {
	target := f.Targets[index]
	top, highest := headroom*target.Limit, target.Limit
	for _, curve := range f.Curves {
		lowest := math.Inf(1)
		for _, p := range curve.Points {
			if y := p.Figures[index]; y != nil {
				lowest, highest = min(lowest, *y), max(highest, *y)
			}
		}
		if !math.IsInf(lowest, 1) {
			top = max(top, 2*lowest) // A curve that never comes near the limit still shows.
		}
	}
	if !target.Ceiling || top == 0 || highest < top {
		top = cmp.Or(1.1*highest, 1)
	}

	first, last := math.Inf(1), math.Inf(-1)
	for _, curve := range f.Curves {
		best := slices.IndexFunc(curve.Points, func(p finding.Point) bool { return p.Passes })
		for i, p := range curve.Points {
			inView := p.Figures[index] != nil && *p.Figures[index] <= top
			// The search tries three values below an answer, and two above.
			if best < 0 || i <= best+2 && (inView || i >= best-3) {
				first, last = min(first, p.Number), max(last, p.Number)
			}
		}
	}
	margin := cmp.Or((last-first)/20, 1)
	return chart.Box{X0: first - margin, X1: last + margin, Y1: top}
}

// variedUnit returns the unit in which to plot a swept key's values, up to most.
func (s sweep) variedUnit(key string, most float64) unit {
	for _, axis := range s.axes {
		switch {
		case axis.Key != key:
		case axis.Kind == output.AxisSeconds:
			return unitFor(most, timeUnits)
		case axis.Unit == "MiB":
			return unitFor(most, memoryUnits)
		default:
			return unit{axis.Unit, 1}
		}
	}
	return unit{size: 1}
}
