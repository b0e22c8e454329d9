package cmd

import (
	"fmt"
	"time"

	"github.com/simctl/simctl/experiments"
	"github.com/simctl/simctl/internal/format"
	"github.com/simctl/simctl/output/compare"
)

// describeResults is what a person reads once the runs are over. If there is just one, it succeeded.
func describeResults(experiment *experiments.Experiment, results []experiments.Result, options experiments.Options, took time.Duration) string {
	closing := describeWork(results, options.Audit, took) + linef(" Results are in %s", experiment.Out)
	plots := "For plots:\n  simctl report " + format.ShellWord(experiment.Out) + "\n"
	switch shard := options.Shard; {
	case shard.Count > 0:
		return fmt.Sprintf("%s: shard %d/%d has %s of the %s.\n%sOnce every shard is done, the same command without --shard writes the summary.\n",
			experiment.Name, shard.Index, shard.Count, format.Commas(len(results)), format.Count(len(experiment.Runs), "run"), closing)
	case len(results) > 1:
		intervals := "For confidence intervals and differences:\n  simctl compare " + format.ShellWord(experiment.Out) + "\n"
		return describeSweep(experiment, results) + closing + intervals + plots
	}
	run, summary, accuracy := results[0].Run, figures{results[0].Record.Summary}, compare.AccuracyOf(recordsOf(results))
	return fmt.Sprintf("%s: %s on %s (run %s)\n\n%s\n%s%s", experiment.Name, format.Count(summary.whole("tasks"), "task"),
		format.Count(run.Hosts, "host"), run.ID, summary.rows(accuracy),
		describeAccuracy(accuracy)+describeTenants(experiment.Out, results[0].Record), closing+plots)
}

func describeWork(results []experiments.Result, audited bool, took time.Duration) string {
	reused, failed := 0, 0
	for _, result := range results {
		if result.Reused {
			reused++
		} else if result.Err != nil {
			failed++
		}
	}
	text := "Took " + format.Span(took.Seconds())
	switch {
	case len(results) == 0:
		return "There was nothing to do."
	case reused == len(results):
		return "Done before, and not repeated (--force repeats it)."
	case failed > 0:
		return fmt.Sprintf("%s, and %s FAILED; the same command tries again.", text, format.Count(failed, "run"))
	case audited:
		return text + ", and the audit passed."
	case reused > 0:
		return fmt.Sprintf("%s for %s; %s done before.", text, format.Count(len(results)-reused, "new run"), format.Commas(reused))
	}
	return text + "."
}

func (f figures) rows(accuracy *compare.Accuracy) format.Rows {
	var lines format.Rows
	f.addTasks(&lines)
	f.addWaits(&lines, accuracy)
	f.addUsage(&lines)
	lines.Add("Energy", "%s, of which %s on idle hosts", format.Energy(f.value("energy_kwh")), format.Energy(f.value("idle_host_energy_kwh")))
	if f.has("wakes") {
		lines.Add("Sleep", "%s host-hours; %s", format.Figure(f.value("asleep_host_hours")), format.Count(f.whole("wakes"), "wake"))
	}
	f.addGrid(&lines)
	f.addBills(&lines)
	f.addInterruptions(&lines)
	if f.has("deadlines_missed") {
		lines.Add("Deadlines", "%s missed", format.Commas(f.whole("deadlines_missed")))
	}
	return lines
}

func (f figures) addTasks(lines *format.Rows) {
	tasks, completed, makespan := f.whole("tasks"), f.whole("completed"), format.Span(f.value("makespan_s"))
	switch {
	case tasks == 0:
		lines.Add("Tasks", "none: the workload is empty")
	case completed == tasks:
		lines.Add("Tasks", "all %s completed, in %s", format.Commas(tasks), makespan)
	case completed == 0:
		lines.Add("Tasks", "NONE COMPLETED (see reason in the tasks table):")
	default:
		lines.Add("Tasks", "%s completed, in %s; %s DID NOT COMPLETE (see reason in the tasks table):",
			format.Commas(completed), makespan, format.Commas(tasks-completed))
	}
	for _, state := range shortfalls {
		if n := f.whole(state.name); n > 0 {
			lines.Add("", "  %s %s: %s", format.Commas(n), state.name, state.why)
		}
	}
}

