package output_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/simctl/simctl/internal/input"
	"github.com/simctl/simctl/internal/parquetout/parquettest"
	"github.com/simctl/simctl/output"
)

func TestSweptKeysAreTypedColumnsAndComeBack(t *testing.T) {
	dir := t.TempDir()
	folder := open(t, dir)
	axes := []output.Axis{
		{Key: "a.count", Kind: output.AxisNumber}, {Key: "load", Kind: output.AxisNumber}, {Key: "until", Kind: output.AxisSeconds},
		{Key: "tasks", Kind: output.AxisText}, {Key: "Seed", Kind: output.AxisText}, {Key: "sweep.tasks", Kind: output.AxisText},
	}
	rows := []output.Row{
		{Run: "r1", Seed: 42, Values: []output.Value{{Label: "big", Number: 200}, {Label: "1", Number: 1}, {Label: "1h", Number: 3600}, {Label: "=1+1"}, {Label: "b"}, {Label: "c"}}},
		{Run: "r2", Seed: 7, Values: []output.Value{{Label: "none"}, {Label: "1.5", Number: 1.5}, {Label: "1h", Number: 3600}, {Label: "x"}, {Label: "b"}, {Label: "c"}}},
	}
	rows[0].Record = &output.Record{Run: "r1", Seed: 42, Summary: fullRun(t).commit(t, folder, "r1").Summary}
	check(t, folder.WriteSummary(axes, rows))

	table := parquettest.ReadFile(t, filepath.Join(dir, "summary.parquet"))
	names := []string{"run", "seed", "a.count", "load", "until", "sweep.tasks", "sweep.Seed", "sweep.sweep.tasks", "tasks"}
	if diff := cmp.Diff(names, table.Columns[:len(names)]); diff != "" || len(table.Rows) != 1 {
		t.Fatalf("%d rows; columns (-want +got):\n%s", len(table.Rows), diff)
	}
	for i, want := range []any{"r1", int64(42), int64(200), 1.0, 3600.0, "=1+1", "b", "c"} {
		if got := table.Rows[0][names[i]]; got != want {
			t.Errorf("%s is %#v, want %#v", names[i], got, want)
		}
	}
	for _, path := range []string{dir, filepath.Join(dir, "summary.parquet")} {
		gotAxes, gotRows, err := output.ReadSummary(path)
		check(t, err)
		if diff := cmp.Diff(axes, gotAxes) + cmp.Diff(rows, gotRows); diff != "" {
			t.Errorf("(-want +got):\n%s", diff)
		}
	}
}

func TestTheSummaryGoesWhenTheTablesChange(t *testing.T) {
	for name, change := range map[string]func(*output.Folder){
		"a run is set aside": func(f *output.Folder) { check(t, f.Keep([]string{"r1"})) },
		"a run is added":     func(f *output.Folder) { emptyRun().commit(t, f, "r2", "tasks") },
		"a run is repeated":  func(f *output.Folder) { emptyRun().commit(t, f, "r1", "tasks") },
	} {
		dir := study(t)
		change(open(t, dir))
		if _, err := os.Stat(filepath.Join(dir, "summary.parquet")); err == nil {
			t.Errorf("the summary stays when %s", name)
		}
	}
}

func TestTheTablesHoldNoRunThatTheSummaryLacks(t *testing.T) {
	dir := study(t)
	folder := open(t, dir)
	record, _ := folder.Done("r0", executable)
	check(t, folder.WriteSummary(nil, append(rowsOf(record), output.Row{Run: "r1"})))
	wantWhole(t, dir)
	check(t, folder.Keep([]string{"r0", "r1"}))
	if !done(folder, "r1") {
		t.Error("r1 was lost")
	}
}

func TestADamagedSummaryIsBadInput(t *testing.T) {
	dir := study(t)
	files := contents(t, dir)
	whole := files["summary.parquet"]
	for _, text := range []string{"", "run,seed\n", whole[:len(whole)/2], whole[len(whole)/8:], files["tasks/r1.parquet"]} {
		put(t, dir, "summary.parquet", text)
		_, _, err := output.ReadSummary(dir)
		wantError(t, err, "summary.parquet: is not a summary")
		if !input.IsError(err) {
			t.Errorf("got %v, want bad input", err)
		}
	}
}
