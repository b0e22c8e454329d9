package workload_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/trace"
	"github.com/simctl/simctl/trace/workload"
)

func TestResampleShufflesThenCopiesUpToTheTarget(t *testing.T) {
	tr := &trace.Trace{}
	for i := range 20 {
		tr.Tasks = append(tr.Tasks, trace.Task{ID: fmt.Sprint(i), Replicas: 2, Request: units.Resources{GPUs: 500}, Details: trace.NoDetails})
	}
	ids := func(seed int64, target float64) (ids []string) {
		got, err := workload.Resample(tr, seed, func(r units.Resources) float64 { return r.GPUs.Float() }, target)
		if err != nil {
			t.Fatal(err)
		}
		for i, task := range got.Tasks {
			if ids = append(ids, task.ID); task.Submit != units.Time(i)*units.Second {
				t.Errorf("task %d is submitted at %v", i, task.Submit)
			}
		}
		return ids
	}
	few, many := ids(1, 7.5), ids(1, 50)
	if len(few) != 7 || len(many) != 50 || !slices.Equal(few, many[:7]) {
		t.Fatalf("got %v for 7.5 GPUs and %v for 50, want 7 tasks that begin the 50", few, many)
	}
	if slices.IndexFunc(many, func(id string) bool { return strings.Contains(id, "~") }) != 20 || len(slices.Compact(slices.Sorted(slices.Values(many)))) != 50 {
		t.Errorf("got %v, want every task once before any copy, and no id twice", many)
	}
	if slices.Equal(ids(2, 50), many) || !slices.Equal(ids(1, 50), many) {
		t.Error("the order must follow the seed")
	}
}