func (f figures) addWaits(lines *format.Rows, accuracy *compare.Accuracy) {
	if !f.has("wait_mean_s") {
		return
	}
	var caveat string
	if f.whole("completed") < f.whole("tasks") {
		caveat = " (completed tasks only)"
	}
	if f.value("wait_max_s") == 0 {
		lines.Add("Wait", "none%s", caveat)
	} else {
		lines.Add("Wait", "mean %s, median %s, p95 %s, longest %s%s", format.Span(f.value("wait_mean_s")),
			format.Span(f.value("wait_p50_s")), format.Span(f.value("wait_p95_s")), format.Span(f.value("wait_max_s")), caveat)
	}
	if f.has("recorded_wait_mean_s") {
		var unlike string // Some tasks have none, or it ends at a job's first start.
		if accuracy != nil && format.Span(accuracy.All.Mean) != format.Span(f.value("wait_mean_s")) {
			unlike = " (not of the same waits as above; the table compares like with like)"
		}
		lines.Add("Recorded wait", "mean %s, p95 %s%s", format.Span(f.value("recorded_wait_mean_s")), format.Span(f.value("recorded_wait_p95_s")), unlike)
	}
}

func (f figures) addUsage(lines *format.Rows) {
	if !f.has("cpu_allocation") {
		return
	}
	shares := fmt.Sprintf("%s of cores (%s in use)", format.Percent(f.value("cpu_allocation")), format.Percent(f.value("cpu_utilization")))
	for _, resource := range [][2]string{{"memory_allocation", "memory"}, {"gpu_allocation", "GPUs"}} {
		if share, applies := f.Get(resource[0]); applies {
			shares += ", " + format.Percent(share) + " of " + resource[1]
		}
	}
	lines.Add("Allocated", "%s", shares)
	if f.has("gpu_allocation_max") {
		lines.Add("GPUs", "at most %s allocated; %s GPU-hours stranded while tasks waited",
			format.Percent(f.value("gpu_allocation_max")), format.Figure(f.value("stranded_gpu_hours")))
	}
	lines.Add("Active hosts", "mean %s, at most %s", format.Figure(f.value("hosts_active_mean")), format.Commas(f.whole("hosts_active_max")))
}

func (f figures) addGrid(lines *format.Rows) {
	if f.has("peak_power_w") {
		lines.Add("Grid", "%s, at a peak of %s", format.Energy(f.value("grid_kwh")), format.Power(f.value("peak_power_w")))
	}
	if f.has("battery_end_kwh") {
		lines.Add("Battery", "%s left at the end", format.Energy(f.value("battery_end_kwh")))
	}
}

func (f figures) addBills(lines *format.Rows) {
	figure := func(name string) string { return format.Figure(f.value(name)) }
	switch {
	case f.has("total_cost"):
		lines.Add("Cost", "%s: %s for energy, and %s of the purchase", figure("total_cost"), figure("cost"), figure("purchase_cost"))
	case f.has("cost"):
		lines.Add("Cost", "%s for energy", figure("cost"))
	case f.has("purchase_cost"):
		lines.Add("Cost", "%s of the purchase", figure("purchase_cost"))
	}
	switch {
	case f.has("total_carbon_kg"):
		lines.Add("Carbon", "%s kg: %s kg for energy, and %s kg embodied", figure("total_carbon_kg"), figure("carbon_kg"), figure("embodied_kg"))
	case f.has("carbon_kg"):
		lines.Add("Carbon", "%s kg", figure("carbon_kg"))
	case f.has("embodied_kg"):
		lines.Add("Carbon", "%s kg embodied", figure("embodied_kg"))
	}
}

// addInterruptions gives the lost work on the last of its lines.
func (f figures) addInterruptions(lines *format.Rows) {
	outages, preemptions := f.whole("host_failures"), f.whole("preemptions")
	failures := format.Count(outages, "host outage") + ", " + format.Count(f.whole("task_failures"), "task interruption")
	lost := format.Figure(f.value("lost_core_hours")) + " core-hours"
	if gpus := f.value("lost_gpu_hours"); gpus > 0 {
		lost += " and " + format.Figure(gpus) + " GPU-hours"
	}
	lost += " lost"
	switch {
	case outages > 0 && preemptions > 0:
		lines.Add("Failures", "%s", failures)
		lines.Add("Preemptions", "%s; %s to these and to failures", format.Commas(preemptions), lost)
	case outages > 0:
		lines.Add("Failures", "%s, %s", failures, lost)
	case preemptions > 0:
		lines.Add("Preemptions", "%s, with %s", format.Commas(preemptions), lost)
	}
}
