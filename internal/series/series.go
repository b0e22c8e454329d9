// Package series holds a signal, such as a carbon intensity, as a step function of a run's time.
package series

import (
	"slices"
	"time"

	"github.com/simctl/simctl/internal/units"
)

// A Series is a signal from time zero on. Its steps count from 0, and the last lasts for ever. It is immutable.
type Series struct {
	ends   []units.Time
	values []float64
	before []float64 // the integral from zero to each step's start
}

// New returns the series whose time zero is origin. Each value holds from its calendar time until
// the next, and the first before its time too. The times rise strictly; a constant needs none.
func New(unixMilli []int64, values []float64, origin time.Time) *Series {
	s := &Series{}
	var start units.Time
	var integral float64
	for i, value := range values {
		end := units.Never
		if i+1 < len(unixMilli) {
			end = units.Time(unixMilli[i+1] - origin.UnixMilli())
		}
		if end <= 0 {
			continue
		}
		s.ends, s.values, s.before = append(s.ends, end), append(s.values, value), append(s.before, integral)
		integral += value * float64(end-start)
		start = end
	}
	return s
}

// Times returns the series with each value multiplied by a factor.
func (s *Series) Times(factor float64) *Series {
	if factor == 1 {
		return s
	}
	scaled := &Series{s.ends, slices.Clone(s.values), slices.Clone(s.before)}
	for i := range s.values {
		scaled.values[i] *= factor
		scaled.before[i] *= factor
	}
	return scaled
}

// Values returns the value of each step. Do not change it.
func (s *Series) Values() []float64 { return s.values }

// End returns when a step gives way to the next, or Never.
func (s *Series) End(step int32) units.Time { return s.ends[step] }

// Step returns the step that holds t.
func (s *Series) Step(t units.Time) int32 {
	i, _ := slices.BinarySearch(s.ends, t+1)
	return int32(i)
}

// At returns the value at t.
func (s *Series) At(t units.Time) float64 { return s.values[s.Step(t)] }

// Integral returns the integral over [from, to), in the signal's unit times ms. It is given the step
// that holds from, and returns the one that holds to, so that a caller who goes forward seldom searches.
func (s *Series) Integral(step int32, from, to units.Time) (float64, int32) {
	if to < s.ends[step] {
		return s.values[step] * float64(to-from), step
	}
	last := step + 1
	if to >= s.ends[last] {
		last = s.Step(to)
	}
	head := s.values[step] * float64(s.ends[step]-from)
	tail := s.values[last] * float64(to-s.ends[last-1])
	return head + (s.before[last] - s.before[step+1]) + tail, last
}
