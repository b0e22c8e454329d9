// Package survey describes a trace in figures, without simulating it.
//
// This package is not part of the compatibility promise.
package survey

import (
	"cmp"
	"slices"
	"time"

	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/trace"
)

// Parts is the length of Survey.OverTime.
const Parts = 64

// A Survey marshals to what `trace inspect --json` prints. What does not apply is nil.
type Survey struct {
	Tasks       int        `json:"tasks"`
	Gangs       int        `json:"tasks_with_replicas"`
	Children    int        `json:"tasks_with_parents"`
	Selective   int        `json:"tasks_with_selectors"`
	Fragments   int        `json:"fragments"`
	Origin      *time.Time `json:"origin"`
	Submissions float64    `json:"submit_span_s"`
	CoreHours   float64    `json:"core_hours"`
	GPUHours    float64    `json:"gpu_hours"`
	Tenants     []Tenant   `json:"tenants"` // most GPU-hours first, and then core-hours

	// Sizes are of all a task's replicas. GPUs and Memory cover the tasks that ask for some.
	Cores        *Spread `json:"cores"`
	Memory       *Spread `json:"memory_mib"`
	GPUs         *Spread `json:"gpus"`
	Duration     *Spread `json:"duration_s"`
	Estimate     *Spread `json:"estimate_s"` // nil if all are exact
	RecordedWait *Spread `json:"recorded_wait_s"`

	// Demand is what the tasks would hold if none waited, from time zero until Span.
	Span     float64  `json:"demand_span_s"`
	Mean     Amount   `json:"demand_mean"`
	Peak     Amount   `json:"demand_peak"`
	OverTime []Amount `json:"demand_over_time"` // means over equal parts of Span
	// RecordedPeak is the most that they held at once after their recorded waits.
	RecordedPeak *Amount `json:"recorded_peak"`
}

// A Tenant is one owner's part of the work.
type Tenant struct {
	Name      string  `json:"tenant"`
	Tasks     int     `json:"tasks"`
	CoreHours float64 `json:"core_hours"`
	GPUHours  float64 `json:"gpu_hours,omitempty"`
}

// A Spread describes one quantity of some tasks. Percentiles interpolate as NumPy's do.
type Spread struct {
	Tasks int     `json:"tasks"`
	Mean  float64 `json:"mean"`
	Min   float64 `json:"min"`
	P25   float64 `json:"p25"`
	P50   float64 `json:"p50"`
	P75   float64 `json:"p75"`
	P95   float64 `json:"p95"`
	P99   float64 `json:"p99"`
	Max   float64 `json:"max"`
}

// Of surveys a trace.
func Of(tr *trace.Trace) *Survey {
	s := &Survey{Tasks: len(tr.Tasks), Fragments: len(tr.Fragments)}
	if !tr.Origin.IsZero() {
		s.Origin = &tr.Origin
	}
	s.count(tr)
	s.spread(tr)
	all := make([]int, len(tr.Tasks))
	for i := range all {
		all[i] = i
	}
	demand := DemandOf(tr, all, Earliest(tr))
	s.Span, s.Mean, s.Peak, s.OverTime = demand.End().Seconds(), demand.Means(1)[0], demand.Peak(), demand.Means(Parts)
	if starts := Recorded(tr); starts != nil {
		s.RecordedPeak = new(DemandOf(tr, all, starts).Peak())
	}
	return s
}

func (s *Survey) count(tr *trace.Trace) {
	s.Tenants = make([]Tenant, len(tr.Tenants))
	for i := range tr.Tasks {
		t := &tr.Tasks[i]
		hours := float64(t.Replicas) * t.Duration.Hours()
		s.CoreHours += hours * t.Request.Cores.Float()
		s.GPUHours += hours * t.Request.GPUs.Float()
		s.Submissions = t.Submit.Seconds()
		owner := &s.Tenants[t.Tenant]
		owner.Name = tr.Tenants[t.Tenant]
		owner.Tasks++
		owner.CoreHours += hours * t.Request.Cores.Float()
		owner.GPUHours += hours * t.Request.GPUs.Float()
		if t.Replicas > 1 {
			s.Gangs++
		}
		if len(t.Parents) > 0 {
			s.Children++
		}
		if t.Selector != nil {
			s.Selective++
		}
	}
	s.Tenants = slices.DeleteFunc(s.Tenants, func(t Tenant) bool { return t.Tasks == 0 })
	slices.SortFunc(s.Tenants, func(a, b Tenant) int {
		return cmp.Or(cmp.Compare(b.GPUHours, a.GPUHours), cmp.Compare(b.CoreHours, a.CoreHours), cmp.Compare(a.Name, b.Name))
	})
}

func (s *Survey) spread(tr *trace.Trace) {
	values := make([]float64, 0, len(tr.Tasks))
	of := func(get func(*trace.Task) (value float64, applies bool)) *Spread {
		values = values[:0]
		for i := range tr.Tasks {
			if value, applies := get(&tr.Tasks[i]); applies {
				values = append(values, value)
			}
		}
		return spreadOf(values)
	}
	s.Cores = of(func(t *trace.Task) (float64, bool) { return float64(t.Replicas) * t.Request.Cores.Float(), true })
	s.Memory = of(func(t *trace.Task) (float64, bool) {
		return float64(t.Replicas) * float64(t.Request.Memory), t.Request.Memory > 0
	})
	s.GPUs = of(func(t *trace.Task) (float64, bool) {
		return float64(t.Replicas) * t.Request.GPUs.Float(), t.Request.GPUs > 0
	})
	s.Duration = of(func(t *trace.Task) (float64, bool) { return t.Duration.Seconds(), true })
	if slices.ContainsFunc(tr.Tasks, func(t trace.Task) bool { return t.Estimate != t.Duration }) {
		s.Estimate = of(func(t *trace.Task) (float64, bool) { return t.Estimate.Seconds(), true })
	}
	s.RecordedWait = of(func(t *trace.Task) (float64, bool) { return t.RecordedWait.Seconds(), t.RecordedWait != units.Never })
}

// spreadOf sorts values, and returns nil if there are none.
func spreadOf(values []float64) *Spread {
	if len(values) == 0 {
		return nil
	}
	slices.Sort(values)
	at := func(share float64) float64 {
		rank := share * float64(len(values)-1)
		below := int(rank)
		return values[below] + (rank-float64(below))*(values[min(below+1, len(values)-1)]-values[below])
	}
	var sum float64
	for _, value := range values {
		sum += value
	}
	return &Spread{
		Tasks: len(values), Mean: sum / float64(len(values)),
		Min: at(0), P25: at(0.25), P50: at(0.5), P75: at(0.75), P95: at(0.95), P99: at(0.99), Max: at(1),
	}
}
