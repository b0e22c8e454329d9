package workload

import (
	"fmt"
	"slices"

	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/trace"
)

// Split returns a trace in which no replica has more than so many GPUs. A larger one becomes the fewest
// equal replicas that have its GPUs between them, and that share its cores and memory. It does not change tr.
func Split(tr *trace.Trace, most int) (*trace.Trace, error) {
	split := *tr
	split.Tasks = slices.Clone(tr.Tasks)
	for i := range split.Tasks {
		t := &split.Tasks[i]
		gpus, each := int(t.Request.GPUs/units.GPU), most
		if gpus <= most {
			continue
		}
		for gpus%each != 0 {
			each--
		}
		parts := gpus / each
		switch {
		case t.Fragments.Len() > 0:
			return nil, fmt.Errorf("the task %q has fragments, which cannot be shared among new replicas", t.ID)
		case parts > units.MaxReplicas/int(t.Replicas):
			return nil, fmt.Errorf("the task %q would pass the limit of %d replicas", t.ID, units.MaxReplicas)
		}
		t.Replicas *= int32(parts)
		t.Request = units.Resources{Cores: part(t.Request.Cores, parts), Memory: part(t.Request.Memory, parts), GPUs: part(t.Request.GPUs, parts)}
		if t.Job != nil && t.Job.Hosts > 0 {
			own, job := *t.Details, *t.Job
			job.Hosts *= parts
			own.Job, t.Details = &job, &own
		}
	}
	return &split, nil
}

// part is one of so many shares of a whole, rounded up.
func part[Q ~int64](whole Q, parts int) Q { return (whole + Q(parts) - 1) / Q(parts) }
