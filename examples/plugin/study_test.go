package main

import (
	"path/filepath"
	"testing"

	"github.com/simctl/simctl/internal/parquetout/parquettest"
)

func TestTheStudysPoliciesDiffer(t *testing.T) {
	out := t.TempDir()
	run(t, "run", "../study/experiment.yaml", "--out", out, "--set",
		"sweep.scheduler.placement={Mem: Mem, BestFit: BestFit, AvoidFailed: {weighers: [{name: AvoidFailed, window: 4h, multiplier: 2}, Ram]}}")
	rows := parquettest.ReadFile(t, filepath.Join(out, "summary.parquet")).Rows
	waits, interrupted := map[any]bool{}, map[any]int64{}
	for _, row := range rows {
		waits[row["wait_mean_s"]] = true
		interrupted[row["scheduler.placement"]] += row["task_failures"].(int64)
		if row["completed"] != row["tasks"] {
			t.Errorf("waits are not comparable, since a run left tasks undone: %v", row)
		}
	}
	if len(rows) != 30 || len(waits) != 30 {
		t.Errorf("%d runs gave %d different mean waits, want 30 of each", len(rows), len(waits))
	}
	if len(interrupted) != 3 || interrupted["AvoidFailed"] >= interrupted["Mem"] {
		t.Errorf("avoiding failed hosts should spare tasks, but the interruptions are %v", interrupted)
	}
}
