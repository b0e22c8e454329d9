package slurm

import (
	"cmp"
	"slices"

	"github.com/simctl/simctl/internal/label"
	"github.com/simctl/simctl/scheduler"
	"github.com/simctl/simctl/scheduler/slurm/internal/priority"
)

// requeueDelay is how long a job that lost its nodes may not start: until its credential has expired.
const requeueDelay = 121 * scheduler.Second

type queue struct {
	options
	rules scheduler.Rules
	byQOS bool
	site  *priority.Site

	plan  *scheduler.Plan // nil until the first pass
	watch *scheduler.Watch
	chooser
	kinds   map[shape]*kind
	parts   []*partition // by priority.Part.Index
	windows []window

	arrived  []*job // not yet in the order, by their begin
	order    []*entry
	waiting  int // entries in the order whose jobs have not left
	unsorted bool

	timers
	power
	future
	cycle
	preemption
	among, open nodeSet // scratch
}

var _ interface {
	scheduler.Tracker
	scheduler.Observer
	scheduler.Admitter
	scheduler.Explainer
	scheduler.Reporter
	scheduler.Booker
} = (*queue)(nil)

func (*queue) Books() {}

func (q *queue) Report(p *scheduler.Plan, standings []scheduler.Standing) {
	q.site.Report(p, standings)
}

func (q *queue) Add(t *scheduler.Task) {
	j := &job{task: t}
	if earlier, ok := t.Note.(*job); ok {
		j.begin = earlier.begin
	}
	t.Note = j
	at := len(q.arrived)
	for at > 0 && q.arrived[at-1].begin > j.begin {
		at--
	}
	q.arrived = slices.Insert(q.arrived, at, j)
}

func (q *queue) Remove(t *scheduler.Task) {
	if i := slices.Index(q.arrived, jobOf(t)); i >= 0 {
		q.arrived = slices.Delete(q.arrived, i, i+1)
	}
	q.leave(jobOf(t))
	q.events |= changed
}

func (q *queue) Started(now scheduler.Time, t *scheduler.Task) {
	j := jobOf(t)
	j.end = now + min(q.plan.Delay(t)+j.ran.limit, t.Expected) // Its hosts may be faster than was planned for.
	q.site.Started(now, &j.ran.Job)
	q.expect(j)
	q.expose(j)
	q.events |= changed
}

func (q *queue) Stopped(now scheduler.Time, t *scheduler.Task) {
	j := jobOf(t)
	j.begin = now + requeueDelay
	q.site.Stopped(now, &j.ran.Job)
	q.forget(j)
	q.shelter(j)
	q.events |= freed
}

func (q *queue) HostChanged(_ scheduler.Time, _ *scheduler.HostView, change scheduler.Change) {
	if change.Kind == scheduler.Failed || change.Kind == scheduler.Restarted {
		q.events |= freed
	}
}

func (q *queue) Refusal(empty *scheduler.Plan, t *scheduler.Task) string {
	partitions := t.Selector.Values(label.Partition)
	if reason := q.site.Refusal(t); reason != "" || len(partitions) <= 1 && (t.Job == nil || t.Job.Hosts == 0) {
		return reason // That it fits the hosts is known.
	}
	q.survey(empty)
	for n := range empty.Hosts() {
		q.open.put(n, empty.Hosts()[n].Up())
	}
	for _, in := range q.site.Submit(t) {
		if s := q.shapeOf(empty, t, in.Part.Name); q.fitsIdle(&s, q.among.both(*s.pool, q.open)) {
			return ""
		}
	}
	if len(partitions) > 1 {
		return "fits none of its partitions alone"
	}
	return "its replicas do not fit the number of hosts that it asks for"
}

// Err makes the queue a [scheduler.Fallible].
func (q *queue) Err() error {
	if q.cluster == nil {
		return nil
	}
	return q.err
}

// survey learns what never changes about the hosts.
func (q *queue) survey(p *scheduler.Plan) {
	if q.cluster == nil {
		q.cluster, q.kinds = newCluster(p.Hosts()), map[shape]*kind{}
		q.among, q.open = q.newSet(), q.newSet()
		q.future = future{onNode: make([][]release, len(q.nodes)), free: make([]scheduler.Resources, len(q.nodes)), roomy: q.newSet()}
	}
}

