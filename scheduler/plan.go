package scheduler

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
)

// A Plan is what a queue means to do in one pass. Its steps show in every HostView and Tenant at
// once, but are tentative until committed, and only their net effect happens: a task that is evicted
// and then put back on the same hosts never notices. A pass ends with a commit.
type Plan struct {
	placer  *placer
	driver  Driver
	tracker Tracker  // the queue, if it is one
	profile *Profile // nil unless the queue has asked for it
	tenants []Tenant
	largest Resources // of the requests of the tasks that have entered the queue
	maxWait Time
	now     Time
	stream  *rand.Rand

	log       []step
	vacated   []replica // the places that the log's evictions left, end to end
	preempted []*Task
}

// A step placed some of a task's replicas, or evicted them all.
type step struct {
	task     *Task
	replicas int
	evicted  bool
	earlier  int // the task's vacated before this eviction
}

// A Mark is a point in a plan to go back to. It is valid until the next commit.
type Mark int

// Now returns the time of the pass.
func (p *Plan) Now() Time { return p.now }

// Hosts returns every host, up or down, in the topology's order. Do not change it.
func (p *Plan) Hosts() []HostView { return p.placer.hosts }

// Tenants returns every tenant, by its Index. Do not change it.
func (p *Plan) Tenants() []Tenant { return p.tenants }

// Capacity returns the resources of the hosts that are up.
func (p *Plan) Capacity() Resources { return p.placer.capacity }

// Headroom returns what may still be allocated on all hosts together.
func (p *Plan) Headroom() Resources { return p.placer.headroom }

// Rand returns the queue's own random stream, which derives from the run's seed.
func (p *Plan) Rand() *rand.Rand { return p.stream }

// Place puts a task that is waiting or evicted on the hosts that the placement picks among
// those given. It reports false, and changes nothing, if the task is Held or any replica finds no host.
func (p *Plan) Place(t *Task, among HostSet) bool {
	if t.Held() || !p.placer.place(p.now, t, among) {
		return false
	}
	p.log = append(p.log, step{task: t, replicas: t.Replicas})
	return true
}

// Fits reports whether Place would find hosts for a task, its tenant's limit aside. It changes nothing.
func (p *Plan) Fits(t *Task) bool {
	fits := p.placer.place(p.now, t, nil)
	p.placer.takeBack(t, len(t.placed))
	return fits
}

// PlaceReplica is Place for the task's next replica alone. By the next commit, a task must
// have all its replicas placed or none.
func (p *Plan) PlaceReplica(t *Task, among HostSet) bool {
	return !t.Held() && p.addReplica(t, p.placer.choose(p.placer.next(p.now, t, among)), anyDevice)
}

// PlaceReplicaOn is PlaceReplica with a host of the queue's choosing, which must be Eligible.
func (p *Plan) PlaceReplicaOn(t *Task, h *HostView) bool {
	return !t.Held() && p.Eligible(t, h) && p.addReplica(t, h, anyDevice)
}

// Eligible reports whether the task's next replica fits a host and passes every filter there.
func (p *Plan) Eligible(t *Task, h *HostView) bool { return p.placer.next(p.now, t, nil).eligible(h) }

func (p *Plan) addReplica(t *Task, h *HostView, device int) bool {
	if h == nil {
		return false
	}
	if device == anyDevice {
		device = p.placer.device(p.now, t, h)
	}
	p.placer.add(t, replica{h, device})
	p.log = append(p.log, step{task: t, replicas: 1})
	return true
}

// Evict takes all replicas of a placed task off their hosts. One that is Running may be left so,
// or put on other hosts, only if it is Preemptible.
func (p *Plan) Evict(t *Task) {
	p.log = append(p.log, step{task: t, replicas: len(t.placed), evicted: true, earlier: t.vacated})
	t.vacated = len(p.vacated)
	p.vacated = append(p.vacated, t.placed...)
	p.placer.release(t)
}

// Restore puts a task that was evicted since the last commit back where it was. It reports
// false, and changes nothing, if the task is Held or any of those hosts is no longer Eligible.
func (p *Plan) Restore(t *Task) bool {
	if c := &p.placer.calendar; t.running && len(c.windows) > 0 && !c.lifted { // It is no new attempt.
		c.lifted = true
		defer func() { c.lifted = false }()
	}
	if c := p.placer.capper; c != nil && t.running {
		c.restoring = true
		defer func() { c.restoring = false }()
	}
	mark := p.Mark()
	for _, at := range p.vacated[t.vacated:][:t.Replicas] {
		if t.Held() || !p.Eligible(t, at.host) {
			p.Undo(mark)
			return false
		}
		p.addReplica(t, at.host, at.host.gpus.prefer(at.device, t.Request.GPUs))
	}
	return true
}

