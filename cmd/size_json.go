package cmd

import (
	"encoding/json"
	"math"

	"github.com/simctl/simctl/experiments/search"
	"github.com/simctl/simctl/output/compare"
)

type sizeJSON struct {
	Name      string       `json:"name"`
	Out       string       `json:"out"`
	Key       string       `json:"key"`
	Targets   []string     `json:"targets"`
	Simulated int          `json:"simulated"`
	Warnings  []string     `json:"warnings,omitempty"`
	Answers   []answerJSON `json:"answers"`
}

type answerJSON struct {
	Sweep     map[string]any `json:"sweep,omitempty"`
	Value     any            `json:"value"`
	Monotonic bool           `json:"monotonic"`
	Notes     []string       `json:"notes"`
	Tried     []trialJSON    `json:"tried"`

	Accuracy *compare.Accuracy `json:"accuracy,omitempty"` // at the present size
}

type trialJSON struct {
	Value  any            `json:"value"`
	Passes bool           `json:"passes"`
	Fails  []string       `json:"fails,omitempty"`
	Runs   []trialRunJSON `json:"runs"`
}

type trialRunJSON struct {
	Run     string     `json:"run"`
	Seed    int64      `json:"seed"`
	Figures []*float64 `json:"figures"` // one for each target

	Totals map[string]float64 `json:"totals,omitempty"` // of cost and carbon
}

func (s *sized) asJSON(warnings []string) sizeJSON {
	all := sizeJSON{Name: s.experiment.Name, Out: s.experiment.Out, Key: s.Range.Key, Simulated: s.simulated, Warnings: warnings}
	for _, target := range s.Targets {
		all.Targets = append(all.Targets, target.Text)
	}
	for _, a := range s.Answers {
		answer := answerJSON{Sweep: map[string]any{}, Monotonic: a.Monotonic(), Notes: s.notes(a), Accuracy: accuracyOf(a)}
		for i, axis := range s.Axes {
			answer.Sweep[axis.Key] = sweptValue(axis, a.Values[i])
		}
		for _, t := range a.Trials {
			trial := s.trialAsJSON(t)
			if answer.Tried = append(answer.Tried, trial); t == a.Smallest() {
				answer.Value = trial.Value
			}
		}
		all.Answers = append(all.Answers, answer)
	}
	return all
}

// trialAsJSON gives the value as --set would take it: a number, or a text if it has a unit.
func (s *sized) trialAsJSON(t *search.Trial) trialJSON {
	trial := trialJSON{Value: s.Value(t), Passes: t.Passes(), Fails: s.causes(t)}
	if json.Valid([]byte(s.Value(t))) {
		trial.Value = json.Number(s.Value(t))
	}
	for _, result := range t.Outcomes {
		run := trialRunJSON{result.Run.ID, result.Run.Seed, make([]*float64, len(s.Targets)), figures{result.Record.Summary}.totals()}
		for i, x := range result.Figures {
			if !math.IsNaN(x) {
				run.Figures[i] = &x
			}
		}
		trial.Runs = append(trial.Runs, run)
	}
	return trial
}
