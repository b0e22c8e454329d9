package experiments_test

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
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
			e, err := runAudited(t, path)
			if err != nil {
				t.Fatal(err)
			}
			for _, table := range []string{"tasks", "hosts"} {
				expectCells(t, rowsOf(t, e, table), filepath.Join(folder, "expected-"+table+".csv"))
			}
		})
	}
}

// runAudited runs an experiment file into a new folder.
func runAudited(t *testing.T, path string) (*experiments.Experiment, error) {
	e, err := experiments.Load(t.Context(), path, experiments.DefaultRegistry())
	if err != nil {
		return nil, err
	}
	e.Out = t.TempDir()
	_, err = e.Execute(t.Context(), experiments.Options{Audit: true})
	return e, err
}

// rowsOf returns a table's rows of every run. Each also has its run's labels, under the swept keys.
func rowsOf(t *testing.T, e *experiments.Experiment, table string) (rows []parquettest.Row) {
	if table == "summary" {
		return parquettest.ReadFile(t, filepath.Join(e.Out, "summary.parquet")).Rows
	}
	for _, run := range e.Runs {
		for _, row := range parquettest.ReadFile(t, filepath.Join(e.Out, table, run.ID+".parquet")).Rows {
			for i, axis := range e.Axes {
				row[axis.Key] = run.Values[i].Label
			}
			rows = append(rows, row)
		}
	}
	return rows
}

// readCSV returns a file's header and its other rows, without the spaces around cells.
func readCSV(t *testing.T, path string) (columns []string, records [][]string) {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	reader := csv.NewReader(bytes.NewReader(text))
	reader.TrimLeadingSpace = true
	if records, err = reader.ReadAll(); err != nil || len(records) == 0 {
		t.Fatalf("%s is not CSV with a header: %v", path, err)
	}
	for _, record := range records {
		for i, cell := range record {
			record[i] = strings.TrimSpace(cell)
		}
	}
	return records[0], records[1:]
}

// expectCells matches rows by the file's first column, and checks each cell that is not empty.
func expectCells(t *testing.T, rows []parquettest.Row, path string) {
	columns, records := readCSV(t, path)
	if len(rows) != len(records) {
		t.Errorf("%d rows were written, and %s has %d", len(rows), path, len(records))
	}
	byKey := map[any]parquettest.Row{}
	for _, row := range rows {
		byKey[row[columns[0]]] = row
	}
	for _, record := range records {
		for i, want := range record {
			if got := byKey[record[0]][columns[i]]; want != "" && !cellMatches(got, want, 0.001, 0) { // The answers have three decimals.
				t.Errorf("%s: %s is %v, want %s", record[0], columns[i], got, want)
			}
		}
	}
}

// cellMatches allows a float an absolute and a relative error.
func cellMatches(got any, want string, absolute, relative float64) bool {
	switch got := got.(type) {
	case nil:
		return want == "null"
	case float64:
		x, err := strconv.ParseFloat(want, 64)
		return err == nil && math.Abs(got-x) <= absolute+relative*math.Abs(x)
	}
	return fmt.Sprint(got) == want
}