// attach begins the run.
func (q *queue) attach(p *scheduler.Plan) {
	q.survey(p)
	q.plan, q.watch = p, p.Watch()
	q.windows = q.windowsOf(p)
	q.drawPhases()
	if p.Capped() {
		q.profile, q.powerVersion = p.Profile(), p.Internal().PowerVersion()
	}
}

// look brings the views up to date with the plan.
func (q *queue) look() {
	for _, h := range q.watch.Changed() {
		q.read(h)
	}
}

func (q *queue) Pass(p *scheduler.Plan) (wake scheduler.Time) {
	q.prepare(p)
	q.runTimers()
	return q.wake()
}

// prepare takes in what has happened since the last pass.
func (q *queue) prepare(p *scheduler.Plan) {
	if q.plan == nil {
		q.attach(p)
	}
	q.catchUp()
	if q.site.Advance(p) {
		q.unsorted = true
		q.events |= reordered
	}
	q.look()
	for len(q.arrived) > 0 && q.arrived[0].begin <= p.Now() {
		j := q.arrived[0]
		q.arrived = q.arrived[1:]
		if q.admit(j); j.begin == 0 {
			q.events |= submitted
		} else {
			q.events |= reordered // Nothing tells Slurm that the time has come.
		}
	}
}

// start starts a job on some of these nodes, if need be in the place of others, and reports whether it could.
// Waking its nodes must not take it into the plans of a chart, if one is given.
func (q *queue) start(e *entry, among nodeSet, plans *chart) bool {
	p, mark := q.plan, q.plan.Mark()
	shares := q.now(&e.shape, q.views[0], among)
	var kept *scheduler.Reservation
	if plans != nil {
		kept = q.powerAhead(e)
	}
	if shares == nil && e.view.preempts != nil {
		for _, victim := range q.victims(e, among) {
			p.Evict(victim.task)
		}
		q.look()
		shares = q.now(&e.shape, q.views[0], among)
	}
	if shares == nil || !q.place(e, shares, among) || plans != nil && q.wakesInto(e, plans) || kept != nil && !kept.Internal().LeavesPower(e.Task) {
		p.Undo(mark)
		q.look()
		return false
	}
	q.commit(e)
	return true
}

func (q *queue) wakesInto(e *entry, plans *chart) bool {
	now, delay := q.plan.Now(), q.plan.Delay(e.Task)
	return delay > 0 && plans.collides(sharesOf(e.Task), now, now+delay+e.limit)
}

// place puts a job on the nodes chosen. Where a filter or a shared GPU rules those out, the placement chooses.
func (q *queue) place(e *entry, shares []share, among nodeSet) bool {
	p, mark, placed := q.plan, q.plan.Mark(), true
	slices.SortFunc(shares, func(a, b share) int { return cmp.Compare(a.node, b.node) })
	for _, s := range shares {
		for i := 0; placed && i < s.replicas; i++ {
			placed = p.PlaceReplicaOn(e.Task, &p.Hosts()[s.node])
		}
	}
	if placed {
		return true
	}
	p.Undo(mark)
	return p.Place(e.Task, func(h *scheduler.HostView) bool {
		return among.has(h.Index()) && e.places(q.views[0].free[h.Index()], &q.nodes[h.Index()]) > 0
	}) && (e.hosts == 0 || len(sharesOf(e.Task)) == e.hosts)
}

// commit starts a job that is placed, and deals with its victims.
func (q *queue) commit(e *entry) {
	e.job.ran, e.job.shares = e, sharesOf(e.Task)
	q.leave(e.job)
	q.keptPower = nil
	for _, victim := range q.plan.Commit() {
		if jobOf(victim).ran.Preempted(q.byQOS) == priority.Cancel {
			q.plan.Cancel(victim)
		} else {
			q.Add(victim)
		}
	}
	q.look()
}

// sharesOf returns where a task is placed, by node.
func sharesOf(t *scheduler.Task) (shares []share) {
	for h := range t.Hosts() {
		at, found := slices.BinarySearchFunc(shares, h.Index(), func(s share, n int) int { return cmp.Compare(s.node, n) })
		if !found {
			shares = slices.Insert(shares, at, share{node: h.Index()})
		}
		shares[at].replicas++
	}
	return shares
}
