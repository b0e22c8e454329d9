package cmd

import (
	"encoding/csv"
	"slices"
	"strconv"
	"strings"

	"github.com/simctl/simctl/internal/format"
	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/output"
	"github.com/simctl/simctl/output/compare"
)

// An interval is an estimate for programs to read, with null for what it lacks.
type interval struct {
	N    int      `json:"n"`
	Mean *float64 `json:"mean"`
	Low  *float64 `json:"ci_low"`
	High *float64 `json:"ci_high"`
}

func intervalOf(e compare.Estimate) interval {
	i := interval{N: e.N}
	if e.N > 0 {
		i.Mean = &e.Mean
	}
	if e.HasInterval() {
		i.Low, i.High = new(e.Mean-e.Margin), new(e.Mean+e.Margin)
	}
	return i
}

func (i interval) fields() []string {
	fields := []string{strconv.Itoa(i.N), "", "", ""}
	for at, x := range []*float64{i.Mean, i.Low, i.High} {
		if x != nil {
			fields[at+1] = strconv.FormatFloat(*x, 'f', -1, 64)
		}
	}
	return fields
}

// comparisonCSV has a row for each setting and metric.
func comparisonCSV(c *compare.Comparison) (string, error) {
	header := []string{"metric", "n", "mean", "ci_low", "ci_high"}
	if len(c.Baseline) > 0 {
		header = append(header, "diff_n", "diff_mean", "diff_ci_low", "diff_ci_high", "excludes_zero")
	}
	for i, axis := range c.Axes {
		name := spreadsheetText(axis.Key)
		for slices.Contains(header, name) {
			name = "sweep." + name
		}
		header = slices.Insert(header, i, name)
	}
	records := [][]string{header}
	for _, s := range c.Settings {
		var values []string
		for i, v := range s.Values {
			if c.Axes[i].Kind == output.AxisText {
				values = append(values, spreadsheetText(v.Label))
			} else {
				values = append(values, strconv.FormatFloat(v.Number, 'f', -1, 64))
			}
		}
		for i, cell := range s.Cells {
			record := slices.Concat(values, []string{c.Metrics[i].Name}, intervalOf(cell.Estimate).fields())
			if cell.Difference.N > 0 {
				record = append(record, intervalOf(cell.Difference).fields()...)
			}
			if cell.Difference.HasInterval() {
				record = append(record, strconv.FormatBool(cell.Difference.ExcludesZero()))
			}
			records = append(records, append(record, make([]string, len(header)-len(record))...))
		}
	}
	var text strings.Builder
	err := csv.NewWriter(&text).WriteAll(records)
	return text.String(), err
}

// spreadsheetText puts an apostrophe before what a spreadsheet would take for a formula, and escapes control characters.
func spreadsheetText(text string) string {
	text = strings.NewReplacer("\t", `\u0009`, "\n", `\u000a`).Replace(format.Escaped(text))
	if _, err := units.ParseNumber(text); err != nil && strings.IndexAny(strings.TrimSpace(text), "=+-@") == 0 {
		return "'" + text
	}
	return text
}

// comparedJSON is what compare --format json prints.
type comparedJSON struct {
	Confidence float64           `json:"confidence"`
	Replicates string            `json:"replicates,omitempty"`
	Baseline   map[string]string `json:"baseline"`
	Metrics    []output.Column   `json:"metrics"`
	Settings   []settingJSON     `json:"settings"`
	Notes      []compare.Note    `json:"notes"`
}

type settingJSON struct {
	Values     map[string]any      `json:"values"`
	Labels     map[string]string   `json:"labels"`
	IsBaseline bool                `json:"is_baseline"`
	Metrics    map[string]cellJSON `json:"metrics"`
}

type cellJSON struct {
	interval
	Difference *differenceJSON `json:"difference"`
}

type differenceJSON struct {
	interval
	ExcludesZero *bool `json:"excludes_zero"`
}

func comparisonJSON(c *compare.Comparison) (string, error) {
	all := comparedJSON{
		Confidence: compare.Confidence, Replicates: c.Replicates, Baseline: map[string]string{}, Metrics: c.Metrics,
		Notes: append([]compare.Note{}, c.Notes...), // a list even if there are none
	}
	for _, choice := range c.Baseline {
		all.Baseline[c.Axes[choice.Axis].Key] = choice.Value.Label
	}
	for _, s := range c.Settings {
		one := settingJSON{Values: map[string]any{}, Labels: map[string]string{}, IsBaseline: s.Baseline == s, Metrics: map[string]cellJSON{}}
		for i, axis := range c.Axes {
			one.Values[axis.Key], one.Labels[axis.Key] = sweptValue(axis, s.Values[i]), s.Values[i].Label
		}
		for i, cell := range s.Cells {
			one.Metrics[c.Metrics[i].Name] = cellAsJSON(cell)
		}
		all.Settings = append(all.Settings, one)
	}
	return asJSON(all)
}

func cellAsJSON(cell compare.Cell) cellJSON {
	out := cellJSON{interval: intervalOf(cell.Estimate)}
	if cell.Difference.N > 0 {
		out.Difference = &differenceJSON{interval: intervalOf(cell.Difference)}
	}
	if cell.Difference.HasInterval() {
		out.Difference.ExcludesZero = new(cell.Difference.ExcludesZero())
	}
	return out
}
