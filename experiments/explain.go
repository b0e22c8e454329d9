package experiments

import (
	"context"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/simctl/simctl/internal/input"
	"github.com/simctl/simctl/output"
	"github.com/simctl/simctl/scheduler"
	"github.com/simctl/simctl/sim"
	"github.com/simctl/simctl/trace"
)

// Explain simulates again a run that the results folder out holds, and returns the story of
// one of its tasks. The run's id may be cut short, or be empty if there is one run.
// Explain writes nothing. It refuses if the inputs have changed, or if this program
// does not come to the same results.
func Explain(ctx context.Context, out, runID, taskID string, registry *scheduler.Registry) (_ *sim.Story, err error) {
	defer catch(&err)
	record, err := findRecord(out, runID)
	if err != nil {
		return nil, err
	}
	run, err := recall(ctx, out, record, registry)
	if err != nil {
		return nil, err
	}
	config, err := abandonable(ctx, run.Config)
	if err != nil {
		return nil, err
	}
	index, err := findTask(config.Trace, taskID)
	if err != nil {
		return nil, err
	}
	told, summary, err := sim.Explain(ctx, config, index)
	if err != nil {
		return nil, err
	}
	told.Run = record.Run
	return told, checkReplay(out, record, output.Summarize(&config, summary))
}

func findRecord(out, runID string) (*output.Record, error) {
	if info, err := os.Stat(out); err == nil && !info.IsDir() {
		return nil, input.Place{File: out}.Errorf("this is a file; want the folder that simctl run wrote, such as results/<name>")
	}
	axes, rows, err := output.ReadSummary(out)
	if err != nil {
		return nil, err
	}
	rows = slices.DeleteFunc(rows, func(r output.Row) bool { return r.Record == nil })
	rows = distinct(rows, func(r output.Row) string { return r.Run })
	named := slices.DeleteFunc(slices.Clone(rows), func(r output.Row) bool { return !strings.HasPrefix(r.Run, runID) })
	switch folder := (input.Place{File: out}); {
	case len(named) == 1:
		return output.ReadRecord(out, named[0].Run)
	case len(rows) == 0:
		return nil, folder.Errorf("holds no finished run")
	case len(named) == 0:
		return nil, folder.Errorf("holds no run %q; name one of these with --run:%s", runID, listRuns(axes, rows))
	default:
		return nil, folder.Errorf("holds %d runs; name one of these with --run:%s", len(rows), listRuns(axes, named))
	}
}

func listRuns(axes []output.Axis, rows []output.Row) (text string) {
	const most = 20
	for _, row := range rows[:min(most, len(rows))] {
		text += fmt.Sprintf("\n  %s  seed %d  %s", row.Run, row.Seed, describe(axes, row.Values))
		text = strings.TrimRight(text, " ")
	}
	if len(rows) > most {
		text += fmt.Sprintf("\n  and %d more, which summary.parquet lists", len(rows)-most)
	}
	return text
}

func findTask(tr *trace.Trace, id string) (int, error) {
	if i := slices.IndexFunc(tr.Tasks, func(t trace.Task) bool { return t.ID == id }); i >= 0 {
		return i, nil
	}
	example := ""
	if len(tr.Tasks) > 0 {
		example = fmt.Sprintf(", such as %q", tr.Tasks[0].ID)
	}
	return 0, input.Place{Field: "--task"}.Errorf("the run has no task %q; want a task_id from its tasks table%s", id, example)
}

// checkReplay holds a replay's figures against the run's. They may differ by rounding, since a replay takes no samples.
func checkReplay(out string, record *output.Record, replayed output.Metrics) error {
	for _, stored := range record.Summary {
		if value, _ := replayed.Get(stored.Name); math.Abs(value-stored.Value) > 1e-9*max(1, math.Abs(value)) {
			return input.Place{File: out}.Errorf("run %s has %s %g, and a replay by this program gives %g; "+
				"use the program that made the run, or run the experiment again", record.Run, stored.Name, stored.Value, value)
		}
	}
	return nil
}
