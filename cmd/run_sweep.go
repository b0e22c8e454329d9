package cmd

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/simctl/simctl/experiments"
	"github.com/simctl/simctl/internal/format"
	"github.com/simctl/simctl/output"
	"github.com/simctl/simctl/output/compare"
)

// mostCombinations is how many lines of a sweep's table are printed.
const mostCombinations = 40

// sweepColumns show means over a combination's seeds.
var sweepColumns = []column{
	{heading: "mean wait", metric: "wait_mean_s", format: format.Span},
	{heading: "p95 wait", metric: "wait_p95_s", format: format.Span},
	{heading: "makespan", metric: "makespan_s", format: format.Span},
	{heading: "allocated", metric: "cpu_allocation", format: format.Percent},
	{heading: "GPUs allocated", metric: "gpu_allocation", format: format.Percent, optional: true},
	{heading: "energy", metric: "energy_kwh", format: format.Energy},
	{heading: "peak", metric: "peak_power_w", format: format.Power, optional: true},
	{heading: "cost", metric: "cost", format: format.Figure, optional: true},
	{heading: "carbon", metric: "carbon_kg", format: format.In("kg"), optional: true},
	{heading: "total cost", metric: "total_cost", format: format.Figure, optional: true},
	{heading: "total carbon", metric: "total_carbon_kg", format: format.In("kg"), optional: true},
	{heading: "interruptions", metric: "task_failures", format: format.Figure, optional: true},
	{heading: "preemptions", metric: "preemptions", format: format.Figure, optional: true},
}

// fillColumns take their place where tasks fill a cluster.
var fillColumns = []column{
	{heading: "most GPUs allocated", metric: "gpu_allocation_max", format: format.Percent},
	{heading: "most hosts in use", metric: "hosts_active_max", format: format.Figure},
}

// describeSweep gives a line to each combination, and says which runs' tasks did not complete.
func describeSweep(experiment *experiments.Experiment, results []experiments.Result) string {
	groups := combinations(results, func(r experiments.Result) []output.Value { return r.Run.Values })
	columns, filled := sweepColumns, compare.Filled(recordsOf(results))
	if filled {
		columns = fillColumns
	}
	columns = slices.DeleteFunc(slices.Clone(columns), func(c column) bool {
		mean := meanOf(results, c.metric)
		return c.optional && (mean == 0 || math.IsNaN(mean))
	})
	header := append(axisKeys(experiment), "completed")
	for _, c := range columns {
		if c.metric == "cpu_allocation" && meanOf(results, "gpu_allocation") > 0 {
			c.heading = "cores allocated"
		}
		header = append(header, c.heading)
	}
	accuracy := compare.AccuracyOf(recordsOf(results))
	recorded := accuracy != nil && len(groups) > 1
	if recorded {
		header = append(header, "wait vs recorded")
	}
	table := format.Cells{append(header, "")}
	for _, group := range groups[:min(len(groups), mostCombinations)] {
		table = append(table, sweepLine(group, columns, recorded))
	}

	text := experiment.Name + ": " + sweepSize(experiment)
	if len(groups[0]) > 1 {
		text += "; figures are means over the seeds"
	}
	text += "\n\n" + table.Align(len(experiment.Axes))
	if more := len(groups) - mostCombinations; more > 0 {
		text += fmt.Sprintf("  and %s more, in summary.parquet\n", format.Commas(more))
	}
	if text += "\n"; len(groups) == 1 {
		text += describeAccuracy(accuracy)
	} else {
		text += describePartitions(experiment, groups[:min(len(groups), mostCombinations)])
	}
	if filled {
		return text + "Each task started at once or was turned away; those count as expired.\n\n"
	}
	return text + describeShortfall(results) + describeIdleQueue(experiment, results)
}

// describeIdleQueue says why a sweep over queues shows no difference, if that is because none had anything to order.
func describeIdleQueue(experiment *experiments.Experiment, results []experiments.Result) string {
	ofQueue := func(key string) bool {
		return strings.HasPrefix(key, "scheduler.queue") || strings.HasPrefix(key, "scheduler.backfill")
	}
	if !slices.ContainsFunc(axisKeys(experiment), ofQueue) || meanOf(results, "wait_max_s") != 0 {
		return ""
	}
	return "No task waited, so the queue has nothing to decide. Give the cluster fewer hosts, or raise workload.load.\n\n"
}

func sweepLine(group []experiments.Result, columns []column, recorded bool) []string {
	completed := "all"
	if tasks, done := meanOf(group, "tasks"), meanOf(group, "completed"); math.IsNaN(tasks) {
		completed = absent
	} else if done < tasks {
		completed = format.Percent(min(done/tasks, 0.999)) // Never 100.0%.
	}
	line := append(axisLabels(group[0].Run), completed)
	for _, c := range columns {
		line = append(line, c.cell(meanOf(group, c.metric)))
	}
	if recorded {
		line = append(line, againstRecorded(compare.AccuracyOf(recordsOf(group))))
	}
	if failed := slices.DeleteFunc(slices.Clone(group), func(r experiments.Result) bool { return r.Err == nil }); len(failed) > 0 {
		return append(line, format.Count(len(failed), "run")+" FAILED")
	}
	return append(line, "")
}

// meanOf averages a figure over the runs that have it. It is NaN if none does.
func meanOf(results []experiments.Result, metric string) float64 {
	var sum, n float64
	for _, result := range results {
		if result.Record == nil {
			continue
		}
		if value, applies := result.Record.Summary.Get(metric); applies {
			sum, n = sum+value, n+1
		}
	}
	return sum / n
}

func describeShortfall(results []experiments.Result) string {
	runs, tasks := 0, make([]int, len(shortfalls))
	for _, result := range results {
		if result.Record == nil {
			continue
		}
		f := figures{result.Record.Summary}
		if f.whole("completed") < f.whole("tasks") {
			runs++
		}
		for i, state := range shortfalls {
			tasks[i] += f.whole(state.name)
		}
	}
	if runs == 0 {
		return ""
	}
	var states []string
	for i, state := range shortfalls {
		if tasks[i] > 0 {
			states = append(states, format.Commas(tasks[i])+" "+state.name)
		}
	}
	return fmt.Sprintf("In %s of %s, some tasks DID NOT COMPLETE: %s in all (see reason in the tasks table).\n"+
		"Waits cover completed tasks only, so they do not compare between runs that completed different ones.\n\n",
		format.Count(runs, "run"), format.Commas(len(results)), strings.Join(states, ", "))
}
