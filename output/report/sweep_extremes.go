package report

import (
	"slices"
	"strings"

	"github.com/simctl/simctl/internal/format"
)

// extremes names, for each metric that tells the settings apart, those with the lowest and the highest mean.
func (s sweep) extremes() section {
	out := section{Title: inShort}
	if s.having(tasksMetric) < 2 {
		return out
	}
	t, fewer := table{Header: []string{"figure", "lowest", "highest"}, Left: 3}, s.completeFewer()
	for metric := range s.chosen.Metrics {
		var means []float64
		for _, setting := range s.chosen.Settings {
			if e := setting.Cells[metric]; e.N > 0 {
				means = append(means, e.Mean)
			}
		}
		if _, same := s.same(s.chosen, metric); same || len(means) < 2 {
			continue
		}
		g := gaugeOf(s.chosen, metric)
		t.Rows = append(t.Rows, []cell{{Text: g.label()}, s.holder(g, metric, slices.Min(means), fewer), s.holder(g, metric, slices.Max(means), fewer)})
	}
	if t.Rows == nil {
		out.Text = s.unvarying()
		return out
	}
	var notes []string
	if s.missing > 0 {
		notes = append(notes, "These are of the finished runs.")
	}
	if len(s.rows) > len(s.fixed.Settings) {
		notes = append(notes, "Each is a mean over seeds, ± its "+interval+". Where intervals overlap, the order may be chance.")
	}
	t.Note = strings.Join(append(notes, s.unvarying()...), " ")
	out.Tables = []table{t}
	return out
}

// holder gives one of a metric's means, and the settings that have it.
func (s sweep) holder(g gauge, metric int, mean float64, fewer []bool) (c cell) {
	var holders []int
	for i, setting := range s.chosen.Settings {
		if e := setting.Cells[metric]; e.N > 0 && rounded(e.Mean) == rounded(mean) {
			holders = append(holders, i)
		}
	}
	first := s.chosen.Settings[holders[0]]
	c = g.cell(first.Cells[metric].Estimate)
	c.Under = s.inCommon(holders)
	if fewer[holders[0]] {
		c.Under += " (" + fewerLabel + ")"
	}
	return c
}

// inCommon names some settings by the values that they alone share, or else by the first of them.
func (s sweep) inCommon(settings []int) string {
	all := s.chosen.Settings
	first := all[settings[0]].Values
	var shared []int
	for axis := range s.axes {
		if !slices.ContainsFunc(settings, func(i int) bool { return all[i].Values[axis] != first[axis] }) {
			shared = append(shared, axis)
		}
	}
	for i, other := range all {
		differs := func(axis int) bool { return other.Values[axis] != first[axis] }
		if shared == nil || !slices.Contains(settings, i) && !slices.ContainsFunc(shared, differs) {
			return s.assignments(first) + "; tied with " + format.Count(len(settings)-1, "other")
		}
	}
	return joined(shared, func(axis int) string { return s.names[axis] + " = " + first[axis].Label })
}
