// Package parquettest reads back, for tests, the files that package parquetout writes.
package parquettest

import (
	"os"
	"testing"

	"github.com/simctl/simctl/internal/parquetout"
)

// A Row is one of a Table.
type Row = parquetout.Row

// A Table is a whole file.
type Table = parquetout.Table

// ReadFile returns the table in a file.
func ReadFile(t testing.TB, path string) Table {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	table, err := parquetout.Read(data)
	if err != nil {
		t.Fatalf("%s: %v", path, err)
	}
	return table
}
