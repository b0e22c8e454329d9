package scheduler

import "github.com/simctl/simctl/scheduler/internal/tasktree"

// A Profile is what each host will have free from now on, if every running attempt ends when it is
// expected to. One that is overdue counts as ending now, and a host that is down stays so.
//
// It keeps the attempts in order of their ends, so a question costs in proportion to those that end before its answer.
type Profile struct {
	plan  *Plan
	slots slots
	ends  tasktree.Tree[*Task]
	spare []*tasktree.Node[*Task]

	reservations []*Reservation
	made         int // of those, in the present pass; the rest are kept for their memory

	timelines []timeline // by host; nil until a task is booked
	epoch     uint       // rises when the bookings are dropped
	counted   []*HostView
}

// Profile returns the plan's profile. Call it before the first step of the run's first pass. A run that never does keeps none.
func (p *Plan) Profile() *Profile {
	if p.profile == nil {
		p.profile = &Profile{plan: p, epoch: 1, slots: slotsOf(p.Hosts(), p.placer.smallest)}
	}
	return p.profile
}

func endOf(t *Task) Time { return t.Start + t.Expected }

func (f *Profile) started(t *Task) {
	if n := len(f.spare); n > 0 {
		t.end, f.spare = f.spare[n-1], f.spare[:n-1]
	} else {
		t.end = new(tasktree.Node[*Task])
	}
	t.end.Key, t.end.Value = tasktree.Key{Ready: endOf(t), Row: int64(t.Row)}, t
	f.ends.Insert(t.end)
	f.startInTimelines(t)
	for _, r := range f.reservations[:f.made] {
		if r.started(t); f.plan.Capped() && endOf(t) > r.Start {
			r.spendPower()
		}
	}
}

func (f *Profile) stopped(t *Task) {
	f.ends.Delete(t.end)
	f.spare, t.end = append(f.spare, t.end), nil
	f.Clear()
}

// Reserve finds the earliest expected end at which a task that does not fit now would, and keeps track of
// its room at that time while other tasks start. The reservation holds until Clear, or until any attempt stops.
func (f *Profile) Reserve(t *Task) *Reservation {
	if f.made == len(f.reservations) {
		f.reservations = append(f.reservations, &Reservation{profile: f, hosts: make([]futureHost, len(f.plan.Hosts()))})
	}
	r := f.reservations[f.made]
	f.made++
	if r.find(t); f.plan.Capped() {
		r.keepPower()
	}
	return r
}

// Clear drops all reservations and bookings. Call it as a pass begins.
func (f *Profile) Clear() { f.made, f.epoch = 0, f.epoch+1 }

// fitsAt is the plain answer, for filters, which must be asked: it takes what will have ended off the hosts.
func (f *Profile) fitsAt(t *Task, at Time) bool {
	defer f.travel(at)()
	return f.plan.Fits(t)
}

// travel has the plan stand as it is expected to at a time, until the function that it returns is called.
func (f *Profile) travel(at Time) (back func()) {
	mark := f.plan.Mark()
	for end := range f.ends.All() {
		if end.Ready > at {
			break
		}
		f.plan.Evict(end.Value)
	}
	c := &f.plan.placer.calendar
	c.ahead = at - f.plan.now
	return func() { c.ahead = 0; f.plan.Undo(mark) }
}
