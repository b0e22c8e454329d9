package compare

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/output"
)

// windowKeys are the settings that a sweep over windows of a trace varies.
var windowKeys = []string{"workload.from", "workload.skip"}

// A draw tells a setting's runs apart, and pairs them with another's.
type draw struct {
	value string // its label on the axis of replicates, if there is one
	seed  int64
}

// takeReplicates takes the axis of a key out of c.Axes, and returns where it was.
func (c *Comparison) takeReplicates(key string) (int, error) {
	if len(c.Axes) == 0 {
		return 0, errors.New("the experiment sweeps nothing; sweep workload.from or workload.skip to have windows of its trace")
	}
	axis, err := c.findAxis(key)
	if err != nil {
		return 0, err
	}
	c.Replicates, c.Axes = c.Axes[axis].Key, slices.Delete(slices.Clone(c.Axes), axis, axis+1)
	return axis, nil
}

// replicate is what the figures are means over, in a word.
func (c *Comparison) replicate() string {
	if c.Replicates == "" {
		return "seed"
	}
	return "replicate"
}

// replicates divides a setting's finished runs into those that count as one observation. Seeds
// that replay the same window say less than other windows would, so together they count once.
func (c *Comparison) replicates(s *Setting) (groups [][]draw) {
	at := map[string]int{}
	for _, d := range s.finished {
		if _, seen := at[d.value]; !seen || c.Replicates == "" {
			at[d.value], groups = len(groups), append(groups, nil)
		}
		groups[at[d.value]] = append(groups[at[d.value]], d)
	}
	return groups
}

// A window is the submissions that a run kept, in ms or else in tasks.
type window struct {
	from, to float64
	scale    string // what those count, and in which trace
}

// addSettings gives rows the settings that tell their windows. A summary that is passed on
// without its runs' records can still be compared.
func addSettings(dir string, rows []output.Row) {
	for _, r := range rows {
		if full, err := output.ReadRecord(dir, r.Run); err == nil && r.Record != nil {
			r.Record.Settings = full.Settings
		}
	}
}

// windowOf reports false if a run replays no file, or its settings are unknown.
func windowOf(r *output.Record) (window, bool) {
	var settings struct {
		Workload struct {
			From, To string
			Path     json.RawMessage
			Skip     json.Number
			Limit    json.Number
		}
	}
	w := &settings.Workload
	if json.Unmarshal(r.Settings, &settings) != nil || w.Path == nil {
		return window{}, false
	}
	if w.Skip != "" || w.Limit != "" {
		skip, _ := w.Skip.Float64() // None is 0.
		limit, err := w.Limit.Float64()
		if err != nil {
			limit = math.Inf(1)
		}
		return window{skip, skip + limit, fmt.Sprintf("tasks of %s from %s to %s", w.Path, w.From, w.To)}, true
	}
	dated := false
	edge := func(text string, absent float64) float64 {
		if date, err := time.Parse(time.RFC3339Nano, text); err == nil {
			dated = true
			return float64(date.UnixMilli())
		} else if offset, err := units.ParseDuration(text); err == nil {
			return float64(offset)
		}
		return absent
	}
	from, to := edge(w.From, 0), edge(w.To, math.Inf(1))
	return window{from, to, fmt.Sprintf("ms of %s, dated: %t", w.Path, dated)}, true
}

// noteOverlap names the first two replicates that are different windows with a part in common.
func (c *Comparison) noteOverlap() {
	for _, s := range c.Settings {
		labels := slices.DeleteFunc(slices.Clone(s.finished), func(d draw) bool { _, known := s.windows[d.value]; return !known })
		slices.SortStableFunc(labels, func(a, b draw) int { return cmp.Compare(s.windows[a.value].from, s.windows[b.value].from) })
		for i := 1; i < len(labels); i++ {
			a, b := s.windows[labels[i-1].value], s.windows[labels[i].value]
			if a != b && a.scale == b.scale && b.from < a.to {
				c.note("overlapping_windows", "The windows %s and %s overlap. Replicates that share tasks are not independent, so the intervals "+
					"are too narrow; set workload.window, or limit, to at most the step between them.", labels[i-1].value, labels[i].value)
				return
			}
		}
	}
}

// name words some of a setting's runs.
func (c *Comparison) name(draws []draw) string {
	words := make([]string, len(draws))
	for i, d := range draws {
		if words[i] = fmt.Sprint(d.seed); c.Replicates != "" {
			words[i] += " at " + d.value
		}
	}
	if len(draws) > 1 {
		return "seeds " + list(words, ", ")
	}
	return "seed " + words[0]
}
