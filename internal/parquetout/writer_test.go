package parquetout

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"sync"
	"testing"
)

type record struct {
	whole   int64
	real    float64
	text    string
	name    int32
	present bool
}

// testColumns has each kind of column, both required and nullable.
func testColumns(names []string) []Column[record] {
	columns := []Column[record]{
		Int("int", "ms", "A span.", func(r *record) int64 { return r.whole }),
		Float("float", "", "A number.", func(r *record) float64 { return r.real }),
		Text("text", "Some text.", func(r *record) string { return r.text }),
		Enum("enum", "A name.", names, func(r *record) int32 { return r.name }),
	}
	for _, c := range columns {
		c.Name += "?"
		columns = append(columns, c.When(func(r *record) bool { return r.present }))
	}
	return columns
}

func (r record) row(names []string) Row {
	row := Row{}
	for name, value := range (Row{"int": r.whole, "float": r.real, "text": r.text, "enum": names[r.name]}) {
		row[name], row[name+"?"] = value, nil
		if r.present {
			row[name+"?"] = value
		}
	}
	return row
}

func someNames(n int) []string {
	names := make([]string, n)
	for i := range names {
		names[i] = "höst-" + strconv.Itoa(i)
	}
	return names
}

// someRecords draws n records, of which about this share has its nullable values.
func someRecords(n, names int, present float64) []record {
	random := rand.New(rand.NewPCG(1, uint64(n)))
	texts := []string{"", "a", "=1+1", "two\nlines, \"quoted\"", "任务"}
	wholes := []int64{0, -1, math.MaxInt64, math.MinInt64}
	records := make([]record, n)
	for i := range records {
		records[i] = record{
			whole:   wholes[random.IntN(len(wholes))] ^ int64(i),
			real:    random.NormFloat64(),
			text:    texts[random.IntN(len(texts))],
			name:    random.Int32N(int32(names)),
			present: random.Float64() < present,
		}
	}
	return records
}

func write(out io.Writer, names []string, records []record) error {
	w := NewWriter(out, testColumns(names), map[string]string{"b": "2", "a": "1", "c": "3"})
	for _, r := range records {
		if err := w.Write(&r); err != nil {
			return errors.Join(err, w.Close())
		}
	}
	return w.Close()
}

func encoded(t *testing.T, names []string, records []record) []byte {
	t.Helper()
	var out bytes.Buffer
	if err := write(&out, names, records); err != nil {
		t.Error(err)
	}
	return out.Bytes()
}

func TestRowsComeBackAsWritten(t *testing.T) {
	for _, c := range []struct {
		rows, names int
		present     float64
		groups      int
	}{
		{0, 3, 1, 0},
		{1, 1, 1, 1},
		{1, 1, 0, 1},
		{batchRows - 1, 2, 0.5, 1},
		{batchRows, 300, 1, 1},
		{batchRows + 1, 300, 0, 1},
		{9 * batchRows, 1, 0.001, 1},
		{9 * batchRows, maxDictionary, 0.99, 1},
		{batchRows, maxDictionary + 1, 0.5, 1},
		{groupRows + 7, 1000, 0.5, 2},
	} {
		t.Run(fmt.Sprintf("%+v", c), func(t *testing.T) {
			names, records := someNames(c.names), someRecords(c.rows, c.names, c.present)
			got := mustRead(t, encoded(t, names, records))
			columns := []string{"int", "float", "text", "enum", "int?", "float?", "text?", "enum?"}
			if !slices.Equal(got.Columns, columns) || len(got.Rows) != c.rows || got.RowGroups != c.groups {
				t.Fatalf("got columns %q, and %d rows in %d groups", got.Columns, len(got.Rows), got.RowGroups)
			}
			for i, r := range records {
				if want := r.row(names); !maps.Equal(got.Rows[i], want) {
					t.Fatalf("row %d is %v, want %v", i, got.Rows[i], want)
				}
			}
		})
	}
}

func TestMetadataDescribesTheColumns(t *testing.T) {
	var out bytes.Buffer
	if err := NewWriter(&out, testColumns(nil)[:2], map[string]string{"version": "7"}).Close(); err != nil {
		t.Fatal(err)
	}
	want := map[string]string{
		"version":  "7",
		ColumnsKey: `{"float":{"description":"A number."},"int":{"description":"A span.","unit":"ms"}}`,
	}
	if got := mustRead(t, out.Bytes()).Metadata; !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// Arrow pools its buffers, so other files are written in between to leave them dirty.
func TestBytesDependOnTheRowsAlone(t *testing.T) {
	names := someNames(100)
	for _, rows := range []int{3, 1001, groupRows + 1001} {
		records := someRecords(rows, len(names), 0.7)
		want := encoded(t, names, records)
		var writers sync.WaitGroup
		for i := range 4 {
			writers.Go(func() {
				encoded(t, names, someRecords(5000*i+13, len(names), 0.4))
				if !bytes.Equal(encoded(t, names, records), want) {
					t.Errorf("the same %d rows gave other bytes", rows)
				}
			})
		}
		writers.Wait()
	}
}

var errFull = errors.New("the disk is full")

type smallDisk struct{ room int }

func (d *smallDisk) Write(p []byte) (int, error) {
	n := min(len(p), d.room)
	if d.room -= n; n < len(p) {
		return n, errFull
	}
	return n, nil
}

func TestAFailedWriteIsReportedWhereverItFalls(t *testing.T) {
	names := someNames(3)
	for _, rows := range []int{0, 10, groupRows + (backlog+4)*batchRows} {
		records := someRecords(rows, len(names), 0.5)
		size := len(encoded(t, names, records))
		for _, room := range []int{0, size / 2, size - 1} {
			if err := write(&smallDisk{room}, names, records); !errors.Is(err, errFull) {
				t.Errorf("%d rows, room for %d of %d bytes: got %v", rows, room, size, err)
			}
		}
	}
}

func TestWriteFailsSoonAfterTheDiskDoes(t *testing.T) {
	w := NewWriter(&smallDisk{}, testColumns(someNames(1)), nil)
	var err error
	for i := 0; i < 2*groupRows && err == nil; i++ {
		err = w.Write(&record{whole: int64(i)})
	}
	if closeErr := w.Close(); !errors.Is(err, errFull) || !errors.Is(closeErr, errFull) {
		t.Errorf("Write gave %v and Close %v, want both to give %v", err, closeErr, errFull)
	}
}

func mustRead(t testing.TB, data []byte) Table {
	t.Helper()
	table, err := Read(data)
	if err != nil {
		t.Fatal(err)
	}
	return table
}
