package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/simctl/simctl/internal/format"
	pq "github.com/simctl/simctl/internal/parquetout"
	"github.com/simctl/simctl/output"
	"github.com/simctl/simctl/output/compare"
	"github.com/simctl/simctl/output/readback"
)

func (f *folder) runPage(row output.Row) (*page, error) {
	r, err := f.readRun(row)
	if err != nil {
		return nil, err
	}
	tenants, t := r.rankTenants(f.colours), r.timeline()
	p := &page{
		ID: r.Run, Title: f.name, About: f.aboutRun(row), Tiles: r.headline(),
		Alerts: append(shortfall(r.Summary), r.Warnings...),
		Sections: []section{
			r.reasonsFor(), r.againstRecord(), r.fairness(tenants), t.overTime(), r.waits(), r.byOutage(),
			t.gpus(), t.sleep(), t.grid(), t.battery(), t.cost(), r.overHosts(tenants), r.byTenant(tenants), r.summary(),
		},
	}
	var settings bytes.Buffer
	if json.Indent(&settings, r.Settings, "", "  ") == nil && settings.Len() < 50_000 {
		p.Settings = settings.String()
	}
	return p, nil
}

// A highlight is a metric that is worth a glance.
type highlight struct {
	metric, label string
	spell         func(float64) string
	optional      bool // left out if it is zero
}

// A run's page has all the highlights, and a sweep's list of runs the main ones. Completed must come first.
var (
	mainHighlights = []highlight{
		{metric: "completed", label: "completed", spell: format.Whole},
		{metric: "makespan_s", label: "makespan", spell: format.Span},
		{metric: "wait_mean_s", label: "mean wait", spell: format.Span},
		{metric: "wait_p95_s", label: "p95 wait", spell: format.Span},
		{metric: "cpu_allocation", label: "cores allocated", spell: format.Percent},
		{metric: "energy_kwh", label: "energy", spell: format.In("kWh")},
		{metric: "cost", label: "cost of energy", spell: format.Figure, optional: true},
		{metric: "carbon_kg", label: "carbon", spell: format.In("kg"), optional: true},
	}
	moreHighlights = []highlight{
		{metric: "recorded_wait_mean_s", label: "recorded mean wait", spell: format.Span, optional: true},
		{metric: "total_cost", label: "cost with purchase", spell: format.Figure, optional: true},
		{metric: "embodied_kg", label: "embodied carbon", spell: format.In("kg"), optional: true},
		{metric: "gpu_allocation", label: "GPUs allocated", spell: format.Percent, optional: true},
		{metric: "peak_power_w", label: "peak from the grid", spell: format.Power, optional: true},
		{metric: "host_failures", label: "host outages", spell: format.Whole, optional: true},
		{metric: "preemptions", label: "preemptions", spell: format.Whole, optional: true},
		{metric: "lost_core_hours", label: "core-hours lost", spell: format.Figure, optional: true},
		{metric: "lost_gpu_hours", label: "GPU-hours lost", spell: format.Figure, optional: true},
		{metric: "stranded_gpu_hours", label: "GPU-hours stranded", spell: format.Figure, optional: true},
		{metric: "deadlines_missed", label: "deadlines missed", spell: format.Whole, optional: true},
	}
)

func (r *run) headline() (tiles []tile) {
	for _, h := range slices.Concat(mainHighlights, moreHighlights) {
		if value, applies := r.Summary.Get(h.metric); applies && (value != 0 || !h.optional) {
			tiles = append(tiles, tile{h.metric, h.label, amount(value, h.spell)})
		}
	}
	if len(tiles) > 0 {
		tiles[0].Label = "of " + format.Count(int(readback.Metric(r.Summary, "tasks")), "task") + " completed"
	}
	return tiles
}

// incomplete counts the runs' tasks in each state but completed. It is empty if there are none.
func incomplete(runs ...output.Metrics) string {
	var states []string
	for _, state := range readback.Incomplete {
		var n float64
		for _, m := range runs {
			n += readback.Metric(m, state)
		}
		if n > 0 {
			states = append(states, format.Whole(n)+" "+stateWords(state))
		}
	}
	return strings.Join(states, ", ")
}

func stateWords(state string) string { return strings.ReplaceAll(state, "_", " ") }

func shortfall(m output.Metrics) []string {
	tasks, completed := readback.Metric(m, "tasks"), readback.Metric(m, "completed")
	switch {
	case tasks == 0:
		return []string{"The workload is empty."}
	case completed == 0:
		return []string{"No task completed: " + incomplete(m) + "."}
	case completed < tasks:
		return []string{fmt.Sprintf("%s of %s tasks did not complete: %s. Waits cover completed tasks only.",
			format.Whole(tasks-completed), format.Whole(tasks), incomplete(m))}
	}
	return nil
}

// reasonsFor tells why tasks did not complete, from the commonest reason.
func (r *run) reasonsFor() section {
	s := section{Title: "Why tasks did not complete"}
	if incomplete(r.Summary) == "" {
		return s
	}
	if lacks := r.lacks("tasks"); lacks != "" {
		s.Text = []string{lacks}
		return s
	}
	var firsts []int
	var counts []float64
	index := map[[2]int32]int{}
	for task, reason := range r.tasks.reason {
		if reason == pq.NoText {
			continue
		}
		key := [2]int32{r.tasks.state[task], reason}
		if _, seen := index[key]; !seen {
			index[key], firsts, counts = len(firsts), append(firsts, task), append(counts, 0)
		}
		counts[index[key]]++
	}
	t := table{Header: []string{"state", "reason", "first task", "tasks", "share"}, Left: 3}
	for _, i := range descending(counts) {
		task := firsts[i]
		t.Rows = append(t.Rows, []cell{
			{Text: stateWords(r.states.Texts[r.tasks.state[task]])}, {Text: r.reasons.Texts[r.tasks.reason[task]]}, {Text: r.taskIDs.Texts[task]},
			whole(counts[i]), amount(counts[i]/float64(len(r.tasks.task)), format.Percent),
		})
	}
	if len(t.Rows) > 0 {
		s.Text = []string{fmt.Sprintf("The commonest reason, for %s: %s.", format.Count(int(largest(counts)), "task"), strings.TrimSuffix(t.Rows[0][1].Text, "."))}
	}
	s.Tables = []table{t.first(mostRows, "the tasks table")}
	return s
}

// summary is the run's whole row of summary.parquet.
func (r *run) summary() section {
	t := table{Header: []string{"column", "meaning", "value"}, Left: 2}
	rounded := func(x float64) string {
		return compare.Plain.Estimate(compare.Estimate{N: 1, Mean: x}, false)
	}
	for _, m := range output.MetricColumns() {
		if value, applies := r.Summary.Get(m.Name); applies {
			t.Rows = append(t.Rows, []cell{{Text: m.Name, Code: true}, {Text: meaning(m)}, amount(value, rounded)})
		}
	}
	return section{Title: "All figures", Tables: []table{t}}
}

// meaning is a metric's description, without what it says of nulls.
func meaning(m output.Column) string {
	text, _, _ := strings.Cut(m.Description, "; null")
	return strings.TrimSuffix(text, ".") + "."
}
