package experiments_test

import (
	"encoding/csv"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/simctl/simctl/experiments"
	"github.com/simctl/simctl/internal/parquetout/parquettest"
)

// TestKnownAnswers runs each folder of testdata/cases, audited, and holds the Parquet that it
// writes against the answers of a separate, plain implementation of the model.
func TestKnownAnswers(t *testing.T) {
	paths, err := filepath.Glob("../testdata/cases/*/experiment.yaml")
	if err != nil || len(paths) == 0 {
		t.Fatalf("found no cases (%v)", err)
	}
	for _, path := range paths {
		folder := filepath.Dir(path)
		t.Run(filepath.Base(folder), func(t *testing.T) {
			e, err := experiments.Load(t.Context(), path, experiments.DefaultRegistry())
			if err != nil {
				t.Fatal(err)
			}
			e.Out = t.TempDir()
			if _, err := e.Execute(t.Context(), experiments.Options{Audit: true}); err != nil {
				t.Fatal(err)
			}
			for _, table := range []string{"tasks", "hosts"} {
				written := parquettest.ReadFile(t, filepath.Join(e.Out, table, e.Runs[0].ID+".parquet"))
				expectCells(t, written.Rows, filepath.Join(folder, "expected-"+table+".csv"))
			}
		})
	}
}

// expectCells matches rows by the file's first column, and checks each cell that is not empty.
func expectCells(t *testing.T, rows []parquettest.Row, path string) {
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = file.Close() }()
	records, err := csv.NewReader(file).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	columns, records := records[0], records[1:]
	if len(rows) != len(records) {
		t.Errorf("%d rows were written, and %s has %d", len(rows), path, len(records))
	}
	byKey := map[any]parquettest.Row{}
	for _, row := range rows {
		byKey[row[columns[0]]] = row
	}
	for _, record := range records {
		for i, want := range record {
			if got := byKey[record[0]][columns[i]]; want != "" && !cellMatches(got, want) {
				t.Errorf("%s: %s is %v, want %s", record[0], columns[i], got, want)
			}
		}
	}
}

// cellMatches allows a float only the rounding of the answers, which have three decimals.
func cellMatches(got any, want string) bool {
	if x, ok := got.(float64); ok {
		y, err := strconv.ParseFloat(want, 64)
		return err == nil && math.Abs(x-y) <= 0.001
	}
	return fmt.Sprint(got) == want
}
