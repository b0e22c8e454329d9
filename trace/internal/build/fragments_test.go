package build_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"github.com/simctl/simctl/internal/parquetout"
	"github.com/simctl/simctl/internal/table"
	"github.com/simctl/simctl/internal/testenv"
	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/trace"
	"github.com/simctl/simctl/trace/internal/build"
)

type fragmentRow struct {
	id, ms int64
	cpu    float64
}

// readFragments gives three tasks the rows' usage, through Parquet. A column of GPU
// usage, though all zero, has the builder take the rows one by one.
func readFragments(t *rapid.T, path string, rows []fragmentRow, textIDs, oneByOne bool) (*trace.Trace, error) {
	columns := []parquetout.Column[fragmentRow]{
		parquetout.Int("id", "", "", func(r *fragmentRow) int64 { return r.id }),
		parquetout.Int("duration_ms", "", "", func(r *fragmentRow) int64 { return r.ms }),
		parquetout.Float("cpu", "", "", func(r *fragmentRow) float64 { return r.cpu }),
	}
	if textIDs {
		columns[0] = parquetout.Text("id", "", func(r *fragmentRow) string { return strconv.FormatInt(r.id, 10) })
	}
	if oneByOne {
		columns = append(columns, parquetout.Float("gpu", "", "", func(*fragmentRow) float64 { return 0 }))
	}
	var file bytes.Buffer
	w := parquetout.NewWriter(&file, columns, nil)
	for _, row := range rows {
		must(t, w.Write(&row))
	}
	must(t, w.Close())
	must(t, os.WriteFile(path, file.Bytes(), 0o600))

	b, _ := build.New("f", 0, build.Options{})
	for range 3 {
		row := build.Blank
		must(t, b.Add(&row, 0))
	}
	fields := build.FragmentFields{
		ID: table.Field{Name: "id"}, Duration: table.Field{Name: "duration", Units: table.TimeUnits},
		CPU: table.Field{Name: "cpu"}, GPU: table.Field{Name: "gpu"},
	}
	if err := b.ReadFragments(path, fields, func(*table.Column) {}); err != nil {
		return nil, err
	}
	result, err := b.Result(false)
	must(t, err)
	return result.Trace, nil
}

func TestStretchesOfFragmentsReadAsSingleRowsDo(t *testing.T) {
	path := filepath.Join(t.TempDir(), "fragments.parquet")
	testenv.Property(t, func(t *rapid.T) {
		var rows []fragmentRow
		for _, id := range rapid.SliceOfN(rapid.Int64Range(0, 3), 1, 6).Draw(t, "ids") { // 3 is a stray.
			for range rapid.IntRange(1, 8).Draw(t, "rows") {
				rows = append(rows, fragmentRow{id, rapid.Int64Range(0, 3).Draw(t, "ms"), float64(rapid.IntRange(0, 2).Draw(t, "cpu"))})
			}
		}
		switch odd := &rows[rapid.IntRange(0, len(rows)-1).Draw(t, "odd row")]; rapid.IntRange(0, 20).Draw(t, "oddity") {
		case 10:
			odd.ms = -1
		case 11:
			odd.ms = int64(units.MaxTime)
		case 12:
			odd.cpu = -1
		case 13: // Stretches cross from one batch to the next.
			for len(rows) < 20_000 {
				rows = append(rows, rows...)
			}
		}
		textIDs := rapid.Bool().Draw(t, "text ids")
		got, err := readFragments(t, path, rows, textIDs, false)
		want, wantErr := readFragments(t, path, rows, textIDs, true)
		if !reflect.DeepEqual(got, want) || fmt.Sprint(err) != fmt.Sprint(wantErr) {
			t.Fatalf("got %+v (%v), want %+v (%v)", got, err, want, wantErr)
		}
	})
}
