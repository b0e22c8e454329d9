package report

import (
	"fmt"
	"math"
	"slices"

	"github.com/simctl/simctl/internal/format"
	"github.com/simctl/simctl/output/report/internal/chart"
)

// grid tells what the grids supplied, under what cap and at what price.
func (t timeline) grid() section {
	s := section{Title: "The grid"}
	peak, followed := t.Summary.Get("peak_power_w")
	if !followed {
		return s
	}
	s.Lead = fmt.Sprintf("The grid supplied %s, and at most %s at any moment%s. The hosts themselves drew %s.",
		format.Energy(t.metric("grid_kwh")), format.Power(peak), t.underCap(), format.Energy(t.metric("energy_kwh")))
	s.Figures = t.sampled("Grid power", func(title string) figure {
		supplied, caps := t.rates(t.samples.grid, second), t.byCluster(t.samples.powerCap, false)
		u := unitFor(max(highest(supplied), highest(caps)), powerUnits)
		c := t.plot(chart.Axis{Label: u.label("Grid power")}, u.size, true, supplied...)
		for _, limit := range caps {
			if limit.label == "" {
				limit.label, limit.style = "power cap", chart.Total
			} else {
				limit.label = "cap of " + limit.label
			}
			t.guide(c, limit, u.size)
		}
		return t.drawn(title, "What the grid supplied, with PUE and any battery, as a mean over each interval."+t.someClusters(), c)
	})
	if prices := t.byCluster(t.samples.price, false); slices.ContainsFunc(prices, series.varies) {
		s.Figures = append(s.Figures, t.drawn("Price", "Of the grid's electricity."+t.someClusters(), t.plot(chart.Axis{Label: "Price of a kWh"}, 1, false, prices...)))
	}
	return s
}

// underCap gives the cap of a run's one cluster. The caps of several do not add up to one on their peak.
func (t timeline) underCap() string {
	caps := t.gather(t.samples.powerCap, allClusters)
	if caps == nil || len(t.clusterNames.Texts) > 1 {
		return ""
	}
	if least, most := slices.Min(caps), slices.Max(caps); least < most {
		return "; the cap was between " + format.Power(least) + " and " + format.Power(most)
	}
	return "; the cap was " + format.Power(caps[0])
}

// battery tells what the batteries did.
func (t timeline) battery() section {
	s := section{Title: "The battery"}
	left, has := t.Summary.Get("battery_end_kwh")
	if !has {
		return s
	}
	s.Lead = "Batteries ended with " + format.Energy(left) + "."
	charges := t.byCluster(t.samples.charge, false)
	if total := t.gather(t.samples.charge, allClusters); total != nil {
		var delivered float64
		for cluster := range t.clusterNames.Texts {
			charge := t.gather(t.samples.charge, int32(cluster))
			for i := 1; i < len(charge); i++ {
				delivered += max(charge[i-1]-charge[i], 0)
			}
		}
		s.Lead = fmt.Sprintf("Going by the samples, batteries delivered %s and held up to %s; %s was left at the end.",
			format.Energy(delivered), format.Energy(largest(total)), format.Energy(left))
	}
	s.Figures = t.sampled("Battery charge", func(title string) figure {
		return t.drawn(title, "What it could still deliver."+t.someClusters(), t.plot(chart.Axis{Label: "Charge (kWh)"}, 1, false, charges...))
	})
	return s
}

// cost tells what the run's energy cost, and its share of what was bought.
func (t timeline) cost() section {
	s := section{Title: "Cost"}
	energy, purchase := t.metric("cost"), t.metric("purchase_cost")
	const bought = "its share of the purchase price"
	switch {
	case math.IsNaN(energy) && math.IsNaN(purchase):
		return s
	case math.IsNaN(energy):
		s.Lead = "The run cost " + format.Figure(purchase) + " as " + bought + "; its energy has no price."
		return s
	case math.IsNaN(purchase):
		s.Lead = "The run's energy cost " + format.Figure(energy) + "."
	default:
		s.Lead = fmt.Sprintf("The run cost %s: %s for energy, and %s as %s.",
			format.Figure(energy+purchase), format.Figure(energy), format.Figure(purchase), bought)
	}
	s.Text = []string{"Amounts are in the currency of the prices."}
	s.Figures = t.sampled("Cost of energy", func(title string) figure {
		return t.drawn(title, "In the clusters that have a price, as a mean over each interval."+t.someClusters(),
			t.plot(chart.Axis{Label: "Cost of an hour"}, 1, true, t.rates(t.samples.cost, hour)...))
	})
	return s
}
