package report

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/simctl/simctl/output"
	"github.com/simctl/simctl/output/finding"
	"github.com/simctl/simctl/output/report/internal/chart"
)

// headroom is how many times its limit a plot shows of a figure. Too few hosts give waits
// so long that the crossing would be lost at the foot of the axis.
const headroom = 4

// sizingPlot draws a target's figure against the values tried, with its limit and the answers.
func (s sweep) sizingPlot(f *finding.Finding, index int) *chart.Chart {
	target := f.Targets[index]
	view := viewOf(f, index)
	along, across := unit{size: 1}, unitOf(target.Unit, view.Y1)
	if i := slices.IndexFunc(s.axes, func(a output.Axis) bool { return a.Key == f.Key }); i >= 0 {
		along = unitAlong(s.axes[i], view.X1)
	}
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
			c.Note(place, s.combination(curve), keyWords(f.Key)+" = "+p.Label, subject(target)+": "+speller(target.Unit)(*p.Figures[index]), verdict(curve, j))
			if j == smallest(curve) {
				answers, names = append(answers, place), append(names, p.Label)
			} else {
				others = append(others, place)
			}
		}
		c.Line("", chart.Series[i], line)
		c.Points(s.combination(curve), chart.Series[i], points)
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
		best := smallest(curve)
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
