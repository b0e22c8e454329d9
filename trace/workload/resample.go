package workload

import (
	"errors"
	"fmt"
	"slices"

	"github.com/simctl/simctl/internal/random"
	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/trace"
)

// Resample returns the tasks in an order that the seed draws, one a second, as far as their amounts add up to no more
// than a target. If all of them fall short, copies drawn among them follow. It does not change tr.
func Resample(tr *trace.Trace, seed int64, amount func(units.Resources) float64, target float64) (*trace.Trace, error) {
	of := func(t *trace.Task) float64 { return amount(t.Request.Times(int(t.Replicas))) }
	var sum float64
	for i := range tr.Tasks {
		if sum += of(&tr.Tasks[i]); len(tr.Tasks[i].Parents) > 0 {
			return nil, fmt.Errorf("task %s has parents, and workflows cannot be shuffled", tr.Tasks[i].ID)
		}
	}
	if sum == 0 {
		return nil, errors.New("no task asks for this resource")
	}
	if target/sum*float64(len(tr.Tasks)) > units.MaxTasks {
		return nil, fmt.Errorf("that takes more than the limit of %d tasks", units.MaxTasks)
	}

	draws := random.Seed(seed).Name("resample").Stream()
	order, copies := draws.Perm(len(tr.Tasks)), make([]int, len(tr.Tasks))
	resampled := *tr
	resampled.Tasks = slices.Grow([]trace.Task(nil), len(order))
	for row := 0; ; row++ {
		i := draws.IntN(len(order))
		if row < len(order) {
			i = order[row]
		}
		t := tr.Tasks[i]
		if target -= of(&t); target < 0 {
			return &resampled, nil
		}
		if copies[i]++; copies[i] > 1 {
			t.ID = fmt.Sprintf("%s~%d", t.ID, copies[i])
		}
		submit := units.Time(row) * units.Second
		if t.Details = moved(t.Details, submit-t.Submit, nil); t.RecordedWait != units.Never {
			own := *t.Details
			own.RecordedWait, t.Details = units.Never, &own
		}
		t.Row, t.Submit = int32(row), submit
		resampled.Tasks = append(resampled.Tasks, t)
	}
}
