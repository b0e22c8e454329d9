// Package forecast tells whether carbon or the price is low or high, by the rules of OpenDC's time shifting.
package forecast

import (
	"math"
	"slices"

	"github.com/simctl/simctl/internal/series"
	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/scheduler"
	"github.com/simctl/simctl/sim/internal/grid"
	"github.com/simctl/simctl/topology"
	"github.com/simctl/simctl/trace"
)

// A Forecast follows the lowest intensity or price of all clusters through a run.
type Forecast struct {
	verdict
	rule *scheduler.Deferral

	lowest *series.Series // with a step for each row of any cluster's
	row    int32
}

type verdict struct {
	lowForShort, lowForLong bool
	High                    bool // above the threshold for pausing
}

// New returns the forecast at time zero, or nil if there is no rule or its signal never changes.
func New(rule *scheduler.Deferral, topo *topology.Topology, tr *trace.Trace) *Forecast {
	if rule == nil {
		return nil
	}
	var times []int64
	var clusters []*series.Series
	origin := tr.Origin
	add := func(unixMilli []int64, values []float64) {
		times, clusters = append(times, unixMilli...), append(clusters, series.New(unixMilli, values, origin))
	}
	for _, c := range topo.Clusters {
		switch {
		case rule.ByPrice && c.Price != nil:
			add(grid.PriceRows(c.Price, origin, reach(rule, tr)))
		case !rule.ByPrice && c.Carbon != nil:
			add(c.Carbon.UnixMilli, c.Carbon.Intensity)
		}
	}
	if len(times) == 0 {
		return nil
	}
	slices.Sort(times)
	times = slices.Compact(times)
	lowest := slices.Repeat([]float64{math.Inf(1)}, len(times))
	for i, at := range times {
		for _, c := range clusters {
			lowest[i] = min(lowest[i], c.At(units.Time(at-origin.UnixMilli())))
		}
	}
	f := &Forecast{rule: rule, lowest: series.New(times, lowest, origin)}
	f.judge()
	return f
}

// reach returns how far a forecast can look into a tariff, whose rows are an hour apart at most.
func reach(rule *scheduler.Deferral, tr *trace.Trace) units.Time {
	var last units.Time
	for i := range tr.Tasks {
		if t := &tr.Tasks[i]; t.Deferrable && t.Deadline != units.Never {
			last = max(last, min(t.Deadline, units.MaxTime))
		}
	}
	rows := max(rule.Short.Forecast, rule.Long.Forecast)
	if rule.Pause != nil {
		rows = max(rows, rule.Pause.Forecast)
	}
	return last + units.Time(rows)*units.Hour
}

// Next returns when the next row begins, or Never.
func (f *Forecast) Next() units.Time { return f.lowest.End(f.row) }

// Advance moves on to now, and reports whether that changes what is low or high.
func (f *Forecast) Advance(now units.Time) bool {
	if f.Next() > now {
		return false
	}
	f.row = f.lowest.Step(now)
	before := f.verdict
	f.judge()
	return f.verdict != before
}

// LowFor reports whether the signal is low for a task with this estimate.
func (f *Forecast) LowFor(estimate units.Time) bool {
	if estimate < 2*units.Hour {
		return f.lowForShort
	}
	return f.lowForLong
}

func (f *Forecast) judge() {
	present, previous := f.lowest.Values()[f.row], f.lowest.Values()[max(f.row-1, 0)]
	f.verdict = verdict{lowForShort: f.low(f.rule.Short), lowForLong: f.low(f.rule.Long), High: f.rule.Pause != nil && f.high(*f.rule.Pause)}
	if f.rule.Short.Forecast == 0 { // A short task waits for the bottom of a dip, which shows when it turns.
		f.lowForShort = f.lowForShort && (present > previous || f.rule.ByPrice && present == previous)
	}
}

// Prices tie, as the hours of a tariff do, so that the lowest may be under no quantile and the highest above none.
// A price is therefore low if none to come is lower, and high if none is higher and some are lower.

func (f *Forecast) low(t scheduler.Threshold) bool {
	present := f.lowest.Values()[f.row]
	threshold, coming := f.threshold(t)
	return present < threshold || f.rule.ByPrice && coming != nil && present <= coming[0]
}

func (f *Forecast) high(t scheduler.Threshold) bool {
	present := f.lowest.Values()[f.row]
	threshold, coming := f.threshold(t)
	return present > threshold || f.rule.ByPrice && coming != nil && present > coming[0] && present >= coming[len(coming)-1]
}

// threshold also returns the rows to come in rising order, if there is a forecast.
func (f *Forecast) threshold(t scheduler.Threshold) (_ float64, coming []float64) {
	rows, row := f.lowest.Values(), int(f.row)
	if t.Forecast == 0 {
		// Summing differences makes the mean of equal rows exactly their value.
		seen, present := rows[max(0, row+1-t.Window):row+1], rows[row]
		var excess float64
		for _, intensity := range seen {
			excess += intensity - present
		}
		return present + excess/float64(max(len(seen), 1)), nil
	}
	coming = make([]float64, max(t.Forecast-1, 1))
	for i := range coming {
		coming[i] = rows[min(row+1+i, len(rows)-1)] // The last value holds beyond the trace.
	}
	slices.Sort(coming)
	return coming[min(int(units.RoundDown[int64](float64(len(coming))*t.Share+0.5)), len(coming)-1)], coming
}
