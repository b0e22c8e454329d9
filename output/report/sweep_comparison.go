package report

import (
	"slices"
	"strings"

	"github.com/simctl/simctl/output/compare"
)

// comparison is the table that simctl compare prints, in the plots' words and units.
func (s sweep) comparison() section {
	c := s.chosen
	grid := compare.Plain.Grid(c)
	header := slices.Concat(s.names, grid.Header[len(c.Axes):])
	out := section{Title: "Comparison", Narrow: len(c.Axes) < 3 && len(c.Baseline) == 0 && len(c.Axes) > 0}
	out.Text = []string{strings.Join(c.LegendWithHint(), " ")}
	byMetric := table{Header: append([]string{"metric"}, header...), Left: 1}
	for i, m := range c.Metrics {
		g := gaugeOf(c, i)
		t := table{Title: g.label(), Note: explained(m), Header: header, Left: len(c.Axes)}
		for j, texts := range grid.Blocks[i] {
			t.Rows = append(t.Rows, s.comparisonRow(j, texts, g, c.Settings[j].Cells[i]))
		}
		if len(c.Axes) == 0 {
			byMetric.Rows = append(byMetric.Rows, append([]cell{{Text: g.label()}}, t.Rows[0]...))
			out.Tables = []table{byMetric}
		} else if _, same := s.same(c, i); !same {
			out.Tables = append(out.Tables, t)
		}
	}
	out.Text = append(out.Text, s.unvarying()...)
	return out
}

// comparisonRow is a setting's row of the grid, with its figures in the gauge's unit.
func (s sweep) comparisonRow(setting int, texts []string, g gauge, figures compare.Cell) []cell {
	row, mean := make([]cell, len(texts)), len(s.axes)+1 // The mean follows the axes and the seeds.
	for i, text := range texts[:mean] {
		row[i].Text = text
	}
	if !s.ran(setting) {
		row[mean].Text = "missing"
		return row
	}
	row[mean] = g.cell(figures.Estimate)
	for i := mean + 1; i < len(texts); i++ {
		row[i].Text = texts[i]
	}
	if figures.Difference.N > 0 {
		row[mean+1].Text = compare.Plain.Estimate(g.scaled(figures.Difference), true)
	}
	return row
}

// same returns the estimate of one of c.Metrics, if there are several settings and all agree on it.
// Means over different seeds say nothing of that, so while runs are missing every finished one must agree.
func (s sweep) same(c *compare.Comparison, metric int) (_ compare.Estimate, same bool) {
	if s.missing == 0 {
		return c.SameForAll(metric)
	}
	var seen []compare.Estimate
	for _, row := range s.distinct() {
		var e compare.Estimate
		if value, applies := row.Record.Summary.Get(c.Metrics[metric].Name); applies {
			e = single(value)
		}
		seen = append(seen, e)
	}
	return seen[0], len(seen) > 1 && len(c.Settings) > 1 && len(slices.Compact(seen)) == 1
}

// unvarying gives the metrics that have no plot or table, since they tell no setting from another.
func (s sweep) unvarying() []string {
	var each []string
	for i := range s.chosen.Metrics {
		if e, same := s.same(s.chosen, i); same {
			if e.N > 0 && e.Margin == 0 {
				e = single(e.Mean)
			}
			each = append(each, gaugeOf(s.chosen, i).spell(e)+".")
		}
	}
	if each == nil {
		return nil
	}
	return []string{"The same " + s.throughout() + ", and so left out. " + strings.Join(each, " ")}
}

func (s sweep) throughout() string {
	if s.missing > 0 {
		return "in every run that has finished"
	}
	return "for every setting"
}
