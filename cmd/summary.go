package cmd

import (
	"fmt"
	"strings"
	"time"

	"github.com/simctl/simctl/experiments"
	"github.com/simctl/simctl/output"
)

// describeResults is what a person reads once every run has succeeded.
func describeResults(experiment *experiments.Experiment, results []experiments.Result, audited bool, took time.Duration) string {
	var text strings.Builder
	reused := 0
	for _, result := range results {
		config := result.Run.Config()
		fmt.Fprintf(&text, "%s: %s on %s (run %s)\n\n%s\n", experiment.Name, count(len(config.Trace.Tasks), "task"),
			count(len(config.Topology.Hosts), "host"), result.Run.ID, figures{result.Record.Summary}.rows())
		if result.Reused {
			reused++
		}
	}
	switch {
	case reused == len(results):
		text.WriteString("Done before, and not repeated (--force repeats it).")
	case audited:
		fmt.Fprintf(&text, "Took %s, and the audit passed.", span(took.Seconds()))
	default:
		fmt.Fprintf(&text, "Took %s.", span(took.Seconds()))
	}
	return text.String() + " Results are in " + experiment.Out + "\n"
}

// figures words a run's row of the summary table.
type figures struct{ output.Metrics }

func (f figures) value(name string) float64 {
	value, _ := f.Get(name)
	return value
}

func (f figures) whole(name string) int { return int(f.value(name)) }

func (f figures) has(name string) bool {
	_, applies := f.Get(name)
	return applies
}

func (f figures) rows() rows {
	var lines rows
	f.addTasks(&lines)
	f.addWaits(&lines)
	f.addUsage(&lines)
	lines.add("Energy", "%s, of which %s on idle hosts", energy(f.value("energy_kwh")), energy(f.value("idle_host_energy_kwh")))
	if f.has("carbon_kg") {
		lines.add("Carbon", "%s kg", figure(f.value("carbon_kg")))
	}
	if n := f.whole("host_failures"); n > 0 {
		lines.add("Failures", "%s, %s, %s core-hours lost", count(n, "host outage"),
			count(f.whole("task_failures"), "task interruption"), figure(f.value("lost_core_hours")))
	}
	if f.has("deadlines_missed") {
		lines.add("Deadlines", "%s missed", commas(f.whole("deadlines_missed")))
	}
	return lines
}

// shortfalls explains each state other than completed.
var shortfalls = [][2]string{
	{"rejected", "could never be placed"},
	{"failed", "interrupted max_failures times"},
	{"expired", "waited too long"},
	{"skipped", "a parent did not complete"},
	{"unfinished", "the run ended first"},
}

func (f figures) addTasks(lines *rows) {
	tasks, completed, makespan := f.whole("tasks"), f.whole("completed"), span(f.value("makespan_s"))
	switch {
	case tasks == 0:
		lines.add("Tasks", "none: the workload is empty")
	case completed == tasks:
		lines.add("Tasks", "all %s completed, in %s", commas(tasks), makespan)
	case completed == 0:
		lines.add("Tasks", "NONE COMPLETED (see reason in the tasks table):")
	default:
		lines.add("Tasks", "%s completed, in %s; %s DID NOT COMPLETE (see reason in the tasks table):",
			commas(completed), makespan, commas(tasks-completed))
	}
	for _, state := range shortfalls {
		if n := f.whole(state[0]); n > 0 {
			lines.add("", "  %s %s: %s", commas(n), state[0], state[1])
		}
	}
}

func (f figures) addWaits(lines *rows) {
	if !f.has("wait_mean_s") {
		return
	}
	var caveat string
	if f.whole("completed") < f.whole("tasks") {
		caveat = " (completed tasks only)"
	}
	if f.value("wait_max_s") == 0 {
		lines.add("Wait", "none%s", caveat)
	} else {
		lines.add("Wait", "mean %s, median %s, p95 %s, longest %s%s", span(f.value("wait_mean_s")),
			span(f.value("wait_p50_s")), span(f.value("wait_p95_s")), span(f.value("wait_max_s")), caveat)
	}
	if f.has("recorded_wait_mean_s") {
		lines.add("Recorded wait", "mean %s, p95 %s", span(f.value("recorded_wait_mean_s")), span(f.value("recorded_wait_p95_s")))
	}
}

func (f figures) addUsage(lines *rows) {
	if !f.has("cpu_allocation") {
		return
	}
	shares := fmt.Sprintf("%s of cores (%s in use)", percent(f.value("cpu_allocation")), percent(f.value("cpu_utilization")))
	for _, resource := range [][2]string{{"memory_allocation", "memory"}, {"gpu_allocation", "GPUs"}} {
		if share, applies := f.Get(resource[0]); applies {
			shares += ", " + percent(share) + " of " + resource[1]
		}
	}
	lines.add("Allocated", "%s", shares)
	lines.add("Active hosts", "mean %s, at most %s", figure(f.value("hosts_active_mean")), commas(f.whole("hosts_active_max")))
}

func energy(kWh float64) string {
	if kWh > 0 && kWh < 1 {
		return figure(1000*kWh) + " Wh"
	}
	return figure(kWh) + " kWh"
}
