package native

import (
	"compress/gzip"
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/simctl/simctl/internal/parquetout"
	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/trace"
)

// A row is what the writers get: a pointer, since Parquet's copies its rows.
type row = *trace.Task

// A written column has a form for each kind of file.
type written struct {
	name    string
	parquet parquetout.Column[row]
	text    func(row) string
	needed  func(row) bool // nil: always. A column that no task needs is left out.
}

func whole[V ~int32 | ~int64](name, unit, about string, get func(row) V) written {
	return written{name: name, parquet: parquetout.Int(name, unit, about, func(t *row) V { return get(*t) }),
		text: func(t row) string { return strconv.FormatInt(int64(get(t)), 10) }}
}

func number(name, about string, get func(row) float64) written {
	return written{name: name, parquet: parquetout.Float(name, "", about, func(t *row) float64 { return get(*t) }),
		text: func(t row) string { return strconv.FormatFloat(get(t), 'f', -1, 64) }}
}

func text(name, about string, get func(row) string) written {
	return written{name: name, parquet: parquetout.Text(name, about, func(t *row) string { return get(*t) }), text: get}
}

// moment is a date and time if the trace has an origin, and otherwise milliseconds.
func moment(tr *trace.Trace, name, about string, get func(row) units.Time) written {
	if tr.Origin.IsZero() {
		return whole(name+"_ms", "ms", about, get)
	}
	unixMilli := func(t row) int64 { return tr.Origin.UnixMilli() + int64(get(t)) }
	return written{name: name, parquet: parquetout.Timestamp(name, about, func(t *row) int64 { return unixMilli(*t) }),
		text: func(t row) string { return time.UnixMilli(unixMilli(t)).UTC().Format(time.RFC3339Nano) }}
}

func (w written) ifAny(needed func(row) bool) written {
	w.needed = needed
	return w
}

func writtenColumns(tr *trace.Trace) []written {
	all := []written{
		text("id", "The task's name.", func(t row) string { return t.ID }),
		moment(tr, "submit", "When it is submitted.", func(t row) units.Time { return t.Submit }),
		whole("duration_ms", "ms", "How long it runs.", func(t row) units.Time { return t.Duration }),
		number("cores", "Cores of each replica.", func(t row) float64 { return t.Request.Cores.Float() }),
		whole("memory_mib", "MiB", "Memory of each replica.", func(t row) units.MiB { return t.Request.Memory }),
		number("gpus", "GPUs of each replica.", func(t row) float64 { return t.Request.GPUs.Float() }).
			ifAny(func(t row) bool { return t.Request.GPUs > 0 }),
		whole("replicas", "", "Pieces that start and stop together.", func(t row) int32 { return t.Replicas }).
			ifAny(func(t row) bool { return t.Replicas != 1 }),
		text("tenant", "Whose it is.", func(t row) string { return tr.Tenants[t.Tenant] }).
			ifAny(func(t row) bool { return tr.Tenants[t.Tenant] != "default" }),
		whole("priority", "", "Larger is more important.", func(t row) int64 { return t.Priority }).
			ifAny(func(t row) bool { return t.Priority != 0 }),
		number("utilization", "The share of its cores that it uses.", func(t row) float64 { return t.Utilization }).
			ifAny(func(t row) bool { return t.Utilization != 1 }),
	}
	return slices.DeleteFunc(all, func(w written) bool {
		for i := 0; w.needed != nil && i < len(tr.Tasks); i++ {
			if w.needed(&tr.Tasks[i]) {
				return false
			}
		}
		return w.needed != nil
	})
}

// A Writer writes a trace's tasks as one table, in the order of their rows.
type Writer func(io.Writer, *trace.Trace) error

// WriterFor returns the Writer for the kind of file that a name stands for.
func WriterFor(name string) (Writer, error) {
	plain, zipped := strings.CutSuffix(strings.ToLower(name), ".gz")
	var write Writer
	switch {
	case strings.HasSuffix(plain, ".parquet") && !zipped:
		return writeParquet, nil
	case strings.HasSuffix(plain, ".csv"):
		write = writeText(',')
	case strings.HasSuffix(plain, ".tsv"):
		write = writeText('\t')
	default:
		return nil, errors.New("want a name that ends in .parquet, .csv, .tsv, .csv.gz or .tsv.gz")
	}
	if !zipped {
		return write, nil
	}
	return func(out io.Writer, tr *trace.Trace) error {
		z := gzip.NewWriter(out)
		return errors.Join(write(z, tr), z.Close())
	}, nil
}

func byRow(tr *trace.Trace) []row {
	rows := make([]row, len(tr.Tasks))
	for i := range tr.Tasks {
		rows[tr.Tasks[i].Row] = &tr.Tasks[i]
	}
	return rows
}

func writeParquet(out io.Writer, tr *trace.Trace) error {
	var columns []parquetout.Column[row]
	for _, c := range writtenColumns(tr) {
		columns = append(columns, c.parquet)
	}
	w := parquetout.NewWriter(out, columns, nil)
	for _, t := range byRow(tr) {
		if w.Write(&t) != nil {
			break // Close returns the error.
		}
	}
	return w.Close()
}

func writeText(separator rune) Writer {
	return func(out io.Writer, tr *trace.Trace) error {
		columns := writtenColumns(tr)
		w, cells := csv.NewWriter(out), make([]string, len(columns))
		w.Comma = separator
		for i, c := range columns {
			cells[i] = c.name
		}
		err := w.Write(cells)
		for rows := byRow(tr); err == nil && len(rows) > 0; rows = rows[1:] {
			for i, c := range columns {
				cells[i] = c.text(rows[0])
			}
			err = w.Write(cells)
		}
		w.Flush()
		return w.Error()
	}
}
