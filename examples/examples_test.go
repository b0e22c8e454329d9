package examples_test

import (
	"math"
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

// rowsOf runs an example under one seed, in which all tasks must complete.
func rowsOf(t *testing.T, example string) (column func(row int, name string) float64) {
	t.Helper()
	e, err := experiments.Load(t.Context(), example+"/experiment.yaml", experiments.DefaultRegistry(), "seeds=1", "output.tables=[]")
	if err != nil {
		t.Fatal(err)
	}
	e.Out = t.TempDir()
	if _, err := e.Execute(t.Context(), experiments.Options{Audit: true}); err != nil {
		t.Fatal(err)
	}
	rows := parquettest.ReadFile(t, e.Out+"/summary.parquet").Rows
	for _, row := range rows {
		if row["completed"] != row["tasks"] || len(e.Warnings) > 0 {
			t.Fatalf("the summary has %v, and the warnings are %q", row, e.Warnings)
		}
	}
	return func(row int, name string) float64 { return rows[row][name].(float64) }
}

func TestPackingSavesMoneyOnlyOnceHostsSleep(t *testing.T) {
	const mem, memAsleep, bestFit, bestFitAsleep = 0, 1, 3, 4
	of := rowsOf(t, "sleep")
	if math.Abs(of(bestFit, "cost")/of(mem, "cost")-1) > 1e-9 {
		t.Errorf("awake and with linear power, BestFit costs %v and Mem %v", of(bestFit, "cost"), of(mem, "cost"))
	}
	if of(bestFitAsleep, "cost") >= of(memAsleep, "cost") || of(bestFitAsleep, "wait_mean_s") <= of(bestFit, "wait_mean_s") {
		t.Error("with sleep, BestFit should cost less than Mem, and make tasks wait")
	}
}

func TestABatteryCostsMoneyAndDeferringCostsWaits(t *testing.T) {
	const neither, battery, deferring = 0, 1, 2
	of := rowsOf(t, "battery")
	for row, price := range map[int]string{battery: "total_cost", deferring: "wait_mean_s"} {
		if of(row, "total_carbon_kg") >= of(neither, "total_carbon_kg") || of(row, price) <= of(neither, price) {
			t.Errorf("row %d should have less carbon than the first, and more %s", row, price)
		}
	}
}
