package meter

import (
	"math"

	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/trace"
)

// An Attempt is a task's stay on its hosts. It must not move in memory while it runs.
//
// It has a clock of its own, which starts at zero and by which its fragments and checkpoints
// follow each other. That clock keeps pace with the run's unless contention slows it.
type Attempt struct {
	Task  *trace.Task
	Saved units.Time // the work that was done before it
	Loads []Load     // one for each of its hosts

	length units.Time // by its own clock
	since  units.Time
	read   float64 // what its clock showed at since
	pace   float64 // of its clock from then on
	slowed bool    // at any time; until then its clock is exact
	stale  bool    // a load's share has changed since pace was set
}

// slack, in ms, keeps rounding from putting off what ends on a whole millisecond.
const slack = 1e-5

// when returns the first time of the run at which the attempt's clock shows this much, if its pace holds.
func (a *Attempt) when(shown units.Time) units.Time {
	if !a.slowed {
		return a.since + shown
	}
	return a.since + units.Time(min(math.Ceil((float64(shown)-a.read-slack)/a.pace), float64(units.MaxTime+1)))
}

func (a *Attempt) clock(now units.Time) float64 { return a.read + float64(a.pace*float64(now-a.since)) }

// End returns when the attempt's work will be done, if its pace holds.
func (a *Attempt) End() units.Time { return a.when(a.length) }

// Elapsed returns the whole milliseconds on the attempt's own clock.
func (a *Attempt) Elapsed(now units.Time) units.Time {
	if !a.slowed {
		return now - a.since
	}
	return units.Time(a.clock(now) + slack)
}
