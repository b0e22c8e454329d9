package compare

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/simctl/simctl/internal/input"
	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/output"
)

// The default metrics: the first always, and the others where some run has any.
var (
	usualMetrics      = []string{"completed", "wait_mean_s", "wait_p95_s", "makespan_s", "cpu_utilization", "energy_kwh"}
	occasionalMetrics = []string{
		"gpu_allocation", "peak_power_w", "cost", "purchase_cost", "total_cost", "carbon_kg", "embodied_kg", "total_carbon_kg",
		"lost_core_hours", "lost_gpu_hours", "deadlines_missed",
	}
	fillMetrics = []string{"gpu_allocation_max", "completed", "hosts_active_max"} // in place of both, for runs that are Filled
)

// Filled reports whether these runs ask how full the GPUs can be packed: no task waited, and every task
// either completed or expired at once, as some did. Their waits say nothing.
func Filled(records []*output.Record) bool {
	turnedAway := false
	for _, r := range records {
		expired := valueOf(r.Summary, "expired")
		if valueOf(r.Summary, "wait_max_s") > 0 || valueOf(r.Summary, "gpu_allocation_max") == 0 ||
			valueOf(r.Summary, "completed")+expired < valueOf(r.Summary, "tasks") {
			return false
		}
		turnedAway = turnedAway || expired > 0
	}
	return turnedAway
}

func chooseMetrics(names []string, rows []output.Row) ([]output.Column, error) {
	if len(names) == 0 {
		names = defaultMetrics(recordsOf(rows))
	}
	all := output.MetricColumns()
	known := make([]string, len(all))
	for i, m := range all {
		known[i] = m.Name
	}
	var chosen []output.Column
	for _, name := range names {
		i := slices.IndexFunc(known, func(k string) bool { return input.Fold(k) == input.Fold(name) })
		if i < 0 {
			return nil, input.Place{Field: "--metric"}.Errorf("unknown metric %q; %s", name, suggestMetric(name, known))
		}
		if !slices.Contains(chosen, all[i]) {
			chosen = append(chosen, all[i])
		}
	}
	return chosen, nil
}

// recordsOf leaves out the runs that are missing.
func recordsOf(rows []output.Row) (records []*output.Record) {
	for _, r := range rows {
		if r.Record != nil {
			records = append(records, r.Record)
		}
	}
	return records
}

func defaultMetrics(records []*output.Record) []string {
	if Filled(records) {
		return fillMetrics
	}
	names := slices.Clone(usualMetrics)
	for _, name := range occasionalMetrics {
		if slices.ContainsFunc(records, func(r *output.Record) bool { return valueOf(r.Summary, name) != 0 }) {
			names = append(names, name)
		}
	}
	return names
}

// valueOf returns a metric, or zero if it does not apply.
func valueOf(run output.Metrics, name string) float64 {
	value, _ := run.Get(name)
	return value
}

// suggestMetric also knows a part of a name, such as "energy".
func suggestMetric(name string, known []string) string {
	holding := slices.DeleteFunc(slices.Clone(known), func(k string) bool { return !strings.Contains(input.Fold(k), input.Fold(name)) })
	if len(holding) == 0 {
		return input.Suggest(name, known)
	}
	if len(holding) == 1 {
		return fmt.Sprintf("did you mean %q?", holding[0])
	}
	return "did you mean one of " + strings.Join(holding, ", ") + "?"
}

// A Choice is a value on one axis.
type Choice struct {
	Axis  int // an index into Comparison.Axes
	Value output.Value
}

func (c *Comparison) addBaseline(text string) error {
	key, label, found := strings.Cut(text, "=")
	switch {
	case c.Replicates != "" && (len(c.Axes) == 0 || key == c.Replicates):
		return fmt.Errorf("the values of %s are the replicates, so a baseline needs another swept key", c.Replicates)
	case len(c.Axes) == 0:
		return errors.New("the experiment sweeps nothing, so there is no other setting to compare with")
	case !found:
		return fmt.Errorf("found %q, want KEY=VALUE, such as %s=%s", text, c.Axes[0].Key, c.Settings[0].Values[0].Label)
	}
	axis, err := c.findAxis(strings.TrimSpace(key))
	if err != nil {
		return err
	}
	if slices.ContainsFunc(c.Baseline, func(earlier Choice) bool { return earlier.Axis == axis }) {
		return fmt.Errorf("%s is given twice, want one value for it", c.Axes[axis].Key)
	}
	value, err := c.findValue(axis, label)
	if err != nil {
		return err
	}
	c.Baseline = append(c.Baseline, Choice{axis, value})
	return nil
}

// findAxis takes a key, or an end of it that no other has.
func (c *Comparison) findAxis(key string) (int, error) {
	var keys, ending []string
	for i, axis := range c.Axes {
		if axis.Key == key {
			return i, nil
		}
		keys = append(keys, axis.Key)
		if strings.HasSuffix(axis.Key, "."+key) {
			ending = append(ending, axis.Key)
		}
	}
	switch len(ending) {
	case 0:
		return 0, fmt.Errorf("%q is not swept; %s", key, input.Suggest(key, keys))
	case 1:
		return slices.Index(keys, ending[0]), nil
	}
	return 0, fmt.Errorf("%q is ambiguous; want one of %s", key, strings.Join(ending, ", "))
}

// findValue takes a label, or another spelling that fits one value alone.
func (c *Comparison) findValue(axis int, label string) (output.Value, error) {
	var labels []string
	var alike []output.Value
	for _, s := range c.Settings {
		value := s.Values[axis]
		if value.Label == label {
			return value, nil
		}
		if !slices.Contains(labels, value.Label) {
			labels = append(labels, value.Label)
			if spells(strings.TrimSpace(label), value, c.Axes[axis].Kind) {
				alike = append(alike, value)
			}
		}
	}
	if len(alike) != 1 {
		return output.Value{}, fmt.Errorf("%s has no value %q; %s", c.Axes[axis].Key, label, input.Suggest(label, labels))
	}
	return alike[0], nil
}

func spells(text string, value output.Value, kind output.AxisKind) bool {
	if number, err := units.ParseNumber(text); err == nil {
		return kind != output.AxisText && number == value.Number // Folding would drop a minus sign.
	}
	if duration, err := units.ParseDuration(text); err == nil && kind == output.AxisSeconds {
		return duration.Seconds() == value.Number
	}
	return input.Fold(text) == input.Fold(value.Label)
}
