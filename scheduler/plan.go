package scheduler

import (
	"cmp"
	"math/rand/v2"
	"slices"
)

// A Plan is what a queue means to do in one pass. Its steps show in every HostView at once,
// but are tentative until committed, and only their net effect happens: a task that is evicted
// and then put back on the same hosts never notices. A pass ends with a commit.
type Plan struct {
	placer *placer
	driver Driver
	now    Time
	stream *rand.Rand

	log     []step
	vacated []replica // the places that the log's evictions left, end to end
}

// A step placed a task, or evicted it.
type step struct {
	task    *Task
	evicted bool
}

// A Mark is a point in a plan to go back to. It is valid until the next commit.
type Mark int

// Now returns the time of the pass.
func (p *Plan) Now() Time { return p.now }

// Hosts returns every host, up or down, in the topology's order. Do not change it.
func (p *Plan) Hosts() []HostView { return p.placer.hosts }

// Capacity returns the resources of the hosts that are up.
func (p *Plan) Capacity() Resources { return p.placer.capacity }

// Rand returns the queue's own random stream, which derives from the run's seed.
func (p *Plan) Rand() *rand.Rand { return p.stream }

// Place puts a task that is waiting or evicted on the hosts that the placement picks among
// those given. It reports false, and changes nothing, unless every replica finds one.
func (p *Plan) Place(t *Task, among HostSet) bool {
	if !p.placer.place(p.now, t, among) {
		return false
	}
	p.log = append(p.log, step{task: t})
	return true
}

// Evict takes all replicas of a placed task off their hosts.
func (p *Plan) Evict(t *Task) {
	p.log = append(p.log, step{task: t, evicted: true})
	p.vacated = append(p.vacated, t.placed...)
	p.placer.release(t)
}

// Mark returns the plan's present point.
func (p *Plan) Mark() Mark { return Mark(len(p.log)) }

// Undo takes back every step since m.
func (p *Plan) Undo(m Mark) {
	for _, s := range slices.Backward(p.log[m:]) {
		if !s.evicted {
			p.placer.release(s.task)
			continue
		}
		from := len(p.vacated) - s.task.Replicas
		for _, at := range p.vacated[from:] {
			p.placer.add(s.task, at)
		}
		p.vacated = p.vacated[:from]
	}
	p.log = p.log[:m]
}

// Commit makes the plan so far happen: running tasks that it left off their hosts are preempted,
// and then those that it left newly placed start. Commit after each decision that is final, so
// that an Observer knows of it when the next is made.
func (p *Plan) Commit() {
	vacated := p.vacated
	for _, s := range p.log {
		t := s.task
		var from []replica
		if s.evicted {
			from, vacated = vacated[:t.Replicas], vacated[t.Replicas:]
		}
		if t.noted {
			continue
		}
		// A task's first step tells whether it was running.
		t.noted = true
		if s.evicted && !sameHosts(from, t.placed) {
			p.tell(t, from, Released)
			t.running = false
			t.Attempt++
			p.driver.Preempt(t)
		}
	}
	for _, s := range p.log {
		t := s.task
		t.noted = false
		if t.Placed() && !t.running {
			t.running, t.Start = true, p.now
			p.tell(t, t.placed, Placed)
			p.driver.Start(t)
		}
	}
	p.log, p.vacated = p.log[:0], p.vacated[:0]
}

func (p *Plan) tell(t *Task, replicas []replica, kind ChangeKind) {
	for _, at := range replicas {
		p.placer.notify(p.now, at.host, Change{kind, t})
	}
}

// sameHosts reports whether a and b put as many replicas on each host.
func sameHosts(a, b []replica) bool {
	equal := func(x, y replica) bool { return x.host == y.host }
	if same := slices.EqualFunc(a, b, equal); same || len(a) != len(b) || len(a) == 1 {
		return same
	}
	byHost := func(x, y replica) int { return cmp.Compare(x.host.index, y.host.index) }
	return slices.EqualFunc(slices.SortedFunc(slices.Values(a), byHost), slices.SortedFunc(slices.Values(b), byHost), equal)
}
