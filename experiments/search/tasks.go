package search

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/simctl/simctl/internal/input"
	"github.com/simctl/simctl/internal/label"
	"github.com/simctl/simctl/internal/parquetout"
	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/internal/waits"
	"github.com/simctl/simctl/output"
	"github.com/simctl/simctl/output/readback"
)

// tasks is what a run's tasks table tells beyond its summary. Times are in ms, and NaN is null.
type tasks struct {
	readback.Bounds
	texts                           parquetout.Dictionary
	state, tenant, selector, reason []int32 // codes in texts
	ready, wait, finish, duration   []float64
	slowdown                        []float64
}

func readTasks(out string, r *output.Record, b readback.Bounds) (*tasks, error) {
	table, written := readback.TableOf(out, r, "tasks")
	if !written {
		return nil, input.Place{Field: "output.tables"}.Errorf("size needs the tasks table for a tenant's or a partition's target, " +
			"and when until leaves tasks unfinished; add tasks")
	}
	t := &tasks{Bounds: b}
	err := table.Read(
		t.texts.Codes("state", &t.state), t.texts.Codes("reason", &t.reason),
		t.texts.Codes("tenant", &t.tenant), t.texts.Codes("selector", &t.selector),
		parquetout.Numbers("ready_ms", &t.ready), parquetout.Numbers("wait_ms", &t.wait),
		parquetout.Numbers("finish_ms", &t.finish), parquetout.Numbers("duration_ms", &t.duration), parquetout.Numbers("slowdown", &t.slowdown))
	if errors.Is(err, readback.ErrUnreadable) {
		err = fmt.Errorf("%w; delete this file, and its run is repeated", err)
	}
	return t, err
}

// within returns a test of whether a row is one of a target's tasks.
func (t *tasks) within(target *Target) func(row int) bool {
	if target.by == "" {
		return func(int) bool { return true }
	}
	column, named := t.tenant, make([]bool, len(t.texts.Texts))
	for code, text := range t.texts.Texts {
		if target.by == label.Partition {
			selector, _ := label.ParseSelector(text) // It is nil for the other columns' texts.
			column, text = t.selector, selector.Choice(label.Partition)
		}
		named[code] = text == target.name
	}
	return func(row int) bool { return column[row] != parquetout.NoText && named[column[row]] }
}

func (t *tasks) stateOf(row int) string { return t.texts.Texts[t.state[row]] }

// cutOff reports whether until ended a task, and if so whether that was in the queue then.
func (t *tasks) cutOff(row int) (cut, queued bool) {
	if !t.Until || t.stateOf(row) != "unfinished" {
		return false, false
	}
	return true, !math.IsNaN(t.ready[row]) && !strings.HasSuffix(t.texts.Texts[t.reason[row]], "while it ran")
}

// forever stands in for a wait that had not ended: 146 million years, which
// puts a mean or a percentile that takes any of it in beyond any limit of use.
const forever = units.Time(1 << 62)

// figure returns a target's column of the summary for just its tasks, and their number. If
// withCutOff, a task that was running at until counts as if it ran on to its end, and one
// in the queue as if it waited for ever.
func (t *tasks) figure(target *Target, withCutOff bool) (x float64, count int) {
	var list waits.List
	var slowdown float64
	within, states := t.within(target), map[string]float64{}
	for row := range t.state {
		if !within(row) {
			continue
		}
		count++
		states[t.stateOf(row)]++
		cut, queued := t.cutOff(row)
		counts := t.stateOf(row) == "completed" || cut && withCutOff
		switch wait := t.wait[row]; {
		case !counts || math.IsNaN(t.ready[row]) || t.ready[row] < float64(t.Warmup):
		case queued:
			list.Add(forever)
			slowdown = math.Inf(1)
		default:
			list.Add(units.Time(wait))
			own := t.slowdown[row]
			if cut {
				own = max(1, max(t.finish[row]-t.ready[row], wait+t.duration[row])/max(t.duration[row], float64(10*units.Second)))
			}
			slowdown += own
		}
	}
	states["tasks"] = float64(count)
	if !isWait(target.metric) {
		return states[target.metric], count
	}
	w := list.Describe()
	if w.Count == 0 {
		return math.NaN(), count
	}
	return map[string]float64{
		"wait_mean_s": w.Mean, "wait_p50_s": w.P50, "wait_p95_s": w.P95, "wait_p99_s": w.P99, "wait_max_s": w.Max,
		"slowdown_mean": slowdown / float64(w.Count),
	}[target.metric], count
}

// lost counts by state the tasks that did not complete, and that no target speaks for.
func (t *tasks) lost(targets []*Target) map[string]int {
	within := make([]func(int) bool, len(targets))
	for i, target := range targets {
		within[i] = t.within(target)
	}
	waitsCount := slices.ContainsFunc(targets, (*Target).boundsWaits)
	lost := map[string]int{}
	for row := range t.state {
		state := t.stateOf(row)
		cut, queued := t.cutOff(row)
		excused := state == "completed" || cut && (!queued || waitsCount)
		for i, target := range targets {
			excused = excused || target.boundsState(state) && within[i](row)
		}
		if !excused {
			lost[state]++
		}
	}
	return lost
}
