package cmd

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/simctl/simctl/internal/format"
	"github.com/simctl/simctl/internal/parquetout"
	"github.com/simctl/simctl/output"
	"github.com/simctl/simctl/output/readback"
)

// mostTenants is how many tenants get a line in a run's summary.
const mostTenants = 8

var tenantColumns = []column{
	{heading: "tasks", metric: "tasks", format: format.Whole},
	{heading: "completed", metric: "completed", format: format.Whole},
	{heading: "mean wait", metric: "wait_mean_s", format: format.Span},
	{heading: "p95 wait", metric: "wait_p95_s", format: format.Span},
	{heading: "core-hours", metric: "core_hours", format: format.Figure},
	{heading: "GPU-hours", metric: "gpu_hours", format: format.Figure, optional: true},
	{heading: "dominant share", metric: "dominant_share", format: format.Percent},
	{heading: "preemptions", metric: "preemptions", format: format.Whole},
}

// describeTenants gives a line to each of the tenants that used the most GPUs, and then cores. It is empty
// for a run with one tenant, or with no table of them to read.
func describeTenants(out string, record *output.Record) string {
	file, written := readback.TableOf(out, record, "tenants")
	if !written {
		return ""
	}
	var names parquetout.Dictionary
	var tenants []int32
	targets := []parquetout.Target{names.Codes("tenant", &tenants)}
	values := map[string]*[]float64{}
	for _, c := range tenantColumns {
		values[c.metric] = new([]float64)
		targets = append(targets, parquetout.Numbers(c.metric, values[c.metric]))
	}
	if file.Read(targets...) != nil || len(tenants) < 2 || slices.Contains(tenants, parquetout.NoText) {
		return ""
	}

	order, cores, gpus := make([]int, len(tenants)), *values["core_hours"], *values["gpu_hours"]
	for row := range order {
		order[row] = row
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Or(cmp.Compare(gpus[b], gpus[a]), cmp.Compare(cores[b], cores[a])) })
	columns := slices.DeleteFunc(slices.Clone(tenantColumns), func(c column) bool { return c.optional && slices.Max(*values[c.metric]) == 0 })
	header := []string{"tenant"}
	for _, c := range columns {
		header = append(header, c.heading)
	}
	table := format.Cells{header}
	for _, row := range order[:min(len(order), mostTenants)] {
		line := []string{names.Texts[tenants[row]]}
		for _, c := range columns {
			line = append(line, c.cell((*values[c.metric])[row]))
		}
		table = append(table, line)
	}
	text := table.Align(1)
	if more := len(tenants) - mostTenants; more > 0 {
		text += fmt.Sprintf("  and %s more, in the tenants table\n", format.Commas(more))
	}
	return text + "\n"
}
