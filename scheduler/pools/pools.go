// Package pools is the queue of Apache Storm's multitenant scheduler. A tenant with a quota of
// hosts gives each of its tasks hosts of its own; all other tenants' tasks share hosts.
//
// What a host runs says which pool it is in: the free pool if nothing, and otherwise its
// tenant's isolated pool or the shared one, which Storm calls the default pool.
package pools

import (
	"cmp"
	"errors"
	"slices"

	"github.com/simctl/simctl/scheduler"
	"github.com/simctl/simctl/scheduler/internal/tasktree"
	"github.com/simctl/simctl/scheduler/internal/waitlist"
)

type options struct {
	Slots int `yaml:"slots" help:"how many replicas a host runs at most" min:"1"`
}

// Plugin describes the queue.
func Plugin() scheduler.Plugin {
	return scheduler.QueuePlugin("pools", "Storm's multitenant scheduler: hosts of their own for tenants with a quota, shared hosts for the rest",
		options{Slots: 4}, newQueue).
		WithRules(scheduler.Rules{Backfill: scheduler.BackfillGreedy, Preemption: true}).
		WithTraits(scheduler.Traits{IsolatedHosts: true, PicksHosts: true})
}

type queue struct {
	gate     *scheduler.Gate
	hosts    hostPools
	empty    hostPools // of the plan on which tasks are admitted
	classes  waitlist.Classes
	isolated []*backlog // one for each tenant with a quota, by name
	shared   *backlog

	serving *backlog
	turn    turn
}

func newQueue(o options, rules scheduler.Rules) (scheduler.Queue, error) {
	if rules.Backfill == scheduler.BackfillEasy {
		return nil, errors.New("the queue pools cannot backfill by easy, since it reserves no hosts; use greedy or none")
	}
	q := &queue{
		gate: scheduler.NewGate(rules), shared: newBacklog(nil),
		hosts: hostPools{slots: o.Slots, preemption: rules.Preemption}, empty: hostPools{slots: o.Slots},
	}
	if q.gate.Open() {
		q.turn.wanted = func(l *line, least *tasktree.Need) bool {
			return (l.limited == nil || l.limited.Allows(least.Total())) && q.mayPlace(l, least)
		}
	}
	return q, nil
}

func isolated(t *scheduler.Task) bool { return t.Tenant.IsolatedHosts != nil }

func (q *queue) Add(t *scheduler.Task) { q.backlog(t).add(t, q.classes.Of(t)) }

func (q *queue) Remove(t *scheduler.Task) {
	q.backlog(t).remove(t)
	q.gate.Forget(t)
}

func (q *queue) backlog(t *scheduler.Task) *backlog {
	if !isolated(t) {
		return q.shared
	}
	i, found := slices.BinarySearchFunc(q.isolated, t.Tenant.Name, func(b *backlog, name string) int { return cmp.Compare(b.tenant.Name, name) })
	if !found {
		q.isolated = slices.Insert(q.isolated, i, newBacklog(t.Tenant))
	}
	return q.isolated[i]
}

// Pass serves the shared pool last, so that the tasks which lose their hosts try again at once.
func (q *queue) Pass(p *scheduler.Plan) scheduler.Time {
	q.hosts.use(p)
	for again := true; again; {
		again = false
		q.gate.Begin()
		for _, b := range q.isolated {
			if len(b.nodes) > 0 && (!q.gate.Open() || b.asking > 0 || q.hosts.allowance(b.tenant) > 0) {
				again = q.serveIsolated(p, b) || again
			}
		}
	}
	q.serving = q.shared
	q.turn.from(q.shared, tasktree.First)
	for q.startNext(p, q.hosts.share) != nil {
		p.Commit()
	}
	return scheduler.Never
}

