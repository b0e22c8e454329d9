package parquetout

import (
	"unsafe"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/apache/arrow/go/v17/arrow/memory"
	"github.com/apache/arrow/go/v17/parquet"
	"github.com/apache/arrow/go/v17/parquet/file"
	"github.com/apache/arrow/go/v17/parquet/schema"
)

// A Column takes one value from each record of type R. Its functions are called on
// another goroutine with a copy of the record, so what they reach through it, or
// capture, must not change before the Writer is closed.
type Column[R any] struct {
	Name, Unit, Description string

	physical   parquet.Type
	logical    schema.LogicalType
	dictionary bool
	applies    func(*R) bool // nil: never null
	// write appends rows to a chunk. Levels are nil unless the column is nullable,
	// and then zero for each row that is null.
	write func(chunk file.ColumnChunkWriter, rows []R, levels []int16, s *scratch) error
}

// scratch holds one column of one batch.
type scratch struct {
	levels  []int16
	ints    []int64
	floats  []float64
	texts   []parquet.ByteArray
	indices []int32
}

// When makes c nullable: it is null, and its getter is not called, unless applies.
func (c Column[R]) When(applies func(*R) bool) Column[R] {
	c.applies = applies
	return c
}

// Int declares a column of 64-bit integers.
func Int[R any, V ~int | ~int32 | ~int64](name, unit, description string, get func(*R) V) Column[R] {
	return Column[R]{
		Name: name, Unit: unit, Description: description,
		physical: parquet.Types.Int64, logical: schema.NoLogicalType{},
		write: func(chunk file.ColumnChunkWriter, rows []R, levels []int16, s *scratch) error {
			values := gather(&s.ints, rows, levels, func(r *R) int64 { return int64(get(r)) })
			_, err := chunk.(*file.Int64ColumnChunkWriter).WriteBatch(values, levels, nil)
			return err
		},
	}
}

// Timestamp declares a column of instants in UTC, given in milliseconds since 1970.
func Timestamp[R any](name, description string, get func(*R) int64) Column[R] {
	c := Int(name, "", description, get)
	c.logical = schema.NewTimestampLogicalType(true, schema.TimeUnitMillis)
	return c
}

// Float declares a column of 64-bit floating-point numbers.
func Float[R any](name, unit, description string, get func(*R) float64) Column[R] {
	return Column[R]{
		Name: name, Unit: unit, Description: description,
		physical: parquet.Types.Double, logical: schema.NoLogicalType{},
		write: func(chunk file.ColumnChunkWriter, rows []R, levels []int16, s *scratch) error {
			_, err := chunk.(*file.Float64ColumnChunkWriter).WriteBatch(gather(&s.floats, rows, levels, get), levels, nil)
			return err
		},
	}
}

// Text declares a column of UTF-8 text.
func Text[R any](name, description string, get func(*R) string) Column[R] {
	return Column[R]{
		Name: name, Description: description,
		physical: parquet.Types.ByteArray, logical: schema.StringLogicalType{},
		write: func(chunk file.ColumnChunkWriter, rows []R, levels []int16, s *scratch) error {
			values := gather(&s.texts, rows, levels, func(r *R) parquet.ByteArray {
				text := get(r)
				return unsafe.Slice(unsafe.StringData(text), len(text)) // Arrow only reads it.
			})
			_, err := chunk.(*file.ByteArrayColumnChunkWriter).WriteBatch(values, levels, nil)
			return err
		},
	}
}

// maxDictionary is the number of names beyond which repeating them all in each row
// group costs more than spelling out each row.
const maxDictionary = groupRows / 8

// Enum declares a column of text whose getter gives an index into names, which must
// be distinct. Readers cannot tell it from Text, but it is smaller and faster to write.
func Enum[R any](name, description string, names []string, get func(*R) int32) Column[R] {
	c := Text(name, description, func(r *R) string { return names[get(r)] })
	if len(names) == 0 || len(names) > maxDictionary {
		return c
	}
	c.dictionary = true
	c.write = func(chunk file.ColumnChunkWriter, rows []R, levels []int16, s *scratch) error {
		if chunk.RowsWritten() == 0 {
			if err := putDictionary(chunk, names); err != nil {
				return err
			}
			if levels != nil {
				chunk.SetBitsBuffer(memory.NewResizableBuffer(memory.DefaultAllocator))
			}
		}
		// Unlike values, indices keep a place for each null. Arrow skips those places
		// only if it has a bits buffer to mark them in.
		indices := sized(&s.indices, len(rows))
		for i := range rows {
			if levels == nil || levels[i] != 0 {
				indices[i] = get(&rows[i])
			}
		}
		buffers := []*memory.Buffer{nil, memory.NewBufferBytes(arrow.Int32Traits.CastToBytes(indices))}
		data := array.NewData(arrow.PrimitiveTypes.Int32, len(indices), buffers, nil, 0, 0)
		return chunk.WriteDictIndices(array.NewInt32Data(data), levels, nil)
	}
	return c
}

func putDictionary(chunk file.ColumnChunkWriter, names []string) error {
	list := array.NewStringBuilder(memory.DefaultAllocator)
	list.AppendValues(names, nil)
	return chunk.CurrentEncoder().(interface{ PutDictionary(arrow.Array) error }).PutDictionary(list.NewArray())
}

// gather returns the values of the rows that are not null, in buffer.
func gather[R, V any](buffer *[]V, rows []R, levels []int16, get func(*R) V) []V {
	values, n := sized(buffer, len(rows)), 0
	for i := range rows {
		if levels == nil || levels[i] != 0 {
			values[n] = get(&rows[i])
			n++
		}
	}
	return values[:n]
}

// levels returns Parquet's definition levels for rows, or nil if c is never null.
func (c *Column[R]) levels(rows []R, s *scratch) []int16 {
	if c.applies == nil {
		return nil
	}
	levels := sized(&s.levels, len(rows))
	for i := range rows {
		levels[i] = 0
		if c.applies(&rows[i]) {
			levels[i] = 1
		}
	}
	return levels
}

func sized[V any](buffer *[]V, n int) []V {
	if len(*buffer) < n {
		*buffer = make([]V, n)
	}
	return (*buffer)[:n]
}
