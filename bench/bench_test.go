//go:build unix

package main

import (
	"os"
	"os/exec"
	"strings"
	"testing"
	"testing/fstest"
)

func TestMedianTakesEachFigureApart(t *testing.T) {
	costs := []cost{{9, 20, 9}, {1, 30, 1}, {2, 10, 2}, {4, 70, 4}}
	for n, want := range map[int]cost{1: {9, 20, 9}, 3: {2, 20, 2}, 4: {3, 25, 3}} {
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

func TestWorkComesFromTheRecords(t *testing.T) {
	got, err := readWork(fstest.MapFS{
		"runs/r1.json": {Data: []byte(`{"summary": {"tasks": 9, "completed": 3, "energy_kwh": 1.5}}`)},
		"runs/r2.json": {Data: []byte(`{"summary": {"tasks": 9, "completed": 4, "energy_kwh": 2}}`)},
	})
	if want := (work{7, 3.5}); got != want || err != nil {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
}

func TestOtherWorkDoesNotMatch(t *testing.T) {
	for other, want := range map[work]bool{{10, 1000.5}: true, {9, 1000}: false, {10, 1002}: false, {10, 998}: false} {
		if got := other.matches(work{10, 1000}); got != want {
			t.Errorf("%v: got %v", other, got)
		}
	}
}

func TestAMisspeltWorkloadGetsASuggestion(t *testing.T) {
	if _, _, err := choose([]string{"surf-weak"}); err == nil || !strings.Contains(err.Error(), `"surf-week"`) {
		t.Errorf("got %v", err)
	}
}

func TestAWorkloadAloneGetsJustItsComparison(t *testing.T) {
	chosen, work, err := choose([]string{"mixed-1k"})
	if err != nil || len(chosen) != 1 || chosen[0].name != "workloads" || len(work) != 1 || work[0] != mixed1k {
		t.Errorf("got %v, %v, %v", chosen, work, err)
	}
}

func TestATableReplacesItsOwnPlaceOnly(t *testing.T) {
	found := newTable("Once.", "Ratio", "Time")
	found.add(ratio(5, 2), seconds(2))
	const first = "<!-- bench a -->\nkept\n<!-- end -->\n<!-- bench b -->\n"
	got, err := found.replace(first+"old\n<!-- end -->\nrest", "b")
	want := first + "| Ratio | Time |\n|---|---|\n| 2.50 | 2.00 s |\n\nOnce.\n<!-- end -->\nrest"
	if got != want || err != nil {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func TestTheManualHasAPlaceForEverySection(t *testing.T) {
	page, err := os.ReadFile("../docs/speed.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, s := range sections {
		if _, err := (table{}).replace(string(page), s.name); err != nil && s.name != guideSection {
			t.Error(err)
		}
	}
}
