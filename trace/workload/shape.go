// Package workload makes the trace that a run replays: it generates synthetic ones, and
// cuts and stretches any.
//
// This package is not part of the compatibility promise.
package workload

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/simctl/simctl/internal/random"
	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/trace"
)

// A Shape cuts and stretches a trace. Its steps apply in the order of its fields.
type Shape struct {
	From, To units.Time // the submissions to keep; To is not included
	Sample   float64    // the share of tasks to keep; workflows stay whole
	ByLoad   bool       // Sample is a share of the usage times the duration, not of the tasks
	Skip     int        // leaves out the first so many by submission
	Limit    int        // keeps the next so many
	Load     float64    // divides submission times
}

// Whole changes nothing.
var Whole = Shape{From: math.MinInt64, To: units.Never, Sample: 1, Limit: math.MaxInt, Load: 1}

// Apply returns the shaped trace, whose time zero is the first submission kept, and the
// number of tasks that were left out only because a parent was. It does not change tr.
func (s Shape) Apply(tr *trace.Trace, seed int64) (_ *trace.Trace, orphans int, _ error) {
	if s == Whole {
		return tr, 0, nil
	}
	c := cut{tasks: tr.Tasks, kept: make([]bool, len(tr.Tasks))}
	for i := range tr.Tasks {
		c.kept[i] = s.From <= tr.Tasks[i].Submit && tr.Tasks[i].Submit < s.To
	}
	orphans = c.dropOrphans()
	if s.Sample < 1 && s.ByLoad {
		c.sample(s.Sample, seed, func(t *trace.Task) float64 { return load(tr, t) })
	} else if s.Sample < 1 {
		c.sample(s.Sample, seed, func(*trace.Task) float64 { return 1 })
	}
	c.limit(s.Skip, s.Limit)
	orphans += c.dropOrphans()
	shaped, err := c.extract(tr, s.Load)
	return shaped, orphans, err
}

// The speeds at which tasks without fragments are weighed, since a sample depends on no topology.
const coreMHz, gpuMHz = 2000, 1000

// load returns a task's CPU and GPU usage over its duration, in MHz times ms.
func load(tr *trace.Trace, t *trace.Task) (sum float64) {
	if t.Fragments.Len() == 0 {
		mhz := float64(t.Request.Cores.Float()*coreMHz) + float64(t.Request.GPUs.Float()*gpuMHz)
		sum = mhz * t.Utilization * float64(t.Duration)
	}
	for i := t.Fragments.From; i < t.Fragments.To; i++ {
		mhz := tr.Fragments[i].CPU
		if tr.GPUUsage != nil {
			mhz += tr.GPUUsage[i]
		}
		sum += float64(float64(mhz) * float64(tr.Fragments[i].Duration))
	}
	return sum * float64(t.Replicas)
}

// A cut marks the tasks that are still kept.
type cut struct {
	tasks []trace.Task
	kept  []bool
}

// dropOrphans drops the descendants of the tasks that are dropped, and counts them.
func (c *cut) dropOrphans() (count int) {
	children := map[int32][]int32{}
	var gone []int32
	for i := range c.tasks {
		for _, parent := range c.tasks[i].Parents {
			if children[parent] = append(children[parent], int32(i)); !c.kept[parent] {
				gone = append(gone, parent)
			}
		}
	}
	for i := 0; i < len(gone); i++ {
		for _, child := range children[gone[i]] {
			if c.kept[child] {
				c.kept[child], gone = false, append(gone, child)
				count++
			}
		}
		delete(children, gone[i])
	}
	return count
}

