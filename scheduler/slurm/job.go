package slurm

import (
	"cmp"
	"slices"
	"strings"

	"github.com/simctl/simctl/scheduler"
	"github.com/simctl/simctl/scheduler/slurm/internal/priority"
)

// A job is the queue's note on a task, for one wait and the attempt that follows it.
type job struct {
	task    *scheduler.Task
	entries []entry        // one for each of its partitions
	begin   scheduler.Time // it may not start before
	array   string         // the id of its job array, if it is in one
	left    bool           // it waits no more, so the task may be another's

	ran    *entry // by which it started
	shares []share
	end    scheduler.Time // by its time limit
}

func jobOf(t *scheduler.Task) *job { return t.Note.(*job) }

// An entry is a job in one of its partitions.
type entry struct {
	*kind
	job   *job
	limit scheduler.Time
	priority.Job
	part *partition
	rank
}

// A kind is a shape that its entries share.
type kind struct {
	shape
	// In this round of the cycle's search, no job of the kind with so long a limit could start.
	round   int
	tooLong scheduler.Time
}

// A rank is an entry's place in the order.
type rank struct {
	level, priority int64 // the higher first
	submitted       scheduler.Time
	row, partition  int
}

func byRank(a, b *entry) int {
	switch {
	case a.level != b.level:
		return cmp.Compare(b.level, a.level)
	case a.priority != b.priority:
		return cmp.Compare(b.priority, a.priority)
	}
	return cmp.Or(cmp.Compare(a.submitted, b.submitted), cmp.Compare(a.row, b.row), cmp.Compare(a.partition, b.partition))
}

// A partition is the state of a priority.Part.
type partition struct {
	nodes    nodeSet
	waiting  int    // entries in the order
	closedBy *entry // in the main scheduler's last pass
}

// held reports whether a limit keeps the job from starting in this partition.
func (e *entry) held() bool {
	if len(e.job.entries) > 1 {
		e.Join()
	}
	return e.Task.Held()
}

// reservation returns the name of the reservation that the job runs in, or "".
func (e *entry) reservation() string {
	if e.Task.Job == nil {
		return ""
	}
	return e.Task.Job.Reservation
}

// sameArray reports whether two entries are of one job array in one partition, and so fare alike.
func (e *entry) sameArray(other *entry) bool {
	return other != nil && e.job.array != "" && e.job.array == other.job.array && e.kind == other.kind
}

// admit puts a job that may start into the order.
func (q *queue) admit(j *job) {
	t := j.task
	if array, _, ok := strings.Cut(t.ID, "_"); ok && t.Job != nil { // as sacct names an array's jobs
		j.array = array
	}
	_, longest := t.ExpectedRange()
	for _, in := range q.site.Submit(t) {
		e := entry{job: j, Job: in, limit: longest, part: q.partitionOf(in.Part)}
		e.Eligible = max(e.Eligible, j.begin)
		if most := in.Part.MaxTime; most > 0 && t.Estimate > most { // It has no limit of its own.
			e.limit = most
		}
		s := q.shapeOf(q.plan, t, in.Part.Name)
		if s.exclusive, s.view = in.Exclusive(), q.viewOf(&in); !q.fitsIdle(&s, *s.pool) {
			continue
		}
		if q.kinds[s] == nil {
			q.kinds[s] = &kind{shape: s}
		}
		e.kind, e.rank = q.kinds[s], rank{q.levelOf(&e), e.Priority(), e.Submitted(), t.Row, in.Part.Index}
		j.entries = append(j.entries, e)
	}
	q.sort()
	for i := range j.entries {
		e := &j.entries[i]
		at, _ := slices.BinarySearchFunc(q.order, e, byRank)
		q.order = slices.Insert(q.order, at, e)
		e.part.waiting++
		q.waiting++
	}
	if len(j.entries) > 0 {
		j.entries[0].Join()
	}
}

// leave takes a job out of the counts. Its entries stay in the order until they are swept.
func (q *queue) leave(j *job) {
	j.left = true
	for i := range j.entries {
		j.entries[i].part.waiting--
		q.waiting--
	}
}

// sweep drops the entries of jobs that have left from the first so many of the order.
func (q *queue) sweep(first int) {
	to := first
	for _, e := range slices.Backward(q.order[:first]) {
		if !e.job.left {
			to--
			q.order[to] = e
		}
	}
	clear(q.order[:to])
	q.order = q.order[to:]
}

// sort brings the order up to date with the priorities.
func (q *queue) sort() {
	if !q.unsorted {
		return
	}
	q.unsorted = false
	q.sweep(len(q.order))
	for _, e := range q.order {
		e.priority = e.Priority()
	}
	slices.SortFunc(q.order, byRank)
}

func (q *queue) shapeOf(p *scheduler.Plan, t *scheduler.Task, partition string) shape {
	s := shape{pool: q.pool(p.Hosts(), partition, t.Selector, t.Request), request: t.Request, replicas: t.Replicas}
	if t.DistinctHosts || t.Replicas == 1 || p.Internal().KeepsApart() {
		s.hosts = t.Replicas
	} else if t.Job != nil {
		s.hosts = t.Job.Hosts
	}
	return s
}

func (q *queue) partitionOf(part *priority.Part) *partition {
	for len(q.parts) <= part.Index {
		q.parts = append(q.parts, new(partition))
	}
	if q.parts[part.Index].nodes == nil {
		q.parts[part.Index].nodes = *q.pool(q.plan.Hosts(), part.Name, nil, scheduler.Resources{})
	}
	return q.parts[part.Index]
}

// levelOf returns what orders entries ahead of priority: that one may preempt the other, that one has a reservation, and the tier.
func (q *queue) levelOf(e *entry) int64 {
	const reserved, preempted = 1 << 32, 1 << 33
	level := int64(min(e.Part.Tier, reserved-1))
	if e.reservation() != "" {
		level += reserved
	}
	if q.rules.Preemption && q.byQOS {
		level -= preempted * q.preemptorsAbove(qosOf(e.Task))
	}
	return level
}
