package report

import (
	"slices"

	"github.com/simctl/simctl/internal/format"
	"github.com/simctl/simctl/output"
	"github.com/simctl/simctl/output/readback"
)

// headlines are the metrics that are worth a glance, completed first. A sweep's list of runs has these, and a run's page moreHeadlines too.
var (
	headlines     = []string{"completed", "makespan_s", "wait_mean_s", "wait_p95_s", "cpu_allocation", "energy_kwh", "cost", "carbon_kg"}
	moreHeadlines = []string{
		"recorded_wait_mean_s", "total_cost", "embodied_kg", "gpu_allocation", "peak_power_w", "host_failures", "preemptions",
		"lost_core_hours", "lost_gpu_hours", "stranded_gpu_hours", "deadlines_missed",
	}
)

// headline leaves out those of moreHeadlines that are zero.
func headline(summary output.Metrics) (tiles []tile) {
	for _, name := range slices.Concat(headlines, moreHeadlines) {
		if value, applies := summary.Get(name); applies && (value != 0 || slices.Contains(headlines, name)) {
			tiles = append(tiles, tile{name, midSentence(quantity(name)), figureOf(summary, name)})
		}
	}
	if len(tiles) > 0 {
		tiles[0].Label = "of " + format.Count(int(readback.Metric(summary, "tasks")), "task") + " completed"
	}
	return tiles
}

var metricColumns = output.MetricColumns()

// figureOf gives a column of a run's summary with its unit.
func figureOf(summary output.Metrics, name string) cell {
	column := metricColumns[slices.IndexFunc(metricColumns, func(m output.Column) bool { return m.Name == name })]
	return amount(readback.Metric(summary, name), speller(column.Unit))
}

// allFigures is a run's whole row of summary.parquet.
func allFigures(summary output.Metrics) section {
	t := table{Header: []string{"figure", "value", "column"}, Left: 1}
	for _, m := range metricColumns {
		if _, applies := summary.Get(m.Name); applies {
			t.Rows = append(t.Rows, []cell{{Text: quantity(m.Name), Under: explained(m)}, figureOf(summary, m.Name), {Text: m.Name, Code: true}})
		}
	}
	return section{Title: "All figures", Tables: []table{t}}
}
