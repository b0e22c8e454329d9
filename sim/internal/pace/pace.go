// Package pace knows how much of a task's work is done, and when it will end.
//
// Work is measured in the time that it takes at a speed of 1. Each attempt has a clock of its own, which starts
// at zero, and by which its fragments and checkpoints follow each other. Two factors make its rate:
//
//   - Its speed, which its hosts give it, is the work that it does in a unit of that clock. Checkpoints
//     come and last by the clock, so speed does not shorten them.
//   - Its share, which may change at any time, is how fast that clock goes beside the run's.
package pace

import (
	"math"

	"github.com/simctl/simctl/internal/units"
)

// Checkpoints says how an attempt saves its work. All times are by its clock.
type Checkpoints interface {
	// Length returns how long an attempt lasts that has to work for so long.
	Length(working units.Time) units.Time
	// Progress splits the time worked, of what has elapsed, at the last checkpoint.
	Progress(elapsed units.Time) (saved, unsaved units.Time)
}

// Progress follows one task through its attempts. The zero value has done nothing.
type Progress struct {
	saved units.Time // the work that earlier attempts have left
	took  units.Time // how long they worked for that, by their clocks

	lead units.Time // of the attempt that is running, or else the next

	// Of the attempt that is running.
	speed, share float64
	length       units.Time // by its clock
	since        units.Time // when share was set
	read         float64    // what its clock showed then
	slowed       bool       // at any time; until then its clock is exact
}

// slack, in ms, keeps rounding from putting off what ends on a whole millisecond.
const slack = 1e-5

// roundUp returns the first whole millisecond that is not before ms, or a time past units.MaxTime.
func roundUp(ms float64) units.Time { return units.Time(min(math.Ceil(ms), float64(units.MaxTime+1))) }

// working returns how long an attempt at a speed has to work until the task has done so much in all.
func (p *Progress) working(work units.Time, speed float64) units.Time {
	if speed == 1 {
		return work - p.saved
	}
	return roundUp(float64(work-p.saved)/speed - slack)
}

// Length returns how long the next attempt would last at a speed and a full share, if the task has so much work in all.
func (p *Progress) Length(work units.Time, speed float64, c Checkpoints) units.Time {
	return p.lead + c.Length(p.working(work, speed))
}

// SetLead has the next attempt begin to work only when its clock shows this much.
func (p *Progress) SetLead(lead units.Time) { p.lead = lead }

// Lead returns what SetLead was given.
func (p *Progress) Lead() units.Time { return p.lead }

// Saved returns the work that earlier attempts have left.
func (p *Progress) Saved() units.Time { return p.saved }

// Done returns what Saved would, were the attempt suspended now.
func (p *Progress) Done(now units.Time, c Checkpoints) units.Time {
	trial := *p
	trial.Suspend(now, c)
	return trial.saved
}

// Start begins an attempt, with a full share. The speed is positive.
func (p *Progress) Start(now, work units.Time, speed float64, c Checkpoints) {
	*p = Progress{saved: p.saved, took: p.took, lead: p.lead, speed: speed, share: 1, length: p.Length(work, speed, c), since: now}
}

// Working returns how long the attempt has to work, checkpoints aside, until the task has done so much in all.
// It is not positive for work that was saved.
func (p *Progress) Working(work units.Time) units.Time { return p.working(work, p.speed) }

// Worked is Working, and the time that earlier attempts took for the work that they saved.
func (p *Progress) Worked(work units.Time) units.Time { return p.took + p.Working(work) }

// Plain reports whether the attempt does a millisecond of work in each of the run's, and always has.
func (p *Progress) Plain() bool { return p.speed == 1 && !p.slowed }

// Share returns how fast the attempt's clock goes.
func (p *Progress) Share() float64 { return p.share }

// SetShare has the attempt's clock go at a positive rate from now on.
func (p *Progress) SetShare(now units.Time, share float64) {
	p.read, p.since, p.share, p.slowed = p.clock(now), now, share, true
}

func (p *Progress) clock(now units.Time) float64 {
	return p.read + float64(p.share*float64(now-p.since))
}

// When returns the first time of the run at which the attempt's clock shows this much, if its share holds.
func (p *Progress) When(shown units.Time) units.Time {
	if !p.slowed {
		return p.since + shown
	}
	return p.since + roundUp((float64(shown)-p.read-slack)/p.share)
}

// End returns when the attempt's work will be done, if its share holds.
func (p *Progress) End() units.Time { return p.When(p.length) }

// Abort cuts the attempt off, and returns how long it had worked since its last checkpoint, which is lost.
func (p *Progress) Abort(now units.Time, c Checkpoints) (lost units.Time) {
	saved, lost := c.Progress(p.elapsed(now))
	p.save(saved)
	return lost
}

// Suspend cuts the attempt off, and keeps all its work. It reports whether any of that was in no checkpoint.
func (p *Progress) Suspend(now units.Time, c Checkpoints) bool {
	saved, unsaved := c.Progress(p.elapsed(now))
	p.save(saved + unsaved)
	return unsaved > 0
}

// elapsed returns the whole milliseconds on the attempt's clock since its lead.
func (p *Progress) elapsed(now units.Time) units.Time {
	return max(units.Time(p.clock(now)+slack)-p.lead, 0)
}

func (p *Progress) save(worked units.Time) {
	p.saved, p.took = p.saved+units.Time(float64(float64(worked)*p.speed)+slack), p.took+worked
}