// serveIsolated gives one tenant its turn. Nothing is final before the turn ends, since a
// later task may take the hosts that an earlier one has just been given. It reports whether
// a task lost isolated hosts, which those that have had their turn could not take, and may now.
func (q *queue) serveIsolated(p *scheduler.Plan, b *backlog) (freed bool) {
	var displaced []eviction // from the shared pool
	q.serving = b
	for from := tasktree.First; ; {
		// A start may free hosts too, so what did not fit before it says nothing after it.
		q.turn.from(b, from)
		started := q.startNext(p, q.hosts.isolate)
		if started == nil {
			break
		}
		from = after(keyOf(started))
		for _, e := range q.hosts.evicted {
			if isolated(e.task) {
				q.Add(e.task)
				freed = true
			} else {
				displaced = append(displaced, e)
			}
		}
	}
	for _, e := range displaced {
		q.hosts.giveBack(e)
	}
	for _, t := range p.Commit() {
		if !isolated(t) {
			q.Add(t)
		}
	}
	return freed
}

// mayPlace reports whether a task of the pool that is being served may get hosts.
func (q *queue) mayPlace(l *line, least *tasktree.Need) bool {
	if q.serving == q.shared {
		return q.hosts.mayShare(least)
	}
	return q.hosts.mayIsolate(q.serving.tenant, l.hosts, least)
}

// startNext goes on through the turn until place succeeds, and returns that task, or else nil.
func (q *queue) startNext(p *scheduler.Plan, place func(*scheduler.Task) bool) (started *scheduler.Task) {
	for started == nil && !q.gate.Closed() {
		n := q.turn.next()
		if n == nil {
			break
		}
		switch t, l := n.Value.task, n.Value.line; {
		case !q.gate.Admits(t):
			if !t.Held() { // Its kind is all in a closed partition.
				continue
			}
		case q.mayPlace(l, &n.Need) && place(t):
			q.gate.Started(t)
			q.serving.remove(t)
			started = t
		case q.gate.Missed(p, t):
			q.serving.remove(t)
		case q.gate.Open() && !p.Filtered() && l.Bounds().Alike():
			continue
		}
		q.turn.resume(n.Value.line, after(n.Key))
	}
	return started
}

// Refusal tries the task on the empty hosts, and notes if only the roomiest will do for it.
func (q *queue) Refusal(empty *scheduler.Plan, t *scheduler.Task) string {
	hosts := &q.empty
	hosts.use(empty)
	if !isolated(t) {
		if t.Replicas == 1 || hosts.share(t) {
			return ""
		}
		return "its replicas need more slots than the hosts that fit them have"
	}
	switch quota := *t.Tenant.IsolatedHosts; {
	case quota == 0:
		return "its tenant's isolated_hosts is 0"
	case hostsAsked(t) > quota:
		return "asks for more isolated hosts than its tenant may have"
	}
	for _, note := range []any{nil, needsRoomiest{}} {
		t.Note = note
		if hosts.isolate(t) {
			if t.Replicas > 1 && hosts.sleepReorders {
				t.Note = needsRoomiest{}
			}
			return ""
		}
	}
	if hostsAsked(t) > 0 {
		return "the hosts that fit it are too few, or have too few slots or too little room, for its isolated_hosts"
	}
	return "its replicas need more slots or room than its tenant's isolated hosts can have"
}

// Explain blames the quota if the task would get its hosts without one.
func (q *queue) Explain(p *scheduler.Plan, t *scheduler.Task) scheduler.Hold {
	hosts := &q.hosts
	if !isolated(t) {
		return q.gate.Explain(t, hosts.share(t))
	}
	hasRoom := hosts.isolate(t)
	hosts.beyondQuota = len(p.Hosts())
	defer func() { hosts.beyondQuota = 0 }()
	if !hasRoom && hosts.isolate(t) {
		return scheduler.Hold{Cause: scheduler.HeldByQuota}
	}
	return q.gate.Explain(t, hasRoom)
}

// ByShare never holds: tenants take their turns by name.
func (*queue) ByShare(_, _ *scheduler.Task) bool { return false }

// Report counts the hosts that run a replica of each tenant's, whether or not it shares them.
func (q *queue) Report(p *scheduler.Plan, standings []scheduler.Standing) {
	for i := range standings {
		standings[i].HostsHeld = scheduler.Figure{Valid: true}
	}
	countedOn := make([]*scheduler.HostView, len(standings))
	for i := range p.Hosts() {
		h := &p.Hosts()[i]
		for _, t := range h.Replicas() {
			if tenant := t.Tenant.Index; countedOn[tenant] != h {
				countedOn[tenant] = h
				standings[tenant].HostsHeld.Value++
			}
		}
	}
}
