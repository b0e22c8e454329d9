package sim

import (
	"cmp"
	"slices"

	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/scheduler"
	"github.com/simctl/simctl/sim/internal/meter"
	"github.com/simctl/simctl/trace"
)

// A task is the state of one that is ready and has not ended.
type task struct {
	scheduler.Task
	record  TaskRecord
	energy  meter.Energy
	attempt meter.Attempt // the one that is running, or else the next; it has loads only while it runs
	due     units.Time    // when the run next looks whether that has ended
	held    bool          // back from the scheduler, until carbon is low
}

// A stage names a task while it has made so many attempts. An event carries one, stays in
// its heap if the task moves on, and is then ignored.
type stage struct{ row, attempts int32 }

func (t *task) stage() stage { return stage{int32(t.Row), t.record.Attempts} }

// A taskPool holds the tasks that are live. It uses those that have ended again, so that
// memory follows what is in the system and not the length of the trace.
type taskPool struct {
	byRow   []*task
	all     []*task
	spare   []*task
	tenants []scheduler.Tenant
	cfg     *Config
}

func newTaskPool(cfg *Config) taskPool {
	p := taskPool{byRow: make([]*task, len(cfg.Trace.Tasks)), cfg: cfg}
	for i, name := range cfg.Trace.Tenants {
		terms := cfg.Tenants[name]
		terms.Weight = cmp.Or(terms.Weight, 1)
		p.tenants = append(p.tenants, scheduler.Tenant{Name: name, Index: i, Terms: terms})
	}
	return p
}

// get returns the state of a task that becomes ready now.
func (p *taskPool) get(now units.Time, source *trace.Task) *task {
	if len(p.spare) == 0 {
		block := make([]task, 64)
		for i := range block {
			p.all, p.spare = append(p.all, &block[i]), append(p.spare, &block[i])
		}
	}
	t := p.spare[len(p.spare)-1]
	p.spare = p.spare[:len(p.spare)-1]
	p.byRow[source.Row] = t

	t.Reset(&scheduler.Task{
		ID: source.ID, Row: int(source.Row), Tenant: &p.tenants[source.Tenant], Priority: source.Priority,
		Replicas: int(source.Replicas), Request: source.Request, Estimate: source.Estimate,
		Selector: source.Selector, AffinityGroup: source.AffinityGroup, Speed: source.Speed,
		IsolatedHosts: int(source.IsolatedHosts), Preemptible: source.Preemptible && p.cfg.MaxPreemptions > 0,
		Kept: source.Kept, Ready: now, Attempt: 1, Expected: p.cfg.Checkpoint.Length(source.Estimate),
	})
	t.record, t.energy, t.held = newRecord(source), meter.Energy{}, false
	t.attempt.Task, t.attempt.Saved = source, 0
	t.record.Ready = now
	return t
}

func (p *taskPool) put(t *task) {
	p.byRow[t.Row], t.record.Task = nil, nil
	p.spare = append(p.spare, t)
}

// at returns the task, if it is still at that stage.
func (p *taskPool) at(s stage) *task {
	if t := p.byRow[s.row]; t != nil && t.record.Attempts == s.attempts {
		return t
	}
	return nil
}

// live returns the tasks that wait or run, by row.
func (p *taskPool) live() []*task {
	live := slices.DeleteFunc(slices.Clone(p.all), func(t *task) bool { return t.record.Task == nil })
	slices.SortFunc(live, func(a, b *task) int { return cmp.Compare(a.Row, b.Row) })
	return live
}

// newRecord returns the record of a task to which nothing has happened.
func newRecord(source *trace.Task) TaskRecord {
	return TaskRecord{Task: source, Ready: units.Never, Start: units.Never, Host: NoHost}
}
