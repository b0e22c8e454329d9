package report

import (
	"fmt"

	"github.com/simctl/simctl/output/compare"
	"github.com/simctl/simctl/output/report/internal/chart"
)

// A gauge is a metric in words, with the one unit in which a sweep's plots and tables give it.
type gauge struct {
	name     string
	unit     unit
	negative bool // some mean is
}

// gaugeOf returns the gauge of one of c.Metrics.
func gaugeOf(c *compare.Comparison, metric int) gauge {
	m, least, most := c.Metrics[metric], 0.0, 0.0
	for _, setting := range c.Settings {
		least, most = min(least, setting.Cells[metric].Mean), max(most, setting.Cells[metric].Mean)
	}
	return gauge{quantity(m.Name), unitOf(m.Unit, most), least < 0}
}

func (g gauge) label() string { return g.unit.label(g.name) }

func (g gauge) axis() chart.Axis {
	return chart.Axis{Label: g.label(), Floor: !g.negative, Percent: g.unit.name == "%"}
}

// scaled returns an estimate in the gauge's unit.
func (g gauge) scaled(e compare.Estimate) compare.Estimate {
	e.Mean, e.Margin = e.Mean/g.unit.size, e.Margin/g.unit.size
	return e
}

// cell is for a table that has the unit in its heading.
func (g gauge) cell(e compare.Estimate) cell {
	c := cell{Text: compare.Plain.Estimate(g.scaled(e), false)}
	if e.N > 0 {
		c.Value = exact(e.Mean)
	}
	return c
}

// spell gives an estimate with its name and unit.
func (g gauge) spell(e compare.Estimate) string {
	text := g.name + ": " + g.cell(e).Text
	switch {
	case e.N == 0 || g.unit.name == "":
		return text
	case g.unit.name == "%":
		return text + "%"
	}
	return text + " " + g.unit.name
}

var interval = fmt.Sprintf("%.0f%% interval", 100*compare.Confidence)

// single is the estimate from one run.
func single(x float64) compare.Estimate { return compare.Estimate{N: 1, Mean: x} }
