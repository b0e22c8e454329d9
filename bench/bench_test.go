//go:build unix

package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

func TestMedianTakesEachFigureApart(t *testing.T) {
	costs := []cost{{9, 20}, {1, 30}, {2, 10}, {4, 70}}
	for n, want := range map[int]cost{1: {9, 20}, 3: {2, 20}, 4: {3, 25}} {
		if got := median(costs[:n]); got != want {
			t.Errorf("median of %v is %v, want %v", costs[:n], got, want)
		}
	}
}

func TestMeasureSeesTheChildsMemory(t *testing.T) {
	got, err := measure(exec.Command("dd", "if=/dev/zero", "of=/dev/null", "bs=65536k", "count=1"))
	if err != nil || got.peakMiB < 64 || got.peakMiB > 128 {
		t.Errorf("filling a buffer of 64 MiB gave %+v, %v", got, err)
	}
}

func TestAFailedCommandShowsWhatItPrinted(t *testing.T) {
	_, err := measure(exec.Command("sh", "-c", "echo $((6*7)) >&2; exit 2"))
	if err == nil || !strings.Contains(err.Error(), "exit status 2\n42") {
		t.Errorf("got %v", err)
	}
}

func TestCompletedTasksComeFromTheRecords(t *testing.T) {
	got, err := completedTasks(fstest.MapFS{
		"runs/r1.json": {Data: []byte(`{"summary": {"tasks": 9, "completed": 3}}`)},
		"runs/r2.json": {Data: []byte(`{"summary": {"tasks": 9, "completed": 4}}`)},
	})
	if got != 7 || err != nil {
		t.Errorf("got %d, %v; want 7", got, err)
	}
}

func TestAMisspeltWorkloadGetsASuggestion(t *testing.T) {
	if _, err := choose([]string{"surf-weak"}); err == nil || !strings.Contains(err.Error(), `"surf-week"`) {
		t.Errorf("got %v", err)
	}
}

func TestReportGivesRatios(t *testing.T) {
	var out strings.Builder
	if err := report(&out, []result{{"w", cost{0.25, 100}, cost{10, 400}}}); err != nil {
		t.Fatal(err)
	}
	_, row, _ := strings.Cut(out.String(), "\n")
	if want := "w 0.250 s 10.0 s 40.0 100 MiB 400 MiB 25%"; !slices.Equal(strings.Fields(row), strings.Fields(want)) {
		t.Errorf("got %q, want %q", row, want)
	}
}
