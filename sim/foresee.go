package sim

import (
	"github.com/simctl/simctl/internal/input"
	"github.com/simctl/simctl/internal/units"
)

// A run that takes more rows of samples than this, and so many more for each task, is mostly sampling.
const (
	rowsUnforeseen        = 5_000_000
	rowsUnforeseenPerTask = 100
)

// checkSamples refuses a run whose samples until the next instant are past the limit. Before the run
// spends long on samples it also finds out whether they will be, by simulating to its end without any,
// unless a plug-in deals with the world outside, which would notice.
func (r *run) checkSamples(next units.Time) {
	s := &r.sampler
	if next > s.unforeseen && next <= s.horizon && r.scheduler.Internal().SelfContained() {
		s.unforeseen = units.Never
		summary, err := Run(r.ctx, *r.Config, Sink{})
		r.fail(err)
		next = summary.Makespan
	}
	if next > s.horizon {
		r.fail(input.Place{Field: "output.interval"}.Errorf("samples every %v until %v are past the limit of %d rows in a table; "+
			"take a longer interval, or fewer tables", r.Interval, next, units.MaxSampleRows))
	}
}
