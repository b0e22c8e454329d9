package parquetout

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/apache/arrow/go/v17/arrow/memory"
	"github.com/apache/arrow/go/v17/parquet"
	"github.com/apache/arrow/go/v17/parquet/file"

	"github.com/simctl/simctl/internal/parquetpage"
)

// A Target names a column, and says where ReadColumns is to put it.
type Target struct {
	column   string
	read     func(chunk file.ColumnChunkReader, rows int) error
	optional bool
}

// Optional returns t for a column that older files lack. Nothing is read from those.
func (t Target) Optional() Target {
	t.optional = true
	return t
}

// Numbers appends a column of integers or floats to a slice, with NaN for null.
func Numbers(column string, to *[]float64) Target {
	return Target{column: column, read: func(chunk file.ColumnChunkReader, rows int) error {
		switch chunk := chunk.(type) {
		case *file.Int64ColumnChunkReader:
			return appendChunk(to, chunk, rows, math.NaN(), func(v int64) float64 { return float64(v) })
		case *file.Float64ColumnChunkReader:
			return appendChunk(to, chunk, rows, math.NaN(), func(v float64) float64 { return v })
		}
		return fmt.Errorf("holds values of type %s, not numbers", chunk.Type())
	}}
}

// NoText is the code of a null.
const NoText = -1

// A Dictionary gives texts codes from 0, in the order of their first reading. Columns that
// share one can be joined by their codes.
type Dictionary struct {
	Texts []string // by code
	codes map[string]int32
}

func (d *Dictionary) code(text parquet.ByteArray) int32 {
	code, known := d.codes[string(text)]
	if !known {
		if d.codes == nil {
			d.codes = map[string]int32{}
		}
		code, d.Texts = int32(len(d.Texts)), append(d.Texts, string(text))
		d.codes[d.Texts[code]] = code
	}
	return code
}

// Codes appends a column of text to a slice, as its codes in d.
func (d *Dictionary) Codes(column string, to *[]int32) Target {
	return Target{column: column, read: func(chunk file.ColumnChunkReader, rows int) error {
		if chunk, text := chunk.(*file.ByteArrayColumnChunkReader); text {
			return appendChunk(to, chunk, rows, NoText, d.code)
		}
		return fmt.Errorf("holds values of type %s, not text", chunk.Type())
	}}
}

// ReadColumns reads some columns of a file that a Writer wrote. It suits tables of any size.
func ReadColumns(source parquet.ReaderAtSeeker, targets ...Target) (err error) {
	defer func() {
		if cause := recover(); cause != nil { // That is how Arrow meets some damage.
			err = fmt.Errorf("%v", cause)
		}
	}()
	reader, err := file.NewParquetReader(source)
	if err != nil {
		return err
	}
	for _, target := range targets {
		if err := target.readFrom(reader); err != nil {
			return fmt.Errorf("column %s: %w", target.column, err)
		}
	}
	return nil
}

func (t Target) readFrom(reader *file.Reader) error {
	column := reader.MetaData().Schema.ColumnIndexByName(t.column)
	if column < 0 && t.optional {
		return nil
	} else if column < 0 {
		return errors.New("is missing")
	}
	for g := range reader.NumRowGroups() {
		group := reader.RowGroup(g)
		if group.NumRows() > groupRows {
			return fmt.Errorf("a row group claims %d rows", group.NumRows())
		}
		chunk, err := parquetpage.OpenChunk(reader, g, column, memory.DefaultAllocator)
		if err != nil {
			return err
		}
		if err := t.read(chunk, int(group.NumRows())); err != nil {
			return err
		}
	}
	return nil
}

type batchReader[V any] interface {
	file.ColumnChunkReader
	ReadBatch(int64, []V, []int16, []int16) (int64, int, error)
}

// appendChunk reads in the Writer's batches. None of those spans two pages, which matters
// since Arrow reuses the memory of text from page to page.
func appendChunk[V, C any](to *[]C, chunk batchReader[V], rows int, null C, cell func(V) C) error {
	present := chunk.Descriptor().MaxDefinitionLevel()
	values, levels := make([]V, min(rows, batchRows)), make([]int16, min(rows, batchRows))
	*to = slices.Grow(*to, rows)
	for rows > 0 {
		n, _, err := chunk.ReadBatch(int64(min(rows, batchRows)), values, levels, nil)
		if err != nil {
			return err
		} else if n == 0 {
			return io.ErrUnexpectedEOF
		}
		next := 0
		for _, level := range levels[:n] {
			if level == present {
				*to = append(*to, cell(values[next]))
				next++
			} else {
				*to = append(*to, null)
			}
		}
		rows -= int(n)
	}
	return nil
}
