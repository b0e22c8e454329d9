// Package parquettest reads back, for tests, the files that package parquetout writes.
package parquettest

import (
	"bytes"
	"os"
	"testing"

	"github.com/apache/arrow/go/v17/parquet"
	"github.com/apache/arrow/go/v17/parquet/file"
)

// A Row maps column names to an int64, a float64, a string, or nil for null.
type Row = map[string]any

// A Table is a whole file.
type Table struct {
	Columns   []string
	Rows      []Row
	RowGroups int
	Metadata  map[string]string
}

// ReadFile returns the table in a file.
func ReadFile(t testing.TB, path string) Table {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return Read(t, data)
}

// Read returns the table in a file's bytes.
func Read(t testing.TB, data []byte) Table {
	t.Helper()
	reader, err := file.NewParquetReader(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	meta := reader.MetaData()
	table := Table{RowGroups: reader.NumRowGroups(), Metadata: map[string]string{}}
	for _, pair := range meta.KeyValueMetadata() {
		table.Metadata[pair.Key] = pair.GetValue()
	}
	for range reader.NumRows() {
		table.Rows = append(table.Rows, Row{})
	}
	for c := range meta.Schema.NumColumns() {
		name := meta.Schema.Column(c).Name()
		table.Columns = append(table.Columns, name)
		rows := table.Rows
		for g := range table.RowGroups {
			group := reader.RowGroup(g)
			if err := readChunk(group, c, name, rows[:group.NumRows()]); err != nil {
				t.Fatalf("column %s, row group %d: %v", name, g, err)
			}
			rows = rows[group.NumRows():]
		}
	}
	return table
}

func readChunk(group *file.RowGroupReader, column int, name string, rows []Row) error {
	chunk, err := group.Column(column)
	if err != nil {
		return err
	}
	present := chunk.Descriptor().MaxDefinitionLevel()
	switch chunk := chunk.(type) {
	case *file.Int64ColumnChunkReader:
		return fill(rows, name, present, chunk.ReadBatch, func(v int64) any { return v })
	case *file.Float64ColumnChunkReader:
		return fill(rows, name, present, chunk.ReadBatch, func(v float64) any { return v })
	default:
		read := chunk.(*file.ByteArrayColumnChunkReader).ReadBatch
		return fill(rows, name, present, read, func(v parquet.ByteArray) any { return string(v) })
	}
}

// fill reads one value at a time, since Arrow reuses the memory of text from page to page.
func fill[V any](rows []Row, name string, present int16,
	read func(int64, []V, []int16, []int16) (int64, int, error), cell func(V) any,
) error {
	value, level := make([]V, 1), make([]int16, 1)
	for _, row := range rows {
		if _, _, err := read(1, value, level, nil); err != nil {
			return err
		}
		row[name] = nil
		if level[0] == present {
			row[name] = cell(value[0])
		}
	}
	return nil
}