// Overbook is Restore with no checks, for a discipline that places a task first and chooses its
// victims later. By the next commit, no host may be Overbooked, and no cluster past its power cap.
func (p *Plan) Overbook(t *Task) {
	for _, at := range p.vacated[t.vacated:][:t.Replicas] {
		p.addReplica(t, at.host, at.device)
	}
}

// Mark returns the plan's present point.
func (p *Plan) Mark() Mark { return Mark(len(p.log)) }

// Undo takes back every step since m.
func (p *Plan) Undo(m Mark) {
	for _, s := range slices.Backward(p.log[m:]) {
		if !s.evicted {
			p.placer.releaseLast(s.task, s.replicas)
			continue
		}
		from := len(p.vacated) - s.replicas
		for _, at := range p.vacated[from:] {
			p.placer.add(s.task, at)
		}
		p.vacated, s.task.vacated = p.vacated[:from], s.earlier
	}
	p.log = p.log[:m]
}

// Overdue reports whether a task has waited as long as the policy allows.
func (p *Plan) Overdue(t *Task) bool { return !t.running && p.now-t.Queued >= p.maxWait }

// MaxWait returns how long the policy lets a task wait, or Never.
func (p *Plan) MaxWait() Time { return p.maxWait }

// Expire ends a waiting task that did not fit, if it is Overdue, and reports whether it did.
// That is not tentative, and the queue must then forget the task.
func (p *Plan) Expire(t *Task) bool {
	if !p.Overdue(t) {
		return false
	}
	p.driver.Expire(t)
	return true
}

// Cancel ends a task that Commit has just returned, which the queue then does not take back. That is not tentative.
func (p *Plan) Cancel(t *Task) { p.driver.Cancel(t) }

// Commit makes the plan so far happen: running tasks that it took off their hosts are preempted,
// and then those that it left newly placed start. Commit after each decision that is final, so
// that an Observer knows of it when the next is made.
//
// It returns the preempted tasks that now wait, which the queue must take back. The list is
// valid until the next commit.
func (p *Plan) Commit() (waiting []*Task) {
	for _, at := range p.vacated {
		if at.host.Overbooked() {
			panic(fmt.Sprintf("the queue left host %s overbooked", at.host.Name))
		}
	}
	if p.Capped() {
		p.placer.capper.check(p.now)
	}
	p.preempted = p.preempted[:0]
	vacated := p.vacated
	for _, s := range p.log {
		var from []replica
		if s.evicted {
			from, vacated = vacated[:s.replicas], vacated[s.replicas:]
			retire(s.task.Request.GPUs, from)
		}
		// A running task's first step is the eviction from where it runs.
		if t := s.task; t.running && !t.noted && !sameHosts(from, t.placed) {
			p.preempt(t, from)
		}
		s.task.noted = true
	}
	for _, s := range p.log {
		t := s.task
		for i := 0; t.noted && t.Request.GPUs > 0 && i < len(t.placed); i++ {
			t.placed[i].host.gpus.number(t.Request.GPUs, &t.placed[i])
		}
		t.noted = false
		if t.Placed() && len(t.placed) != t.Replicas {
			panic(fmt.Sprintf("the queue placed %d of the %d replicas of task %s", len(t.placed), t.Replicas, t.ID))
		}
		if t.Placed() && !t.running {
			p.start(t)
		}
	}
	p.log, p.vacated = p.log[:0], p.vacated[:0]
	p.placer.capper.settle()
	return p.preempted
}

func (p *Plan) preempt(t *Task, from []replica) {
	if !t.Preemptible {
		panic(fmt.Sprintf("the queue preempted task %s, which is not preemptible", t.ID))
	}
	p.stop(t, from)
	p.driver.Preempt(t)
	if !t.Placed() {
		p.preempted = append(p.preempted, t)
	}
}

func (p *Plan) start(t *Task) {
	t.Expected = p.Expected(t)
	t.running, t.Start = true, p.now
	p.tell(t, t.placed, Placed)
	if p.profile != nil {
		p.profile.started(t)
	}
	if p.tracker != nil {
		p.tracker.Started(p.now, t)
	}
	p.driver.Start(t)
}

// stop ends the attempt of a task that has left these places.
func (p *Plan) stop(t *Task, left []replica) {
	p.tell(t, left, Released)
	if p.profile != nil {
		p.profile.stopped(t)
	}
	if p.tracker != nil {
		p.tracker.Stopped(p.now, t)
	}
	t.running = false
	t.Attempt++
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
