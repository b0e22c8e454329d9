// Package grid turns the power of each cluster's hosts into what its grid supplies, costs and emits, by way of
// its PUE and its battery. Nothing here acts on a run, so it lags behind the clock and makes no events.
// Reading changes no total.
package grid

import (
	"math"
	"time"

	"github.com/simctl/simctl/internal/series"
	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/topology"
)

const wattMsPerKWh = 3.6e9

// Totals are what a grid has supplied, in units in which round powers and times give exact sums.
type Totals struct {
	wattMs       float64
	carbon, cost float64 // wattMs times g/kWh, and times the price of a kWh
}

// Joules returns the energy in joules.
func (t Totals) Joules() float64 { return t.wattMs / 1000 }

// KWh returns the energy in kilowatt-hours.
func (t Totals) KWh() float64 { return t.wattMs / wattMsPerKWh }

// Grams returns the carbon in grams.
func (t Totals) Grams() float64 { return t.carbon / wattMsPerKWh }

// Cost returns the cost, in the price's currency.
func (t Totals) Cost() float64 { return t.cost / wattMsPerKWh }

// Since returns what was added after an earlier reading.
func (t Totals) Since(earlier Totals) Totals {
	return Totals{t.wattMs - earlier.wattMs, t.carbon - earlier.carbon, t.cost - earlier.cost}
}

// A Reading is a grid's totals from zero to some moment, and its state then.
type Reading struct {
	Totals
	Price  float64 // of a kWh
	Charge units.KWh
}

// A grid supplies one cluster. Its draw is steady from since to until, unless the load changes.
type grid struct {
	pue           float64
	carbon, price *signal
	cap           *series.Series // W; nil if there is none
	battery       *battery       // nil if there is none

	since, until          units.Time
	carbonStep, priceStep int32   // at since
	load, draw            float64 // W
	totals                Totals
}

func newGrid(c *topology.Cluster, origin time.Time) grid {
	g := grid{pue: c.Overhead(), carbon: carbonSignal(c.Carbon, origin), price: priceSignal(c.Price, origin)}
	g.battery = newBattery(c, g.carbon, g.price)
	if c.PowerCap != nil {
		g.cap = series.New(c.PowerCap.UnixMilli, c.PowerCap.Watts, origin)
	}
	return g
}

// plan works out the draw that holds from since.
func (g *grid) plan() {
	switch {
	case g.battery == nil:
		g.draw, g.until = g.load, units.Never
	case g.cap == nil:
		g.draw, g.until = g.battery.plan(g.since, g.load, math.Inf(1))
	default:
		step := g.cap.Step(g.since)
		g.draw, g.until = g.battery.plan(g.since, g.load, g.cap.Values()[step])
		g.until = min(g.until, g.cap.End(step))
	}
}

// integrate moves on to a time up to which the draw holds.
func (g *grid) integrate(to units.Time) {
	if g.battery != nil && to > g.since {
		g.battery.follow(to, float64(to-g.since))
	}
	g.totals, g.carbonStep, g.priceStep = g.totalsAt(to)
	g.since = to
}

func (g *grid) totalsAt(to units.Time) (_ Totals, carbonStep, priceStep int32) {
	carbon, carbonStep := g.carbon.Integral(g.carbonStep, g.since, to)
	price, priceStep := g.price.upTo(to).Integral(g.priceStep, g.since, to)
	t := g.totals
	return Totals{t.wattMs + g.draw*float64(to-g.since), t.carbon + g.draw*carbon, t.cost + g.draw*price}, carbonStep, priceStep
}

// read returns the state at a time up to which the draw holds.
func (g *grid) read(at units.Time) Reading {
	totals, _, priceStep := g.totalsAt(at)
	r := Reading{Totals: totals, Price: g.price.Values()[priceStep]}
	if g.battery != nil {
		r.Charge = units.KWh(g.battery.after(float64(at-g.since)) / wattMsPerKWh)
	}
	return r
}
