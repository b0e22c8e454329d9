package grid

import (
	"cmp"
	"slices"
	"time"

	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/topology"
)

// Grids has the grid of each cluster, and the peak of all together. The times that it is given must not go back.
type Grids struct {
	grids []grid
	now   units.Time

	steps     []step    // that have yet to count for the peak
	draws     []float64 // of each grid, as of the last that did
	sum, peak float64
}

// A step is the draw of one grid from some time on.
type step struct {
	from    units.Time
	draw    float64
	cluster int32
}

// New returns the grids at time zero, with no load.
func New(topo *topology.Topology, origin time.Time) *Grids {
	s := &Grids{draws: make([]float64, len(topo.Clusters))}
	for i := range topo.Clusters {
		s.grids = append(s.grids, newGrid(&topo.Clusters[i], origin))
		s.plan(int32(i))
	}
	return s
}

// SetLoad says what a cluster's hosts draw from some time on.
func (s *Grids) SetLoad(cluster int32, from units.Time, watts float64) {
	g := &s.grids[cluster]
	s.catchUp(cluster, from)
	g.integrate(from)
	g.load = watts * g.pue
	s.plan(cluster)
}

func (s *Grids) plan(cluster int32) {
	g := &s.grids[cluster]
	before := g.draw
	if g.plan(); g.draw != before {
		s.steps = append(s.steps, step{g.since, g.draw, cluster})
	}
}

// catchUp plays what a battery does by itself until now.
func (s *Grids) catchUp(cluster int32, now units.Time) {
	for g := &s.grids[cluster]; g.until <= now; {
		g.integrate(g.until)
		s.plan(cluster)
	}
}

// Advance moves on to now. Every load before then must have been set.
func (s *Grids) Advance(now units.Time) {
	s.now = now
	for i := range s.grids {
		s.catchUp(int32(i), now)
	}
	if len(s.grids) > 1 {
		slices.SortStableFunc(s.steps, func(a, b step) int { return cmp.Or(cmp.Compare(a.from, b.from), cmp.Compare(a.cluster, b.cluster)) })
	}
	i := 0
	for ; i < len(s.steps) && s.steps[i].from < now; i++ {
		e := s.steps[i]
		s.sum, s.draws[e.cluster] = s.sum-s.draws[e.cluster]+e.draw, e.draw
		if lasts := i+1 == len(s.steps) || s.steps[i+1].from > e.from; lasts {
			s.peak = max(s.peak, s.sum)
		}
	}
	s.steps = append(s.steps[:0], s.steps[i:]...)
}

// Read returns a cluster's grid as of the last Advance.
func (s *Grids) Read(cluster int) Reading { return s.grids[cluster].read(s.now) }

// Peak returns the most that all grids together have supplied for any length of time, as of the last Advance.
func (s *Grids) Peak() units.Watts { return units.Watts(s.peak) }
