package output_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/simctl/simctl/internal/testenv"
	"github.com/simctl/simctl/output"
	"github.com/simctl/simctl/sim"
)

// The first file of each table has no rows, and libraries take the schema from the first.
func TestDataFrameLibrariesReadEachTableInOneCall(t *testing.T) {
	dir, want := study(t), wantRows()
	summary := contents(t, dir)["summary.parquet"]

	// One more run, with enough tasks to fill more than a page.
	long, folder := fullRun(t), open(t, dir)
	once := long.emit
	const copies = 1100
	long.emit = func(s sim.Sink) error {
		for range copies {
			check(t, once(s))
		}
		return nil
	}
	long.commit(t, folder, "r2", "tasks")
	put(t, dir, "summary.parquet", summary) // The commit has removed it.
	again := wantRows()["tasks"]
	again[0]["run"], again[1]["run"] = "r2", "r2"
	for range copies {
		want["tasks"] = append(want["tasks"], again...)
	}
	text, err := json.Marshal(want)
	check(t, err)

	for _, library := range []string{"pandas", "polars", "duckdb"} {
		t.Run(library, func(t *testing.T) {
			t.Parallel()
			python := testenv.Python(t, library, "pyarrow")
			read := exec.Command(python, append([]string{"testdata/read.py", library, dir, "summary"}, output.Tables()...)...)
			read.Stderr = os.Stderr
			got, err := read.Output()
			check(t, err)
			if diff := cmp.Diff(parse(t, text), parse(t, got)); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

func parse(t *testing.T, text []byte) (tables map[string][]row) {
	t.Helper()
	check(t, json.Unmarshal(text, &tables))
	return tables
}
