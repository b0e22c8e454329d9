package report

import (
	"cmp"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/simctl/simctl/output"
	"github.com/simctl/simctl/output/compare"
	"github.com/simctl/simctl/output/report/internal/chart"
)

// quantities has words for each column of the summary.
var quantities = map[string]string{
	"tasks": "Tasks", "completed": "Tasks completed", "rejected": "Tasks rejected", "failed": "Tasks failed", "expired": "Tasks expired",
	"skipped": "Tasks skipped", "unfinished": "Tasks unfinished", "timed_out": "Tasks timed out", "cancelled": "Tasks cancelled",
	"makespan_s": "Makespan", "wait_mean_s": "Mean wait", "wait_p50_s": "Median wait", "wait_p95_s": "95th-percentile wait",
	"wait_p99_s": "99th-percentile wait", "wait_max_s": "Longest wait", "slowdown_mean": "Mean slowdown",
	"recorded_wait_mean_s": "Recorded mean wait", "recorded_wait_p95_s": "Recorded 95th-percentile wait",
	"cpu_allocation": "Cores allocated", "memory_allocation": "Memory allocated", "cpu_utilization": "CPU utilization",
	"gpu_allocation": "GPUs allocated", "gpu_allocation_max": "Most GPUs allocated", "stranded_gpu_hours": "Stranded GPUs",
	"hosts_active_mean": "Mean hosts in use", "hosts_active_max": "Most hosts in use", "blocked_free_core_hours": "Cores free while tasks waited",
	"energy_kwh": "Energy", "idle_host_energy_kwh": "Energy of idle hosts", "wakes": "Hosts woken", "asleep_host_hours": "Time asleep",
	"grid_kwh": "Grid energy", "peak_power_w": "Peak power", "battery_end_kwh": "Charge at the end",
	"cost": "Cost of energy", "purchase_cost": "Share of the purchase", "total_cost": "Total cost",
	"carbon_kg": "Carbon", "embodied_kg": "Embodied carbon", "total_carbon_kg": "Total carbon",
	"host_failures": "Host outages", "task_failures": "Tasks interrupted", "preemptions": "Preemptions",
	"lost_core_hours": "Lost work", "lost_gpu_hours": "Lost GPU work", "deadlines_missed": "Deadlines missed",
}

func quantity(column string) string { return cmp.Or(quantities[column], column) }

var snakeCase = regexp.MustCompile(`\b\w+_\w+\b`)

// inWords replaces the names of columns in a sentence.
func inWords(text string) string {
	return snakeCase.ReplaceAllStringFunc(text, func(name string) string {
		if words, known := quantities[name]; known {
			return "the " + midSentence(words)
		}
		return name
	})
}

func explained(m output.Column) string { return capital(inWords(meaning(m))) }

func capital(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	if size == 0 {
		return ""
	}
	return string(unicode.ToUpper(first)) + text[size:]
}

// midSentence drops the capital of one of quantities, unless it begins an abbreviation.
func midSentence(words string) string {
	if len(words) < 2 || unicode.IsUpper(rune(words[1])) {
		return words
	}
	return strings.ToLower(words[:1]) + words[1:]
}

// keyWords words a setting's dotted key.
func keyWords(key string) string {
	_, rest, ofHosts := strings.Cut(key, ".hosts.")
	switch group, isCount := strings.CutSuffix("."+rest, ".count"); {
	case ofHosts && isCount && group == "":
		return "hosts"
	case ofHosts && isCount:
		return "hosts in the group " + group[1:]
	case ofHosts:
		key = "host " + rest
	}
	for _, prefix := range []string{"topology.clusters.", "workload.generate.", "scheduler."} {
		key = strings.TrimPrefix(key, prefix)
	}
	return strings.NewReplacer(".", " ", "_", " ").Replace(key)
}

// A gauge is a metric in words, with the one unit in which a sweep's plots and tables give it.
type gauge struct {
	name     string
	unit     unit
	negative bool // some mean is
}

// gaugeOf returns the gauge of one of c.Metrics.
func gaugeOf(c *compare.Comparison, metric int) gauge {
	m, least, most := c.Metrics[metric], 0.0, 0.0
	for _, setting := range c.Settings {
		least, most = min(least, setting.Cells[metric].Mean), max(most, setting.Cells[metric].Mean)
	}
	g := gauge{quantity(m.Name), unitOf(m.Unit, most), least < 0}
	if m.Unit == "W" {
		g.unit = unitFor(most, powerUnits)
	}
	return g
}

func (g gauge) label() string { return g.unit.label(g.name) }

func (g gauge) axis() chart.Axis { return chart.Axis{Label: g.label(), Floor: !g.negative} }

// scaled returns an estimate in the gauge's unit.
func (g gauge) scaled(e compare.Estimate) compare.Estimate {
	e.Mean, e.Margin = e.Mean/g.unit.size, e.Margin/g.unit.size
	return e
}

// cell is for a table that has the unit in its heading.
func (g gauge) cell(e compare.Estimate) cell {
	c := cell{Text: compare.Plain.Estimate(g.scaled(e), false)}
	if e.N > 0 {
		c.Value = exact(e.Mean)
	}
	return c
}

// spell gives an estimate with its name and unit.
func (g gauge) spell(e compare.Estimate) string {
	text := g.name + ": " + g.cell(e).Text
	switch {
	case e.N == 0 || g.unit.name == "":
		return text
	case g.unit.name == "%":
		return text + "%"
	}
	return text + " " + g.unit.name
}

// single is the estimate from one run.
func single(x float64) compare.Estimate { return compare.Estimate{N: 1, Mean: x} }
