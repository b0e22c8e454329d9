package grid

import (
	"math"
	"slices"

	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/topology"
)

// A policy says what a battery should bring the grid's draw to, as far as it can, and until when at the latest.
// It is asked at time zero, at that time, and whenever the battery fills or empties.
type policy func(now units.Time) (aim float64, until units.Time)

// The aims that are no number of watts.
const (
	discharge = 0
	charge    = math.MaxFloat64
	idle      = -1
)

func aimOf(low, high bool) float64 {
	switch {
	case high:
		return discharge
	case low:
		return charge
	}
	return idle
}

func newPolicy(c *topology.Cluster, efficiency float64, carbon, price *signal) policy {
	p, followed := &c.Battery.Policy, carbon
	switch p.Rule {
	case topology.ShavePeak:
		return func(units.Time) (float64, units.Time) { return float64(p.Limit), units.Never }
	case topology.RunningMean, topology.RunningMeanPlus:
		return runningMean(p, c.Carbon, carbon)
	case topology.FollowPrice:
		followed = price
	}
	if p.Ahead > 0 {
		return meanAhead(p.Ahead, efficiency, followed)
	}
	return func(now units.Time) (float64, units.Time) {
		x, until := followed.at(now)
		if p.Rule == topology.SingleThreshold {
			return aimOf(x < p.High, x >= p.High), until
		}
		return aimOf(x < p.Low, x > p.High), until
	}
}

// meanAhead compares a signal with its mean over the time to come, when it changes and each hour after that.
// It charges only where that pays for the losses, and never discharges in place of energy that is free.
func meanAhead(ahead units.Time, efficiency float64, s *signal) policy {
	var x, aim float64
	var until, change units.Time
	return func(now units.Time) (float64, units.Time) {
		if now < until {
			return aim, until
		}
		if now >= change {
			x, change = s.at(now)
		}
		rows := s.upTo(now + ahead)
		integral, _ := rows.Integral(rows.Step(now), now, now+ahead)
		mean := integral / float64(ahead)
		if math.Abs(mean-x) <= 1e-9*math.Abs(x) { // Rounding must not decide.
			mean = x
		}
		aim, until = aimOf(x < min(mean, mean*efficiency), x > max(mean, 0)), change
		if change != units.Never {
			until = min(change, now+units.Hour)
		}
		return aim, until
	}
}

// runningMean is OpenDC's, with its quirks: the trace's first row counts however old it is, a row that repeats
// the one before counts but prompts no decision, and RunningMeanPlus stops charging whenever carbon falls.
func runningMean(p *topology.BatteryPolicy, trace *topology.Carbon, carbon *signal) policy {
	before := []float64{p.Start}
	if trace != nil && len(trace.Intensity) > len(carbon.Values()) {
		before = append(before, trace.Intensity[0])
	}
	entries := slices.Concat(before, carbon.Values())
	return func(now units.Time) (float64, units.Time) {
		x, until := carbon.at(now)
		latest := len(before) + int(carbon.Step(now))
		var excess float64 // Summing differences makes the mean of equal entries exactly their value.
		for _, entry := range entries[max(0, latest+1-p.Window):latest] {
			excess += entry - x
		}
		falls := p.Rule == topology.RunningMeanPlus && x < entries[latest-1]
		return aimOf(excess > 0 && !falls, excess <= 0), until
	}
}
