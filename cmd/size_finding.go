package cmd

import (
	"github.com/simctl/simctl/output/finding"
)

// finding returns what the report needs to draw the search.
func (s *sized) finding() *finding.Finding {
	f := &finding.Finding{Key: s.Range.Key, Warnings: s.accuracyWarnings()}
	for _, result := range s.results {
		f.Runs = append(f.Runs, result.Run.ID)
	}
	for _, target := range s.Targets {
		f.Targets = append(f.Targets, target.Describe())
	}
	for _, a := range s.Answers {
		for _, result := range a.Present {
			f.Present = append(f.Present, result.Run.ID)
		}
		curve := finding.Curve{Label: s.combination(a), Notes: s.notes(a)}
		for _, t := range a.Trials {
			point := finding.Point{Label: s.Value(t), Number: t.Number, Passes: t.Passes(), Figures: make([]*float64, len(s.Targets))}
			point.Run = t.WorstOutcome(s.Targets).Run.ID
			for i, target := range s.Targets {
				if reading := t.Readings[i]; len(reading.Figures) > 0 {
					point.Figures[i] = new(reading.Worst(target))
				}
			}
			curve.Points = append(curve.Points, point)
		}
		f.Curves = append(f.Curves, curve)
	}
	return f
}
