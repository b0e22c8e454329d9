package workload

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/trace"
)

func task(id string, row int32, submit units.Time, parents ...int32) trace.Task {
	return trace.Task{ID: id, Row: row, Submit: submit, Details: &trace.Details{Parents: parents, Deadline: units.Never}}
}

// spell gives each task as id@submit#row<parents.
func spell(tr *trace.Trace) string {
	var words []string
	for _, t := range tr.Tasks {
		word := fmt.Sprintf("%s@%d#%d", t.ID, t.Submit, t.Row)
		for _, parent := range t.Parents {
			word += "<" + tr.Tasks[parent].ID
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

func TestShapes(t *testing.T) {
	// b follows a and d follows b; c follows e, which is submitted later.
	tr := &trace.Trace{Tasks: []trace.Task{task("a", 4, 0), task("b", 3, 10, 0), task("c", 2, 11, 4), task("d", 1, 20, 1), task("e", 0, 31)}}
	before := spell(tr)
	for _, c := range []struct {
		change  func(*Shape)
		want    string
		orphans int
	}{
		{func(s *Shape) { s.From = 10 }, "c@0#1<e e@20#0", 2},
		{func(s *Shape) { s.To = 31 }, "a@0#2 b@10#1<a d@20#0<b", 1},
		{func(s *Shape) { s.Limit = 3 }, "a@0#1 b@10#0<a", 1},
		{func(s *Shape) { s.Skip, s.Limit = 2, 3 }, "c@0#1<e e@20#0", 1},
		{func(s *Shape) { s.Load = 3 }, "a@0#4 c@3#2<e b@3#3<a d@6#1<b e@10#0", 0},
		{func(s *Shape) { s.From = 99 }, "", 0},
	} {
		shape := Whole
		c.change(&shape)
		got, orphans, err := shape.Apply(tr, 0)
		if err != nil || spell(got) != c.want || orphans != c.orphans {
			t.Errorf("%+v: got %q with %d orphans (%v), want %q with %d", shape, spell(got), orphans, err, c.want, c.orphans)
		}
	}
	if spell(tr) != before {
		t.Errorf("shaping changed the original to %q", spell(tr))
	}
}

func TestADeadlineKeepsItsSlackAndTheOriginFollowsTheWindow(t *testing.T) {
	tr := &trace.Trace{Origin: time.UnixMilli(5000), Tasks: []trace.Task{task("a", 0, 0), task("b", 1, 100), task("c", 2, 300)}}
	tr.Tasks[2].Deadline = 350
	shape := Whole
	shape.From, shape.Load = 1, 2
	got, _, _ := shape.Apply(tr, 0)
	if got.Origin.UnixMilli() != 5100 || got.Tasks[1].Deadline != 150 || tr.Tasks[2].Deadline != 350 {
		t.Errorf("origin %d, deadline %d, original deadline %d", got.Origin.UnixMilli(), got.Tasks[1].Deadline, tr.Tasks[2].Deadline)
	}
}

func TestASampleKeepsWorkflowsWhole(t *testing.T) {
	tr := &trace.Trace{}
	for i := int32(0); i < 300; i += 3 { // Two tasks, and a third that follows both.
		id := fmt.Sprint(i)
		tr.Tasks = append(tr.Tasks, task(id, i, 0), task(id, i+1, 0), task(id, i+2, 0, i, i+1))
	}
	sample := func(share float64, seed int64) (ids []string) {
		shape := Whole
		shape.Sample = share
		got, orphans, _ := shape.Apply(tr, seed)
		for _, t := range got.Tasks {
			ids = append(ids, t.ID)
		}
		if len(ids) != int(share*300) || orphans > 0 {
			t.Errorf("a share of %g kept %d tasks, with %d orphans", share, len(ids), orphans)
		}
		return slices.Compact(ids)
	}
	quarter, half := sample(0.25, 1), sample(0.5, 1)
	if len(quarter) != 25 || slices.ContainsFunc(quarter, func(id string) bool { return !slices.Contains(half, id) }) {
		t.Errorf("the quarter %v is not 25 workflows of the half %v", quarter, half)
	}
	if slices.Equal(quarter, sample(0.25, 2)) {
		t.Error("the seed changed nothing")
	}
}
