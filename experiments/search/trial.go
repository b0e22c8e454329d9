package search

import (
	"fmt"
	"math"
	"slices"

	"github.com/simctl/simctl/output/readback"
)

// A Trial is one value of the range, under every seed.
type Trial struct {
	Index    int        // in the range
	Number   float64    // its value, as the summary has it
	Outcomes []*Outcome // one for each seed
	Readings []Reading  // one for each target
	Losses   []Loss     // any of which bars the value, whatever its readings
}

// A Loss is tasks that ended in a state other than completed, with no target to allow for them.
type Loss struct {
	State string
	Tasks int // under the worst seed
}

// A Reading is how a trial stands to one target.
type Reading struct {
	Figures []float64 // under the seeds for which it is not null
	// The seeds under which the target is not met, by cause.
	Missed, Null int
	CutOff       int // met, but not once the tasks that until left unfinished count
}

// Met reports whether the target is met under every seed.
func (r Reading) Met() bool { return r.Missed+r.Null+r.CutOff == 0 }

// Worst returns the figure that is least in the target's favour. There must be one.
func (r Reading) Worst(t *Target) float64 {
	if t.ceiling {
		return slices.Max(r.Figures)
	}
	return slices.Min(r.Figures)
}

// WorstOutcome returns the run that is least in favour of the first target that is missed, or else of the first.
func (t *Trial) WorstOutcome(targets []*Target) *Outcome {
	i := max(0, slices.IndexFunc(t.Readings, func(r Reading) bool { return !r.Met() }))
	return t.Outcomes[slices.IndexFunc(t.Outcomes, func(o *Outcome) bool {
		if t.Readings[i].Null > 0 {
			return math.IsNaN(o.Figures[i])
		}
		return o.Figures[i] == t.Readings[i].Worst(targets[i])
	})]
}

// Passes reports whether the value will do.
func (t *Trial) Passes() bool { return len(t.faults()) == 0 }

// MeetsTargets reports whether the value would do, but for any losses.
func (t *Trial) MeetsTargets() bool { return len(t.faults()) == len(t.Losses) }

// faults names each way in which the trial fails, alike in all trials.
func (t *Trial) faults() []string {
	var faults []string
	for _, loss := range t.Losses {
		faults = append(faults, loss.State)
	}
	for i, r := range t.Readings {
		if r.Null > 0 {
			faults = append(faults, fmt.Sprint("null ", i))
		} else if !r.Met() {
			faults = append(faults, fmt.Sprint("missed ", i))
		}
	}
	return faults
}

// judge sets the readings and losses.
func (t *Trial) judge(targets []*Target) {
	t.Readings, t.Losses = make([]Reading, len(targets)), nil
	for i, target := range targets {
		for _, o := range t.Outcomes {
			t.Readings[i].add(target, o.Figures[i], o.cutOff[i])
		}
	}
	for _, state := range readback.Incomplete {
		loss := Loss{State: state}
		for _, o := range t.Outcomes {
			loss.Tasks = max(loss.Tasks, o.lost[state])
		}
		if loss.Tasks > 0 {
			t.Losses = append(t.Losses, loss)
		}
	}
}

func (r *Reading) add(t *Target, x float64, cutOff bool) {
	if math.IsNaN(x) {
		r.Null++
		return
	}
	r.Figures = append(r.Figures, x)
	if !t.isMetBy(x) {
		r.Missed++
	} else if cutOff {
		r.CutOff++
	}
}
