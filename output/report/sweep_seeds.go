package report

import (
	"fmt"
	"math"

	"github.com/simctl/simctl/output/report/internal/chart"
)

// overSeeds plots each run's metrics, for a sweep of nothing but seeds.
func (s sweep) overSeeds() section {
	out := section{Title: "Against the seed", Narrow: true}
	if len(s.chosen.Settings) > 1 || s.seeds(0) < 2 {
		return out
	}
	for i, m := range s.chosen.Metrics {
		g := gaugeOf(s.chosen, i)
		measure, size := g.axis(), g.unit.size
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
		c.Boxes("its "+interval, chart.Total.Faint(0.15),
			[]chart.Box{{X0: left, X1: right, Y0: (e.Mean - e.Margin) / size, Y1: (e.Mean + e.Margin) / size}})
		c.Points("run", chart.Series[0], points)
		for _, p := range points {
			c.Note(p.XY, fmt.Sprintf("seed %.0f", p.X), g.spell(single(p.Y*size)))
		}
		out.Figures = append(out.Figures, drawn(g.name, explained(m), c))
	}
	if len(out.Figures) < len(s.chosen.Metrics) {
		out.Text = []string{"A metric that is the same in every finished run is not plotted."}
	}
	return out
}
