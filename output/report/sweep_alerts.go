package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/simctl/simctl/internal/format"
	"github.com/simctl/simctl/output"
	"github.com/simctl/simctl/output/compare"
)

// mostWarnings is how many of its runs' warnings a sweep's page repeats.
const mostWarnings = 8

// alerts tells of tasks that did not complete, and gives compare's notes and the runs' warnings.
// A search tries values that are too small on purpose, so their losses are left to its table, unless all fail.
func (s sweep) alerts() (alerts []string) {
	var short []output.Metrics
	var records []*output.Record
	nonePasses := len(s.contenders().Settings) == 0
	matters := false
	for _, row := range s.rows {
		if !finished(row) {
			continue
		}
		if records = append(records, s.records[row.Run]); incomplete(row.Record.Summary) != "" {
			short, matters = append(short, row.Record.Summary), matters || nonePasses || s.inQuestion(row.Values)
		}
	}
	if matters {
		alerts = append(alerts, fmt.Sprintf("In %s of %s, some tasks did not complete: %s in all.",
			format.Commas(len(short)), format.Count(len(records), "finished run"), incomplete(short...)))
	}
	for _, note := range s.chosen.Notes {
		switch column, rest, _ := strings.Cut(note.Text, " is null "); note.Kind {
		case "null_metric":
			note.Text = quantity(column) + " has no value " + rest
		case "missing_runs":
			note.Text += " Each is marked under Runs."
		case "different_tasks":
			if short != nil && !matters {
				continue
			}
		}
		alerts = append(alerts, note.Text)
	}
	return append(alerts, s.warnings(records)...)
}

func (s sweep) warnings(records []*output.Record) (ofSearch []string) {
	warnings := format.Condense(compare.Warnings(records, len(s.chosen.Settings) > 1))
	if s.found != nil { // The search has judged the recorded waits, at the present size.
		warnings = slices.DeleteFunc(warnings, isOfRecordedWaits)
		for _, warning := range s.found.Warnings {
			ofSearch = append(ofSearch, capital(warning))
		}
	}
	if len(warnings) > mostWarnings {
		warnings = append(warnings[:mostWarnings], "And "+format.Count(len(warnings)-mostWarnings, "more warning")+", in the runs' own reports.")
	}
	return append(ofSearch, warnings...)
}
