package sim

import (
	"github.com/simctl/simctl/engine"
	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/scheduler"
	"github.com/simctl/simctl/sim/internal/explain"
	"github.com/simctl/simctl/sim/internal/forecast"
)

// deferral withholds deferrable tasks while carbon or the price is not low, and pauses them while it is high.
type deferral struct {
	*run
	forecast *forecast.Forecast
	cause    scheduler.Cause
	releases engine.Engine[handle]
	horizon  units.Time // from then on, no task that has been ready can be deferred
}

func newDeferral(r *run) controller {
	f := forecast.New(r.Policy.Rules.Defer, r.Topology, r.Trace)
	if f == nil {
		return nil
	}
	d := &deferral{run: r, forecast: f, cause: explain.Carbon}
	if r.Policy.Rules.Defer.ByPrice {
		d.cause = explain.Price
	}
	return d
}

// latestStart returns until when a task may be deferred.
func (d *deferral) latestStart(t *task) units.Time {
	if source := t.record.Task; source.Deferrable && source.Deadline != units.Never {
		return source.Deadline - d.longestEstimate(source)
	}
	return 0
}

func (d *deferral) shouldDefer(t *task) bool {
	return d.now < d.latestStart(t) && (d.forecast.High || !d.forecast.LowFor(d.longestEstimate(t.record.Task)))
}

// screen defers a waiting task or lets it go, as is due now.
func (d *deferral) screen(t *task) {
	latest := d.latestStart(t)
	d.horizon = max(d.horizon, latest)
	if !d.shouldDefer(t) {
		d.offer(t, d.cause)
	} else if d.withhold(t, d.cause, latest) {
		d.releases.Schedule(latest, 0, t.handle)
	}
}

func (d *deferral) next() units.Time {
	next := min(d.forecast.Next(), d.releases.Next())
	if d.now >= d.horizon && next > d.now {
		return units.Never // It can catch up in whatever instant comes next.
	}
	return next
}

func (d *deferral) act() {
	if d.forecast.Advance(d.now) && d.now < d.horizon {
		for _, t := range d.tasks.live() {
			if !t.Placed() {
				d.screen(t)
			} else if d.forecast.High && d.shouldDefer(t) {
				d.interrupt(t, AttemptPaused)
			}
		}
	}
	d.releases.Advance(d.now)
	for h, ok := d.releases.Due(0); ok; h, ok = d.releases.Due(0) {
		if t := d.tasks.at(h); t != nil && !t.Placed() {
			d.screen(t)
		}
	}
}
