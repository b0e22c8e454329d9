package spec

import (
	"slices"
	"time"

	"github.com/simctl/simctl/internal/table"
	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/trace"
)

// A clock is the trace's way of telling time, which the files beside it share.
type clock struct {
	origin time.Time // of time zero; zero if the trace gives none
	dates  table.Dates
}

func (w *Workload) clock(tr *trace.Trace) clock {
	c := clock{tr.Origin, dates(w.Timezone, w.DateOrder)}
	if c.origin.IsZero() {
		c.origin = tr.ImpliedOrigin
	}
	return c
}

// timeOf returns the run's time at a moment.
func (c clock) timeOf(m table.Moment) units.Time {
	if m.Calendar {
		return units.Time(m.Milli - c.origin.UnixMilli())
	}
	return units.Time(m.Milli)
}

// dated returns the trace with the clock's origin as its own, if a grid needs that.
func (r *Run) dated(tr *trace.Trace, c clock) *trace.Trace {
	if tr.Origin.Equal(c.origin) || !slices.ContainsFunc(r.Topology.Clusters, Cluster.needsDates) {
		return tr
	}
	dated := *tr
	dated.Origin = c.origin
	return &dated
}

// lendsClock reports whether a trace with no dates of its own lends its timezone to other files.
func (r *Run) lendsClock(tr *trace.Trace) bool {
	return !tr.ImpliedOrigin.IsZero() && (slices.ContainsFunc(r.Topology.Clusters, Cluster.needsDates) ||
		slices.ContainsFunc(r.Failures, func(f Failure) bool { return f.Has("trace") }))
}
