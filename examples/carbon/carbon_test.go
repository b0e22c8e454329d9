package carbon_test

import (
	"testing"

	"github.com/simctl/simctl/experiments"
	"github.com/simctl/simctl/internal/parquetout/parquettest"
)

func TestDeferralTradesWaitingForCarbon(t *testing.T) {
	e, err := experiments.Load(t.Context(), "experiment.yaml", experiments.DefaultRegistry(), "seeds=1")
	if err != nil {
		t.Fatal(err)
	}
	e.Out = t.TempDir()
	if _, err := e.Execute(t.Context(), experiments.Options{Audit: true}); err != nil {
		t.Fatal(err)
	}
	rows := parquettest.ReadFile(t, e.Out+"/summary.parquet").Rows
	if len(rows) != 4 || rows[0]["scheduler"] != "at_once" || len(e.Warnings) > 0 {
		t.Fatalf("the summary is %v, and the warnings are %q", rows, e.Warnings)
	}
	for _, row := range rows[1:] {
		added := func(column string) float64 { return row[column].(float64) - rows[0][column].(float64) }
		if row["completed"] != row["tasks"] || added("carbon_kg") >= 0 || added("wait_mean_s") <= 0 {
			t.Errorf("got %v\nwant all tasks done, with less carbon and longer waits than %v", row, rows[0])
		}
	}
}
