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

// A sweep is a folder of several runs.
type sweep struct {
	*folder
	chosen  *compare.Comparison // of the metrics to show
	fixed   *compare.Comparison // of fixedMetrics, with the same settings
	missing int                 // runs that have not finished
}

// fixedMetrics are needed whichever are shown. The constants are their indexes.
var fixedMetrics = []string{
	"tasks", "completed", "wait_mean_s", "wait_p95_s", "energy_kwh",
	"cost", "purchase_cost", "total_cost", "carbon_kg", "embodied_kg", "total_carbon_kg",
}

const (
	tasksMetric = iota
	completedMetric
	meanWaitMetric
	p95WaitMetric
	energyMetric
	costMetric
	purchaseMetric
	totalCostMetric
	carbonMetric
	embodiedMetric
	totalCarbonMetric
)

func (f *folder) sweepPage(o compare.Options) (p *page, err error) {
	s := sweep{folder: f, missing: len(slices.DeleteFunc(slices.Clone(f.rows), finished))}
	if s.chosen, err = compare.New(f.axes, f.rows, o); err != nil {
		return nil, err
	}
	if s.fixed, err = compare.New(f.axes, f.rows, compare.Options{Metrics: fixedMetrics}); err != nil {
		return nil, err
	}
	p = &page{Title: f.name, About: s.about()}
	if err := s.addAlerts(p); err != nil {
		return nil, err
	}
	if p.Runs, err = s.runPages(); err != nil {
		return nil, err
	}
	if f.found != nil {
		// Each combination has tried values of its own, so only along the varied key is there a curve to draw.
		p.Sections = append(s.sizing(p.Runs), s.overAxes(func(a output.Axis) bool { return a.Key == f.found.Key })...)
	} else {
		p.Sections = append([]section{s.fairness(p.Runs)}, s.overAxes(func(output.Axis) bool { return true })...)
	}
	p.Sections = slices.Concat(p.Sections, []section{s.overSeeds()}, s.tradeOffs(), []section{s.comparison(), s.runs(p.Runs)})
	return p, nil
}

// seeds returns how many runs of a setting have finished.
func (s sweep) seeds(setting int) int { return s.fixed.Settings[setting].Cells[tasksMetric].N }

func (s sweep) ran(setting int) bool { return s.seeds(setting) > 0 }

func (s sweep) about() string {
	text := format.Count(len(s.rows), "run")
	if s.missing > 0 {
		text = format.Commas(len(s.rows)-s.missing) + " finished of " + text
	}
	if len(s.axes) == 0 {
		return text + ", one for each seed. They are listed under Runs."
	}
	var keys []string
	for _, axis := range s.axes {
		keys = append(keys, axis.Key)
	}
	settings := len(s.chosen.Settings)
	return fmt.Sprintf("%s: %s of %s, by %s. They are listed under Runs.", text, format.Count(settings, "setting"),
		strings.Join(keys, ", "), format.Count(len(s.rows)/settings, "seed"))
}

// addAlerts tells of tasks that did not complete, and gives compare's notes and the runs' warnings.
func (s sweep) addAlerts(p *page) error {
	var short []output.Metrics
	var records []*output.Record
	for _, row := range s.rows {
		if !finished(row) {
			continue
		}
		if incomplete(row.Record.Summary) != "" {
			short = append(short, row.Record.Summary)
		}
		record, err := s.record(row)
		if err != nil {
			return err
		}
		records = append(records, record)
	}
	if len(short) > 0 {
		p.Alerts = append(p.Alerts, fmt.Sprintf("In %s of %s, some tasks did not complete: %s in all.",
			format.Commas(len(short)), format.Count(len(records), "finished run"), incomplete(short...)))
	}
	for _, note := range s.chosen.Notes {
		switch column, rest, _ := strings.Cut(note.Text, " is null "); note.Kind {
		case "null_metric":
			note.Text = quantity(column) + " has no value " + rest
		case "missing_runs":
			note.Text += " Each is marked under Runs."
		}
		p.Alerts = append(p.Alerts, note.Text)
	}
	warnings := format.Condense(compare.Warnings(records, len(s.chosen.Settings) > 1))
	if s.found != nil { // The search has judged the recorded waits, at the present size.
		warnings = slices.DeleteFunc(warnings, isOfRecordedWaits)
		for _, warning := range s.found.Warnings {
			p.Alerts = append(p.Alerts, capital(warning))
		}
	}
	if len(warnings) > mostWarnings {
		warnings = append(warnings[:mostWarnings], "And "+format.Count(len(warnings)-mostWarnings, "more warning")+", in the runs' own reports.")
	}
	p.Alerts = append(p.Alerts, warnings...)
	return nil
}
