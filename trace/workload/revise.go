package workload

import (
	"math"
	"slices"

	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/trace"
)

// An Override replaces what a trace says of every task. The tags make its fields settings.
type Override struct {
	Deferrable  *bool    `yaml:"deferrable" help:"whether every task may wait for low carbon"`
	Preemptible *bool    `yaml:"preemptible" help:"whether every task may be preempted"`
	Utilization *float64 `yaml:"utilization" min:"0" max:"1" help:"the share of its cores and GPUs that every task uses, in place of its fragments too"`
	Priority    *int64   `yaml:"priority" help:"every task's priority"`
	Tenant      string   `yaml:"tenant" help:"the tenant that owns every task"`

	Memory    *units.MiB `yaml:"memory" min:"0" help:"the memory of every replica; 0 for a cluster that does not schedule by memory"`
	Exclusive *bool      `yaml:"exclusive" help:"whether every task keeps all others off its hosts, under the queue slurm"`
}

// A Revision changes every task of a trace. Its steps apply in the order of its fields.
type Revision struct {
	Stay bool // makes each task last until a second after the last submission, at its utilization
	Override
	ExactEstimates bool    // makes each estimate the duration
	DeadlineFactor float64 // if positive, puts each deadline this many estimates after the submission
}

// Apply returns the revised trace. It does not change tr.
func (r Revision) Apply(tr *trace.Trace) *trace.Trace {
	if r == (Revision{}) {
		return tr
	}
	revised := *tr
	revised.Tasks = slices.Clone(tr.Tasks)
	if r.Tenant != "" {
		revised.Tenants = []string{r.Tenant}
	}
	if r.Utilization != nil || r.Stay {
		revised.Fragments, revised.GPUUsage = nil, nil
	}
	for i := range revised.Tasks {
		t := &revised.Tasks[i]
		if r.Stay {
			t.Duration = tr.Tasks[len(tr.Tasks)-1].Submit + units.Second - t.Submit
			t.Estimate, t.Fragments = t.Duration, trace.Range{}
		}
		r.revise(t)
	}
	return &revised
}

func (r *Revision) revise(t *trace.Task) {
	replace(&t.Deferrable, r.Deferrable)
	replace(&t.Preemptible, r.Preemptible)
	replace(&t.Priority, r.Priority)
	replace(&t.Request.Memory, r.Memory)
	if r.Exclusive != nil && *r.Exclusive != (t.Job != nil && t.Job.Exclusive) {
		own, job := *t.Details, trace.Job{}
		replace(&job, t.Job)
		job.Exclusive = *r.Exclusive
		own.Job, t.Details = &job, &own
	}
	if r.Utilization != nil {
		t.Utilization, t.Fragments = *r.Utilization, trace.Range{}
	}
	if r.Tenant != "" {
		t.Tenant = 0
	}
	if r.ExactEstimates {
		t.Estimate = t.Duration
	}
	if r.DeadlineFactor > 0 {
		own := *t.Details
		own.Deadline = t.Submit + units.Time(min(math.Round(r.DeadlineFactor*float64(t.Estimate)), float64(units.MaxTime)))
		t.Details = &own
	}
}

func replace[T any](field, with *T) {
	if with != nil {
		*field = *with
	}
}
