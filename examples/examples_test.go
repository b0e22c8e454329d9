package examples_test

import (
	"testing"

	"github.com/simctl/simctl/experiments"
	"github.com/simctl/simctl/internal/parquetout/parquettest"
)

func TestTheFirstExampleCompletesEveryTaskDespiteFailures(t *testing.T) {
	e, err := experiments.Load(t.Context(), "first/experiment.yaml", experiments.DefaultRegistry())
	if err != nil {
		t.Fatal(err)
	}
	e.Out = t.TempDir()
	if _, err := e.Execute(t.Context(), experiments.Options{Audit: true}); err != nil {
		t.Fatal(err)
	}
	summary := parquettest.ReadFile(t, e.Out+"/summary.parquet").Rows[0]
	if summary["completed"] != int64(400) || summary["task_failures"] == int64(0) || len(e.Warnings) > 0 {
		t.Errorf("the summary is %v, and the warnings are %q", summary, e.Warnings)
	}
}
