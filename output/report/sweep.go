package report

import (
	"fmt"
	"slices"

	"github.com/simctl/simctl/internal/format"
	"github.com/simctl/simctl/output"
	"github.com/simctl/simctl/output/compare"
	"github.com/simctl/simctl/output/readback"
)

// A sweep is a folder of several runs.
type sweep struct {
	*folder
	chosen  *compare.Comparison       // of the metrics to show
	fixed   *compare.Comparison       // of fixedMetrics, with the same settings
	missing int                       // runs that have not finished
	records map[string]*output.Record // of the others, by id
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
	if s.chosen, err = s.choose(o); err != nil {
		return nil, err
	}
	if s.fixed, err = compare.New(f.axes, f.rows, compare.Options{Metrics: fixedMetrics}); err != nil {
		return nil, err
	}
	s.records = map[string]*output.Record{}
	for _, row := range s.distinct() {
		if s.records[row.Run], err = s.record(row); err != nil {
			return nil, err
		}
	}
	p = &page{Title: f.name, About: s.about(), Alerts: s.alerts()}
	if p.Runs, err = s.runPages(); err != nil {
		return nil, err
	}
	if f.found != nil {
		// Each combination has tried values of its own, so only along the varied key is there a curve to draw.
		p.Sections = append(s.sizing(p.Runs), s.overAxes(func(a output.Axis) bool { return a.Key == f.found.Key })...)
	} else {
		p.Sections = append([]section{s.extremes(), s.againstRecord(p.Runs), s.inEachSetting(fairnessTitle, p.Runs), s.inEachSetting(prioritiesTitle, p.Runs)},
			s.overAxes(func(output.Axis) bool { return true })...)
	}
	p.Sections = slices.Concat(p.Sections, []section{s.overSeeds()}, s.tradeOffs(), []section{s.comparison(), s.runs(p.Runs)})
	return p, nil
}

// furtherMetrics join compare's usual ones, where all runs have them and some run has any.
var furtherMetrics = []string{"gpu_allocation_max", "stranded_gpu_hours", "preemptions"}

// choose compares the metrics that the page is to show.
func (s sweep) choose(o compare.Options) (*compare.Comparison, error) {
	usual, err := compare.New(s.axes, s.rows, o)
	if err != nil || len(o.Metrics) > 0 {
		return usual, err
	}
	for _, m := range usual.Metrics {
		o.Metrics = append(o.Metrics, m.Name)
	}
	for _, name := range furtherMetrics {
		if sum(s.column(name)) > 0 { // It is NaN if a run lacks it.
			o.Metrics = append(o.Metrics, name)
		}
	}
	return compare.New(s.axes, s.rows, o)
}

// column returns a metric of each finished run, or NaN where it does not apply.
func (s sweep) column(name string) (values []float64) {
	for _, row := range s.distinct() {
		values = append(values, readback.Metric(row.Record.Summary, name))
	}
	return values
}

// finishedOf returns a setting's finished runs.
func (s sweep) finishedOf(setting int) (rows []output.Row) {
	for _, row := range s.rows {
		if finished(row) && slices.Equal(row.Values, s.fixed.Settings[setting].Values) {
			rows = append(rows, row)
		}
	}
	return rows
}

func labelCells(values []output.Value) (cells []cell) {
	for _, v := range values {
		cells = append(cells, cell{Text: v.Label})
	}
	return cells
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

	settings := len(s.chosen.Settings)
	return fmt.Sprintf("%s: %s of %s, by %s. They are listed under Runs.", text, format.Count(settings, "setting"),
		listed(s.names), format.Count(len(s.rows)/settings, "seed"))
}
