package report

import (
	"cmp"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/simctl/simctl/output"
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
	"grid_kwh": "Grid energy", "peak_power_w": "Peak grid power", "battery_end_kwh": "Charge at the end",
	"cost": "Cost of energy", "purchase_cost": "Share of the purchase", "total_cost": "Total cost",
	"carbon_kg": "Carbon", "embodied_kg": "Embodied carbon", "total_carbon_kg": "Total carbon",
	"host_failures": "Host failures", "task_failures": "Tasks interrupted", "preemptions": "Preemptions",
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

// explained is a metric's description, without what it says of nulls.
func explained(m output.Column) string {
	text, _, _ := strings.Cut(m.Description, "; null")
	return capital(inWords(strings.TrimSuffix(text, "."))) + "."
}

// listed joins one or more words as "a, b and c".
func listed(words []string) string {
	last := len(words) - 1
	if last == 0 {
		return words[0]
	}
	return strings.Join(words[:last], ", ") + " and " + words[last]
}

func capital(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	if size == 0 {
		return ""
	}
	return string(unicode.ToUpper(first)) + text[size:]
}

// midSentence drops the capital of the report's own words, unless it begins an abbreviation.
func midSentence(words string) string {
	if len(words) < 2 || unicode.IsUpper(rune(words[1])) {
		return words
	}
	return strings.ToLower(words[:1]) + words[1:]
}

// keyWords words a setting's dotted key.
func keyWords(key string) string {
	if rest, ofTenant := strings.CutPrefix(key, "tenants."); ofTenant {
		if tenant, setting, found := strings.Cut(rest, "."); found {
			return keyWords(setting) + " of " + tenant
		}
	}
	_, rest, ofHosts := strings.Cut(key, ".hosts.")
	switch group, isCount := strings.CutSuffix("."+rest, ".count"); {
	case ofHosts && isCount && group == "":
		return "hosts"
	case ofHosts && isCount && strings.Trim(group, ".0123456789") != "":
		return group[1:] + " hosts"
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
