package output

import (
	"maps"
	"slices"

	"github.com/simctl/simctl/internal/label"
	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/internal/waits"
	"github.com/simctl/simctl/sim"
)

// PartitionWaits sets the waits of one partition's tasks beside those that the real system
// recorded for them, in seconds. It covers the tasks that the summary's waits do, and that have both.
// Where the trace has jobs as they were submitted, a wait is that to the first start, and every job that started counts.
type PartitionWaits struct {
	Partition    string  `json:"partition"` // empty for the tasks that name none
	Tasks        int     `json:"tasks"`
	Mean         float64 `json:"wait_mean_s"`
	P95          float64 `json:"wait_p95_s"`
	RecordedMean float64 `json:"recorded_wait_mean_s"`
	RecordedP95  float64 `json:"recorded_wait_p95_s"`
}

// FarApart reports whether the simulated mean is off by more than a fifth of the recorded one, and by more than 30 s.
func (w PartitionWaits) FarApart() bool { return w.gap().Wide() }

func (w PartitionWaits) gap() waits.Gap {
	return waits.Gap{Partition: w.Partition, Tasks: w.Tasks, Simulated: w.Mean, Recorded: w.RecordedMean}
}

// recordedWaits collects simulated and recorded waits by partition.
type recordedWaits struct {
	warmup     units.Time
	toStart    bool // a wait ends at the first start
	partitions map[string]*[2]waits.List
}

// watch has the sink's tasks pass through r, if any task of the run has a recorded wait.
func (r *recordedWaits) watch(cfg *sim.Config, sink *sim.Sink) {
	for i := range cfg.Trace.Tasks {
		if cfg.Trace.Tasks[i].RecordedWait == units.Never {
			continue
		}
		r.warmup, r.toStart, r.partitions = cfg.Warmup, cfg.Trace.WaitsToFirstStart, map[string]*[2]waits.List{}
		next := sink.Task
		sink.Task = func(t *sim.TaskRecord) error {
			if r.add(t); next == nil {
				return nil
			}
			return next(t)
		}
		return
	}
}

func (r *recordedWaits) add(t *sim.TaskRecord) {
	wait, counts := t.Wait, t.State == sim.Completed
	if r.toStart {
		wait, counts = t.Start-t.Task.Submit, t.Attempts > 0
	}
	if !counts || t.Ready < r.warmup || t.Task.RecordedWait == units.Never {
		return
	}
	name := t.Task.Selector.Choice(label.Partition)
	if r.partitions[name] == nil {
		r.partitions[name] = new([2]waits.List)
	}
	r.partitions[name][0].Add(wait)
	r.partitions[name][1].Add(t.Task.RecordedWait)
}

// report puts the comparison in a run's record, with a warning if the two are far apart.
func (r *recordedWaits) report(record *Record) {
	record.WaitsToStart = r.toStart
	var gaps []waits.Gap
	for _, name := range slices.Sorted(maps.Keys(r.partitions)) {
		simulated, recorded := r.partitions[name][0].Describe(), r.partitions[name][1].Describe()
		w := PartitionWaits{name, simulated.Count, simulated.Mean, simulated.P95, recorded.Mean, recorded.P95}
		record.Partitions, gaps = append(record.Partitions, w), append(gaps, w.gap())
	}
	if warning := waits.Warning(gaps); warning != "" {
		record.Warnings = append(record.Warnings, warning)
	}
}
