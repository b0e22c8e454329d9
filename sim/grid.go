package sim

import (
	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/sim/internal/grid"
	"github.com/simctl/simctl/sim/internal/meter"
)

// A supply feeds the meter's power curves to the clusters' grids. In a run that has none,
// the grids supply just what the hosts draw.
type supply struct {
	*run
	curve   *meter.Curve
	grids   *grid.Grids
	sampled []grid.Totals // by cluster
}

func (r *run) addSupply() {
	if r.Topology.HasGrid() {
		r.supply = &supply{r, r.meter.Follow(), grid.New(r.Topology, r.Trace.Origin), make([]grid.Totals, len(r.clusters))}
	}
}

// keepUp bounds the memory that the curves take.
func (s *supply) keepUp() {
	if s != nil && s.curve.Full() {
		s.meter.CatchUp(s.now)
		s.drain(s.now)
	}
}

// drain brings the grids to a time that all hosts have caught up with.
func (s *supply) drain(at units.Time) {
	if s != nil {
		s.curve.Drain(at, s.grids.SetLoad)
		s.grids.Advance(at)
	}
}

// describe completes the sample of a cluster, once the grids have come to its time.
func (s *supply) describe(sample *Sample, span units.Time) {
	if s == nil {
		sample.GridPower, sample.GridJoules = sample.Power, sample.Joules
		return
	}
	read := s.grids.Read(int(sample.Of))
	interval := read.Since(s.sampled[sample.Of])
	s.sampled[sample.Of] = read.Totals
	sample.GridPower, sample.GridJoules = units.Watts(interval.Joules()/span.Seconds()), interval.Joules()
	sample.CarbonGrams, sample.Cost, sample.Price, sample.BatteryKWh = interval.Grams(), interval.Cost(), read.Price, float64(read.Charge)
}

// summarize completes a summary that has the hosts' totals.
func (s *supply) summarize(summary *Summary) {
	if s == nil {
		summary.GridKWh = summary.EnergyKWh
		return
	}
	s.drain(s.now)
	summary.CarbonKg, summary.PeakPower = 0, s.grids.Peak()
	for cluster := range s.sampled {
		read := s.grids.Read(cluster)
		summary.GridKWh += read.KWh()
		summary.CarbonKg += read.Grams() / 1000
		summary.Cost += read.Cost()
		summary.BatteryKWh += float64(read.Charge)
	}
}
