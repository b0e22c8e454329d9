package build_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"github.com/simctl/simctl/internal/table"
	"github.com/simctl/simctl/internal/testenv"
	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/trace"
	"github.com/simctl/simctl/trace/internal/build"
)

func must(t *rapid.T, err error) {
	if err != nil {
		t.Fatal(err)
	}
}

func TestOrderAndParentsEqualAStableSort(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		submits := rapid.SliceOfN(rapid.OneOf(rapid.IntRange(-3, 6), rapid.IntRange(-1e13, 1e13)), 1, 40).Draw(t, "submits")
		b, _ := build.New("f", 0, build.Options{})
		var rows []int
		for i, submit := range submits {
			row := build.Blank
			row.ID, row.Submit = strconv.Itoa(i), units.Time(submit)
			if i > 0 {
				row.Parents = []string{strconv.Itoa(i / 2)}
			}
			must(t, b.Add(&row, 0))
			rows = append(rows, i)
		}
		result, err := b.Result(false)
		must(t, err)
		got := result.Trace
		slices.SortStableFunc(rows, func(a, b int) int { return submits[a] - submits[b] })
		for i, row := range rows {
			task := got.Tasks[i]
			if task.ID != strconv.Itoa(row) || int(task.Row) != row || int(task.Submit) != submits[row]-slices.Min(submits) {
				t.Fatalf("position %d has %+v, want row %d", i, task, row)
			}
			if row > 0 && int(got.Tasks[task.Parents[0]].Row) != row/2 {
				t.Fatalf("row %d has the wrong parent", row)
			}
		}
	})
}

// usage is what a task demands of CPU and GPU in each millisecond.
type usage [][2]units.MHz

func played(tr *trace.Trace, task trace.Task) (u usage) {
	for i := task.Fragments.From; i < task.Fragments.To; i++ {
		demand := [2]units.MHz{tr.Fragments[i].CPU}
		if tr.GPUUsage != nil {
			demand[1] = tr.GPUUsage[i]
		}
		u = append(u, slices.Repeat(usage{demand}, int(tr.Fragments[i].Duration))...)
	}
	return u
}

func TestMergedFragmentsPlayAsTheFileDoes(t *testing.T) {
	path := filepath.Join(t.TempDir(), "fragments.csv")
	fields := build.FragmentFields{
		ID: table.Field{Name: "id"}, Duration: table.Field{Name: "duration", Units: table.TimeUnits},
		CPU: table.Field{Name: "cpu"}, GPU: table.Field{Name: "gpu"},
	}
	testenv.Property(t, func(t *rapid.T) {
		const tasks = 4 // The id 4 is a stray.
		b, _ := build.New("f", 0, build.Options{})
		for i := range tasks {
			row := build.Blank
			row.ID, row.Duration, row.Submit = strconv.Itoa(i), 99, units.Time(rapid.IntRange(0, 3).Draw(t, "submit"))
			must(t, b.Add(&row, 0))
		}
		ids := rapid.SliceOf(rapid.IntRange(0, tasks)).Draw(t, "ids")
		if rapid.Bool().Draw(t, "grouped") {
			slices.Sort(ids)
		}
		text, want, strays := "id,duration_ms,cpu,gpu\n", map[string]usage{}, 0
		for _, id := range ids {
			ms, cpu, gpu := rapid.IntRange(0, 3).Draw(t, "ms"), rapid.IntRange(0, 1).Draw(t, "cpu"), rapid.IntRange(0, 1).Draw(t, "gpu")
			text += fmt.Sprintf("%d,%d,%d,%d\n", id, ms, cpu, gpu)
			if name := strconv.Itoa(id); id < tasks {
				want[name] = append(want[name], slices.Repeat(usage{{units.MHz(cpu), units.MHz(gpu)}}, ms)...)
			} else {
				strays++
			}
		}
		must(t, os.WriteFile(path, []byte(text), 0o600))
		must(t, b.ReadFragments(path, fields, func(*table.Column) { strays-- }))
		b.DropUnlisted("no fragments")
		result, err := b.Result(false)
		must(t, err)
		got := result.Trace
		dropped := 0
		for _, d := range result.Dropped {
			dropped += d.Rows
		}
		if strays != 0 || len(got.Tasks) != len(want) || dropped != tasks-len(want) {
			t.Fatalf("kept %d, dropped %d, missed %d strays; want %d kept", len(got.Tasks), dropped, strays, len(want))
		}
		for _, task := range got.Tasks {
			u := want[task.ID]
			if !slices.Equal(played(got, task), u) || int(task.Duration) != len(u) || task.Estimate != task.Duration {
				t.Fatalf("task %+v plays %v, want %v", task, played(got, task), u)
			}
			if task.Fragments.Len() != len(slices.Compact(u)) || int(task.Row) >= len(got.Tasks) {
				t.Fatalf("task %+v is not merged or not renumbered", task)
			}
		}
	})
}

func TestIdsAreRefusedExactlyWhenTwoAreEqual(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		ids := rapid.SliceOf(rapid.IntRange(0, 200)).Draw(t, "ids")
		b, _ := build.New("f", 0, build.Options{})
		for _, id := range ids {
			row := build.Blank
			row.ID = strconv.Itoa(id)
			must(t, b.Add(&row, 0))
		}
		_, err := b.Result(false)
		if distinct := len(slices.Compact(slices.Sorted(slices.Values(ids)))) == len(ids); distinct != (err == nil) {
			t.Errorf("distinct: %t, but the error is %v", distinct, err)
		}
	})
}
