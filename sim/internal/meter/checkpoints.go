package meter

import "github.com/simctl/simctl/internal/units"

// Checkpoints says how an attempt alternates between working and saving its work.
type Checkpoints struct {
	Interval units.Time // of work; zero: it never saves
	Duration units.Time
	Scaling  float64 // multiplies the interval after each checkpoint of an attempt; zero is 1
}

// Length returns how long an attempt with this much work lasts, or a time past units.MaxTime.
func (c Checkpoints) Length(work units.Time) units.Time {
	if c.Interval == 0 || work <= 0 {
		return max(work, 0)
	}
	count := (work - 1) / c.Interval // There is none at the very end.
	if c.Duration > 0 && count > units.MaxTime/c.Duration {
		return units.MaxTime + 1
	}
	return work + count*c.Duration
}

// Progress returns the work that an attempt which is cut off after elapsed has saved, and what
// it has done since.
func (c Checkpoints) Progress(elapsed units.Time) (saved, unsaved units.Time) {
	if c.Interval == 0 {
		return 0, elapsed
	}
	cycle := c.Interval + c.Duration
	return elapsed / cycle * c.Interval, min(elapsed%cycle, c.Interval)
}
