package sim

import (
	"cmp"
	"slices"

	"github.com/simctl/simctl/internal/large"
	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/scheduler"
	"github.com/simctl/simctl/sim/internal/meter"
	"github.com/simctl/simctl/sim/internal/pace"
	"github.com/simctl/simctl/trace"
)

// A task is the state of one that is ready and has not ended.
type task struct {
	scheduler.Task
	record  TaskRecord
	energy  meter.Energy
	attempt meter.Attempt     // the one that is running, or else the next; it has loads only while it runs
	began   units.Time        // when that did, which is after Start if it had hosts to wake
	due     units.Time        // when the run next looks whether that has ended
	savedAt units.Time        // when its last suspension is complete
	inQueue bool              // the scheduler has it waiting
	holds   []scheduler.Cause // why it is withheld
	handle  handle
	oneLoad [1]meter.Load // holds the attempt's loads, unless it has several hosts
}

// A handle names a task until it next starts or ends. An event carries one, stays in
// its heap if the task moves on, and is then ignored.
type handle struct{ slot, version uint32 }

// A taskPool holds the tasks that are live. It uses those that have ended again, so that
// memory follows what is in the system and not the length of the trace.
type taskPool struct {
	byRow   []*task
	blocks  [][]task // not pointers to arrays, whose check for nil would read a cold cache line
	unused  [][blockSize]task
	spare   []*task
	tenants []scheduler.Tenant
	cfg     *Config
}

const blockSize = 256

func newTaskPool(cfg *Config) taskPool {
	p := taskPool{byRow: large.Make[*task](len(cfg.Trace.Tasks)), cfg: cfg}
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
		p.grow()
	}
	t := p.spare[len(p.spare)-1]
	p.spare = p.spare[:len(p.spare)-1]
	p.byRow[source.Row] = t

	t.Reset()
	t.ID, t.Row, t.Tenant, t.Priority = source.ID, int(source.Row), &p.tenants[source.Tenant], source.Priority
	t.Replicas, t.Request, t.Speed = int(source.Replicas), source.Request, source.Speed
	t.DistinctHosts = source.DistinctHosts && source.Replicas > 1
	t.Selector, t.AffinityGroup, t.IsolatedHosts = source.Selector, source.AffinityGroup, int(source.IsolatedHosts)
	t.Estimate, t.Expected = source.Estimate, p.cfg.Checkpoint.Length(source.Estimate)
	t.Preemptible, t.Kept = source.Preemptible && p.cfg.MaxPreemptions > 0, source.Kept
	t.Submit, t.Ready, t.Attempt, t.Job = source.Submit, now, 1, source.Job

	t.record.reset(source)
	t.energy, t.inQueue, t.holds = meter.Energy{}, false, t.holds[:0]
	t.attempt.Task, t.attempt.Progress = source, pace.Progress{}
	t.record.Ready, t.savedAt = now, 0
	return t
}

func (p *taskPool) grow() {
	if len(p.unused) == 0 {
		p.unused = large.Make[[blockSize]task](min(1+len(p.blocks), 128))
	}
	block := p.unused[0][:]
	p.unused = p.unused[1:]
	for i := range block {
		t := &block[i]
		t.handle.slot, t.attempt.Loads = uint32(len(p.blocks)*blockSize+i), t.oneLoad[:0]
		p.spare = append(p.spare, t)
	}
	p.blocks = append(p.blocks, block)
}

func (p *taskPool) put(t *task) {
	p.byRow[t.Row], t.record.Task = nil, nil
	t.handle.version++
	p.spare = append(p.spare, t)
}

func (p *taskPool) in(slot uint32) *task { return &p.blocks[slot/blockSize][slot%blockSize] }

// at returns the task, unless it has started or ended since.
func (p *taskPool) at(h handle) *task {
	if t := p.in(h.slot); t.handle == h {
		return t
	}
	return nil
}

// live returns the tasks that wait or run, by row.
func (p *taskPool) live() (live []*task) {
	for _, block := range p.blocks {
		for i := range block {
			if block[i].record.Task != nil {
				live = append(live, &block[i])
			}
		}
	}
	slices.SortFunc(live, func(a, b *task) int { return cmp.Compare(a.Row, b.Row) })
	return live
}

// reset makes r the record of a task to which nothing has happened.
func (r *TaskRecord) reset(source *trace.Task) {
	*r = TaskRecord{}
	r.Task, r.Ready, r.Start, r.Host = source, units.Never, units.Never, NoHost
}
