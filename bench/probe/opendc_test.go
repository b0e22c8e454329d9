package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/trace/tracefile"
)

func TestATwinHoldsTheSameTask(t *testing.T) {
	folder := t.TempDir()
	path, twin := filepath.Join(folder, "trace.csv"), filepath.Join(folder, "twin")
	if err := os.WriteFile(path, []byte("id,submit,duration,cores,memory,utilization\na,0s,1m,4,8GiB,0.5\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	if err := writeTwin(path, twin); err != nil {
		t.Fatal(err)
	}
	loaded, err := tracefile.Read(twin, tracefile.Options{Format: "opendc"})
	if err != nil {
		t.Fatal(err)
	}
	// Half of four cores of 2,000 MHz is 4,000 MHz.
	task, fragment := loaded.Trace.Tasks[0], loaded.Trace.Fragments[0]
	if task.Request != (units.Resources{Cores: 4 * units.Core, Memory: 8 * units.GiB}) || task.Duration != units.Minute || fragment.CPU != 4000 {
		t.Errorf("got %+v with %+v", task, fragment)
	}
}
