package cmd

import (
	"fmt"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/simctl/simctl/experiments"
	"github.com/simctl/simctl/experiments/search"
	"github.com/simctl/simctl/internal/format"
	"github.com/simctl/simctl/internal/portable"
	"github.com/simctl/simctl/internal/waits"
	"github.com/simctl/simctl/output/compare"
)

// presentFolder, within a search's results, keeps the runs at the present size apart from those that it tried.
const presentFolder = "_present"

// measureAccuracy runs the experiment at its present size, if there are recorded waits to set it beside.
func (f *sizeFlags) measureAccuracy(command *cobra.Command, s *sized, began time.Time) error {
	if !s.HasRecordedWaits() {
		return nil
	}
	return s.RunPresent(command.Context(), func(e *experiments.Experiment) ([]experiments.Result, error) {
		e.Out = filepath.Join(s.experiment.Out, presentFolder)
		options, bar := f.Options, progress{began: began}
		if !f.quiet && bar.attach(command.ErrOrStderr()) {
			options.Progress = bar.update
		}
		results, err := e.Execute(command.Context(), options)
		bar.clear()
		s.beside = len(results)
		s.count(results)
		return results, err
	})
}

func accuracyOf(a *search.Answer) *compare.Accuracy { return compare.AccuracyOf(recordsOf(a.Present)) }

// noteAccuracy says how far to trust an answer.
func (s *sized) noteAccuracy(a *search.Answer) []string {
	if !s.HasRecordedWaits() {
		return nil
	}
	accuracy := accuracyOf(a)
	if accuracy == nil {
		why := "no task completes"
		if s.NoPresent != nil {
			why = format.OneLine(portable.Text(s.NoPresent.Error(), filepath.Dir(s.Path))) // The folder keeps this note.
		}
		return []string{fmt.Sprintf("The error against the recorded waits is NOT KNOWN until the experiment gives %s its real value (%s).", s.setting(), why)}
	}
	all := accuracy.All
	text := fmt.Sprintf("At the present size (%s), the mean wait is %s simulated and %s recorded; error: %s.",
		format.Count(a.Present[0].Run.Hosts, "host"), format.Span(all.Mean), format.Span(all.Recorded), all.Gap())
	if wide := waits.Wide(accuracy.Gaps()); wide != "" && len(accuracy.Partitions) > 1 {
		text += " It is " + wide + "."
	}
	switch {
	case all.FarApart && all.Off < 0:
		text += " The real cluster is slower than this model, and MAY MISS THE TARGETS where the model meets them."
	case all.FarApart:
		text += " The real cluster is faster than this model, and MAY NEED LESS."
	default:
		text += " At other sizes the error may differ."
	}
	return []string{text}
}

// accuracyWarnings tells, as run would, if no combination is the cluster that the trace came from.
func (s *sized) accuracyWarnings() []string {
	var warning string
	for _, a := range s.Answers {
		if accuracy := accuracyOf(a); accuracy != nil {
			if warning = waits.Warning(accuracy.Gaps()); warning == "" {
				return nil
			}
		}
	}
	switch {
	case warning == "":
		return nil
	case len(s.Answers) > 1:
		return []string{waits.FarApart + " at the present size in every combination, so none is yet the cluster that the trace came from."}
	}
	return []string{"at the present size: " + warning}
}
