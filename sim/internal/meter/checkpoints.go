package meter

import (
	"math"

	"github.com/simctl/simctl/internal/units"
)

// Checkpoints says how an attempt alternates between working and saving its work.
type Checkpoints struct {
	Interval units.Time // of work; zero: it never saves
	Duration units.Time
	Scaling  float64 // multiplies the interval after each checkpoint of an attempt; zero is 1
}

// next returns the checkpoints that are to come after the first. An interval is at least 1 ms.
func (c Checkpoints) next() Checkpoints {
	if c.Scaling != 0 {
		c.Interval = units.Time(min(max(math.Round(float64(c.Interval)*c.Scaling), 1), float64(units.MaxTime)))
	}
	return c
}

// Length returns how long an attempt with this much work lasts, or a time past units.MaxTime.
func (c Checkpoints) Length(work units.Time) units.Time {
	if c.Interval == 0 || work <= 0 {
		return max(work, 0)
	}
	count, rest := units.Time(0), work
	for ; rest > c.Interval && c.next() != c; c = c.next() {
		count, rest = count+1, rest-c.Interval
	}
	count += (rest - 1) / c.Interval // There is none at the very end.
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
	for ; elapsed >= c.Interval+c.Duration && c.next() != c; c = c.next() {
		saved, elapsed = saved+c.Interval, elapsed-c.Interval-c.Duration
	}
	cycle := c.Interval + c.Duration
	return saved + elapsed/cycle*c.Interval, min(elapsed%cycle, c.Interval)
}
