package sim

import (
	"github.com/simctl/simctl/engine"
	"github.com/simctl/simctl/internal/units"
)

// timeLimits ends the tasks whose attempts have run too long past their estimates.
type timeLimits struct {
	nopObserver
	*run
	deadlines engine.Engine[handle]
}

var _ observer = (*timeLimits)(nil)

func newTimeLimits(r *run) controller {
	if r.MaxOverrun == nil {
		return nil
	}
	return &timeLimits{run: r}
}

// started sets a deadline after the present instant, whose phase is over. The wait for others to be saved does not count.
func (l *timeLimits) started(t *task) {
	handover := t.attempt.Lead() - l.resumeCost(t)
	l.deadlines.Schedule(max(t.Start+handover+t.Expected+*l.MaxOverrun, l.now+1), 0, t.handle)
}

func (l *timeLimits) next() units.Time { return l.deadlines.Next() }

func (l *timeLimits) act() {
	l.deadlines.Advance(l.now)
	for h, ok := l.deadlines.Due(0); ok; h, ok = l.deadlines.Due(0) {
		if t := l.tasks.at(h); t != nil && t.Placed() {
			l.finish(t, AttemptTimedOut, TimedOut, "it ran past its estimate for as long as max_overrun allows")
		}
	}
}