// sample takes workflows in a seeded order until it has the share of the tasks' weight. With
// one seed, a larger share therefore holds a smaller one.
func (c *cut) sample(share float64, seed int64, weight func(*trace.Task) float64) {
	root := c.workflows()
	size, total := make([]float64, len(c.tasks)), 0.0
	for i, kept := range c.kept {
		if kept {
			w := weight(&c.tasks[i])
			size[root[i]] += w
			total += w
		}
	}
	taken, wanted := make([]bool, len(c.tasks)), math.Round(share*total)
	for _, workflow := range random.Seed(seed).Name("sample").Stream().Perm(len(c.tasks)) {
		taken[workflow] = wanted > 0
		wanted -= size[workflow]
	}
	for i := range c.kept {
		c.kept[i] = c.kept[i] && taken[root[i]]
	}
}

// workflows returns, for each task that is kept, one that stands for all those linked to it.
func (c *cut) workflows() []int32 {
	root := make([]int32, len(c.tasks))
	for i := range root {
		root[i] = int32(i)
	}
	find := func(i int32) int32 {
		for root[i] != i {
			root[i] = root[root[i]]
			i = root[i]
		}
		return i
	}
	for i := range c.tasks {
		for _, parent := range c.tasks[i].Parents {
			if c.kept[i] {
				root[find(int32(i))] = find(parent)
			}
		}
	}
	for i := range root {
		root[i] = find(int32(i))
	}
	return root
}

func (c *cut) limit(skip, n int) {
	seen := 0
	for i, kept := range c.kept {
		if kept {
			c.kept[i] = seen >= skip && seen-skip < n
			seen++
		}
	}
}

// extract returns a trace of the tasks that are kept, submitted load times as fast.
func (c *cut) extract(tr *trace.Trace, load float64) (*trace.Trace, error) {
	shaped := *tr
	shaped.Tasks = nil
	first := slices.Index(c.kept, true)
	if first < 0 {
		return &shaped, nil
	}
	zero := c.tasks[first].Submit
	if !tr.Origin.IsZero() {
		shaped.Origin = time.UnixMilli(tr.Origin.UnixMilli() + int64(zero)).UTC()
	} else if !tr.ImpliedOrigin.IsZero() {
		shaped.ImpliedOrigin = time.UnixMilli(tr.ImpliedOrigin.UnixMilli() + int64(zero)).UTC()
	}

	type pick struct {
		submit     units.Time
		row, index int32
	}
	var picks []pick
	rowsBefore := make([]int32, len(c.tasks)+1) // that are kept
	for i, kept := range c.kept {
		if t := &c.tasks[i]; kept {
			submit := float64(t.Submit-zero) / load
			if submit > float64(units.MaxTime) {
				return nil, fmt.Errorf("a load of %g spreads the submissions past the limit of 1000 years", load)
			}
			picks = append(picks, pick{units.RoundDown[units.Time](submit), t.Row, int32(i)})
			rowsBefore[t.Row+1] = 1
		}
	}
	for row := range c.tasks {
		rowsBefore[row+1] += rowsBefore[row]
	}
	slices.SortFunc(picks, func(a, b pick) int { return cmp.Or(cmp.Compare(a.submit, b.submit), cmp.Compare(a.row, b.row)) })
	position := make([]int32, len(c.tasks))
	for i, p := range picks {
		position[p.index] = int32(i)
	}

	shaped.Tasks = make([]trace.Task, len(picks))
	for i, p := range picks {
		t := c.tasks[p.index]
		t.Details = moved(t.Details, p.submit-t.Submit, position)
		t.Submit, t.Row = p.submit, rowsBefore[p.row]
		shaped.Tasks[i] = t
	}
	return &shaped, nil
}

// moved returns the details of a task whose submission shifts, and whose parents have new
// positions. A deadline keeps its distance from the submission.
func moved(d *trace.Details, shift units.Time, position []int32) *trace.Details {
	if d.Deadline == units.Never && len(d.Parents) == 0 {
		return d
	}
	own := *d
	if own.Deadline != units.Never {
		own.Deadline += shift
	}
	own.Parents = nil
	for _, parent := range d.Parents {
		own.Parents = append(own.Parents, position[parent])
	}
	return &own
}
