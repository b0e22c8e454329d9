package report

import (
	"slices"

	"github.com/simctl/simctl/output/report/internal/chart"
)

// hasGrid reports whether the run followed its grids. Older results lack their columns.
func (r *run) hasGrid() bool {
	_, known := r.Summary.Get("peak_power_w")
	return known
}

// grid draws what the grids supplied, at what price, and the batteries' charge.
func (t timeline) grid() []figure {
	if !t.hasGrid() {
		return nil
	}
	figures := []figure{drawn("Grid power", "What the grid supplied, with PUE and any battery, as a mean over each interval."+t.someClusters(),
		t.rate("Grid power", t.samples.grid, second, powerUnits))}
	if prices := t.byCluster(t.samples.price, false); slices.ContainsFunc(prices, series.varies) {
		figures = append(figures, drawn("Price", "Of the grid's electricity."+t.someClusters(), t.plot(chart.Axis{Label: "Price of a kWh"}, 1, false, prices...)))
	}
	if charges := t.byCluster(t.samples.charge, false); len(charges) > 0 {
		figures = append(figures, drawn("Battery", "What it could still deliver."+t.someClusters(), t.plot(chart.Axis{Label: "Charge (kWh)"}, 1, false, charges...)))
	}
	return figures
}
