package grid

import (
	"cmp"
	"slices"
	"time"

	"github.com/simctl/simctl/internal/series"
	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/topology"
)

// A signal is a series that may have no end, as a daily tariff has none. It is written out as far as it is asked about.
type signal struct {
	*series.Series
	known  units.Time // how far the series is right
	extend func(until units.Time) *series.Series
}

func carbonSignal(c *topology.Carbon, origin time.Time) *signal {
	c = cmp.Or(c, topology.ConstantCarbon(0))
	return &signal{Series: series.New(c.UnixMilli, c.Intensity, origin), known: units.Never}
}

func priceSignal(p *topology.Price, origin time.Time) *signal {
	p = cmp.Or(p, &topology.Price{PerKWh: []float64{0}})
	s := &signal{known: units.Never, extend: func(until units.Time) *series.Series {
		unixMilli, prices := PriceRows(p, origin, until)
		return series.New(unixMilli, prices, origin)
	}}
	if s.Series = s.extend(0); p.Daily != nil {
		s.known = 0
	}
	return s
}

// upTo returns a series that is right until t at least. Its steps keep their numbers.
func (s *signal) upTo(t units.Time) *series.Series {
	if t > s.known {
		s.known = t + t/2
		s.Series = s.extend(s.known)
	}
	return s.Series
}

// at returns the value at t, and when it next changes, or Never. A row that repeats the one before is no change.
func (s *signal) at(t units.Time) (value float64, until units.Time) {
	rows := s.upTo(t + 2*units.Day)
	step, values := rows.Step(t), rows.Values()
	for int(step)+1 < len(values) && values[step+1] == values[step] {
		step++
	}
	return values[step], rows.End(step)
}

// PriceRows returns a price as a trace that is right from origin until a run's time. A tariff
// gets a row for each whole hour, and for each of its own times.
func PriceRows(p *topology.Price, origin time.Time, until units.Time) (unixMilli []int64, prices []float64) {
	if p.Daily == nil {
		return p.UnixMilli, p.PerKWh
	}
	times := slices.Clone(p.Daily)
	for hour := range units.Time(24) {
		times = append(times, hour*units.Hour)
	}
	slices.Sort(times)
	times = slices.Compact(times)

	zone := p.Zone
	if zone == nil || origin.IsZero() {
		zone = time.UTC
	}
	year, month, day := origin.In(zone).Date()
	for day--; len(unixMilli) == 0 || unixMilli[len(unixMilli)-1] <= origin.UnixMilli()+int64(until+units.Day); day++ {
		for _, t := range times {
			at := time.Date(year, month, day, 0, 0, int(t/units.Second), 0, zone).UnixMilli()
			n := len(unixMilli)
			for n > 0 && unixMilli[n-1] >= at { // The clocks have gone forward, past those rows.
				n--
			}
			after, _ := slices.BinarySearch(p.Daily, t+1)
			unixMilli, prices = append(unixMilli[:n], at), append(prices[:n], p.PerKWh[(after+len(p.Daily)-1)%len(p.Daily)])
		}
	}
	return unixMilli, prices
}
