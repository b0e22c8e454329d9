package main

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"

	"github.com/apache/arrow/go/v17/parquet"
	"github.com/apache/arrow/go/v17/parquet/compress"
	"github.com/apache/arrow/go/v17/parquet/file"
	"github.com/apache/arrow/go/v17/parquet/schema"

	"github.com/simctl/simctl/internal/table"
	"github.com/simctl/simctl/trace/tracefile"
)

// coreMHz is the speed of the hosts that a twin is for: simctl's default.
const coreMHz = 2000

// writeTwin writes a trace without fragments as an OpenDC workload, with one fragment for each task.
func writeTwin(path, folder string) error {
	loaded, err := tracefile.Read(path, tracefile.Options{})
	if err != nil {
		return err
	}
	var (
		id, cores                []int32
		submit, duration, memory []int64
		capacity, usage          []float64
	)
	for _, task := range loaded.Trace.Tasks {
		n := task.Request.Cores.Float()
		id, cores = append(id, task.Row), append(cores, int32(n))
		submit, duration = append(submit, int64(task.Submit)), append(duration, int64(task.Duration))
		memory = append(memory, 1000*int64(task.Request.Memory)) // OpenDC sets a thousandth of it against a host's MiB.
		capacity, usage = append(capacity, coreMHz*n), append(usage, coreMHz*n*task.Utilization)
	}
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	ids, durations := newColumn("id", parquet.Types.Int32, id), newColumn("duration", parquet.Types.Int64, duration)
	return errors.Join(
		writeParquet(filepath.Join(folder, "tasks.parquet"), ids, newColumn("submission_time", parquet.Types.Int64, submit), durations,
			newColumn("cpu_count", parquet.Types.Int32, cores),
			newColumn("cpu_capacity", parquet.Types.Double, capacity),
			newColumn("mem_capacity", parquet.Types.Int64, memory)),
		writeParquet(filepath.Join(folder, "fragments.parquet"), ids, durations, newColumn("cpu_usage", parquet.Types.Double, usage)))
}

// A column has the exact type that OpenDC wants. Package parquetout has no 32-bit integers.
type column struct {
	node  schema.Node
	write func(file.ColumnChunkWriter) error
}

func newColumn[V int32 | int64 | float64](name string, kind parquet.Type, values []V) column {
	type batchWriter interface {
		WriteBatch(values []V, definitions, repetitions []int16) (int64, error)
	}
	node := schema.MustPrimitive(schema.NewPrimitiveNode(name, parquet.Repetitions.Required, kind, -1, -1))
	return column{node, func(w file.ColumnChunkWriter) error {
		_, err := w.(batchWriter).WriteBatch(values, nil, nil)
		return err
	}}
}

func writeParquet(path string, columns ...column) error {
	var fields schema.FieldList
	for _, c := range columns {
		fields = append(fields, c.node)
	}
	var data bytes.Buffer
	root := schema.MustGroup(schema.NewGroupNode("schema", parquet.Repetitions.Required, fields, -1))
	writer := file.NewParquetWriter(&data, root, file.WithWriterProps(parquet.NewWriterProperties(parquet.WithCompression(compress.Codecs.Snappy))))
	group := writer.AppendRowGroup()
	for _, c := range columns {
		chunk, err := group.NextColumn()
		if err != nil {
			return err
		}
		if err := c.write(chunk); err != nil {
			return err
		}
	}
	if err := errors.Join(group.Close(), writer.Close()); err != nil {
		return err
	}
	return os.WriteFile(path, data.Bytes(), 0o666)
}

// work is what some runs did, in all.
type work struct {
	Completed int
	KWh       float64
}

// readWork adds up the runs in the results folder of one of OpenDC's experiments.
func readWork(folder string) (work, error) {
	runs, err := filepath.Glob(filepath.Join(folder, "raw-output", "*", "seed=*"))
	if err != nil || len(runs) == 0 {
		return work{}, fmt.Errorf("%s: found no results of OpenDC", folder)
	}
	var total work
	for _, run := range runs {
		completed := 0.0 // a running total
		err := errors.Join(
			readColumn(filepath.Join(run, "service.parquet"), "tasks_completed", func(n float64) { completed = max(completed, n) }),
			readColumn(filepath.Join(run, "powerSource.parquet"), "energy_usage", func(joules float64) { total.KWh += joules / 3.6e6 }))
		if err != nil {
			return work{}, err
		}
		total.Completed += int(completed)
	}
	return total, nil
}

func readColumn(path, name string, take func(float64)) error {
	r, err := table.Open(path, table.Options{})
	if err != nil {
		return err
	}
	defer r.Close()
	column := r.Need(table.Field{Name: name})
	for r.Next() {
		take(column.Between(0, math.MaxFloat64))
	}
	return r.Err()
}
