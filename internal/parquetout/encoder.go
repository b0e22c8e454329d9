package parquetout

import (
	"bufio"
	"cmp"
	"encoding/json"
	"io"
	"maps"
	"math"
	"slices"

	"github.com/apache/arrow/go/v17/parquet"
	"github.com/apache/arrow/go/v17/parquet/compress"
	"github.com/apache/arrow/go/v17/parquet/file"
	"github.com/apache/arrow/go/v17/parquet/metadata"
	"github.com/apache/arrow/go/v17/parquet/schema"
)

const (
	groupRows = 64 * batchRows // a row group is held in memory, compressed, until it is full
	pageBytes = 8 * batchRows  // a batch of numbers; each column holds three buffers of this size
)

// ColumnsKey is the key in a file's metadata under which a JSON object gives each
// column's "description", and its "unit" if it has one.
const ColumnsKey = "simctl.columns"

// An encoder turns batches of records into the bytes of one file.
type encoder[R any] struct {
	columns []Column[R]
	out     *sink
	file    *file.Writer
	group   file.BufferedRowGroupWriter // nil between row groups
	rows    int                         // in group
	scratch scratch
}

func newEncoder[R any](out io.Writer, columns []Column[R], about map[string]string) (*encoder[R], error) {
	root, err := schemaOf(columns)
	if err != nil {
		return nil, err
	}
	meta, err := metadataOf(columns, about)
	if err != nil {
		return nil, err
	}
	e := &encoder[R]{columns: columns, out: &sink{buffer: bufio.NewWriterSize(out, 16<<10)}}
	e.file = file.NewParquetWriter(e.out, root, file.WithWriterProps(propertiesOf(columns)), file.WithWriteMetadata(meta))
	return e, nil
}

func (e *encoder[R]) encode(rows []R) error {
	if len(rows) == 0 {
		return nil
	}
	if e.group == nil {
		e.group = e.file.AppendBufferedRowGroup()
	}
	for i := range e.columns {
		chunk, err := e.group.Column(i)
		if err != nil {
			return err
		}
		c := &e.columns[i]
		if err := c.write(chunk, rows, c.levels(rows, &e.scratch), &e.scratch); err != nil {
			return err
		}
	}
	if e.rows += len(rows); e.rows >= groupRows {
		return e.closeGroup()
	}
	return nil
}

func (e *encoder[R]) closeGroup() error {
	if e.group == nil {
		return nil
	}
	err := e.group.Close()
	e.group, e.rows = nil, 0
	return cmp.Or(err, e.out.err)
}

func (e *encoder[R]) finish() error {
	if err := e.closeGroup(); err != nil {
		return err
	}
	if err := e.file.FlushWithFooter(); err != nil {
		return err
	}
	return e.out.buffer.Flush()
}

// A sink keeps a write error from Arrow, which drops some and panics on others.
type sink struct {
	buffer *bufio.Writer // repeats its first error for ever
	err    error
}

func (s *sink) Write(p []byte) (int, error) {
	_, s.err = s.buffer.Write(p)
	return len(p), nil
}

func schemaOf[R any](columns []Column[R]) (*schema.GroupNode, error) {
	fields := make(schema.FieldList, len(columns))
	for i, c := range columns {
		repetition := parquet.Repetitions.Required
		if c.applies != nil {
			repetition = parquet.Repetitions.Optional
		}
		field, err := schema.NewPrimitiveNodeLogical(c.Name, repetition, c.logical, c.physical, -1, -1)
		if err != nil {
			return nil, err
		}
		fields[i] = field
	}
	return schema.NewGroupNode("schema", parquet.Repetitions.Required, fields, -1)
}

func propertiesOf[R any](columns []Column[R]) *parquet.WriterProperties {
	options := []parquet.WriterProperty{
		parquet.WithRootRepetition(parquet.Repetitions.Required),
		parquet.WithCompression(compress.Codecs.Snappy),
		parquet.WithAllocator(&recycled),
		parquet.WithStats(false),
		parquet.WithBatchSize(batchRows),
		parquet.WithDataPageSize(pageBytes),
		parquet.WithDictionaryDefault(false),
		// A chunk that outgrew its dictionary would have two encodings, and Arrow
		// lists those in the order of a map.
		parquet.WithDictionaryPageSizeLimit(math.MaxInt32),
	}
	for _, c := range columns {
		if c.dictionary {
			options = append(options, parquet.WithDictionaryFor(c.Name, true))
		}
	}
	return parquet.NewWriterProperties(options...)
}

func metadataOf[R any](columns []Column[R], about map[string]string) (metadata.KeyValueMetadata, error) {
	type note struct {
		Description string `json:"description"`
		Unit        string `json:"unit,omitempty"`
	}
	notes := make(map[string]note, len(columns))
	for _, c := range columns {
		notes[c.Name] = note{c.Description, c.Unit}
	}
	text, err := json.Marshal(notes)
	if err != nil {
		return nil, err
	}
	meta := metadata.NewKeyValueMetadata()
	for _, key := range slices.Sorted(maps.Keys(about)) {
		if err := meta.Append(key, about[key]); err != nil {
			return nil, err
		}
	}
	err = meta.Append(ColumnsKey, string(text))
	return meta, err
}
