package scheduler

import (
	"cmp"
	"slices"

	"github.com/simctl/simctl/engine"
)

// Booker is optional for a Queue. Only one that is follows BackfillConservative.
type Booker interface {
	Books()
}

// A timeline is what a host has free from now on, beside its attempts and its bookings. The last step holds for ever.
type timeline struct {
	steps  []timelineStep
	booked bool
	epoch  uint // of the profile; with any other, the timeline is out of date
	places int  // scratch for Book: at most so many replicas go there at the time in hand
}

type timelineStep struct {
	from Time
	free Resources
}

// timelineOf returns a host's timeline. What the plan has placed and not committed is no part of it.
func (f *Profile) timelineOf(h *HostView) *timeline {
	if f.timelines == nil {
		f.timelines = make([]timeline, len(f.plan.Hosts()))
	}
	l := &f.timelines[h.index]
	if l.epoch == f.epoch {
		return l
	}
	l.steps, l.epoch, l.booked = append(l.steps[:0], timelineStep{f.plan.now, h.limit}), f.epoch, false
	for _, t := range h.tasks {
		if t.running {
			l.take(t.Request, f.plan.now, f.endInTimeline(t))
		}
	}
	return l
}

// endInTimeline has an attempt that is overdue hold its room for the present instant, since no task can have that now.
func (f *Profile) endInTimeline(t *Task) Time { return max(endOf(t), f.plan.now+1) }

// at returns the index of the step that holds at a time.
func (l *timeline) at(when Time) int {
	i, found := slices.BinarySearchFunc(l.steps, when, func(s timelineStep, t Time) int { return cmp.Compare(s.from, t) })
	if !found {
		i--
	}
	return i
}

// split returns the index of a step that begins at a time.
func (l *timeline) split(when Time) int {
	i := l.at(when)
	if l.steps[i].from != when {
		i++
		l.steps = slices.Insert(l.steps, i, timelineStep{when, l.steps[i-1].free})
	}
	return i
}

func (l *timeline) take(request Resources, from, until Time) {
	for i, end := l.split(from), l.split(until); i < end; i++ {
		l.steps[i].free = l.steps[i].free.Minus(request)
	}
}

// free returns what is free throughout [from, until), and the first later start at which more of a request may fit.
func (l *timeline) free(request Resources, from, until Time) (least Resources, again Time) {
	i := l.at(from)
	least, next := l.steps[i].free, i+1
	for ; i < len(l.steps) && l.steps[i].from < until; i++ {
		if least = least.Min(l.steps[i].free); !l.steps[i].free.Covers(request) {
			next = i + 1
		}
	}
	if next == len(l.steps) {
		return least, Never
	}
	return least, l.steps[next].from
}

// endOn returns until when a task is expected to hold a host that it gets at a time.
func (f *Profile) endOn(t *Task, h *HostView, start Time) Time {
	return start + f.plan.placer.dormitory.delay(h, start) + max(t.expectedOn(h), 1)
}

// places returns how many replicas of a task a host could take at a time, and when next it may take more.
func (f *Profile) places(t *Task, h *HostView, start Time) (n int, again Time) {
	c := &f.plan.placer.calendar
	free, again := f.timelineOf(h).free(t.Request, start, f.endOn(t, h, start))
	switch again = min(again, c.nextEdge(start)); {
	case !free.Covers(t.Request) || c.bars(t, h, start):
		return 0, again
	case t.DistinctHosts || f.plan.Internal().KeepsApart():
		return 1, again
	}
	return free.Holds(t.Request), again
}

// Book sets room aside for a waiting task: at the earliest time at which it fits for as long as it is expected to take, beside the
// attempts and the bookings so far, on the first hosts that have room then. It returns that time, or Never if there is
// none. Filters and single GPUs play no part. A booking holds until Clear, or until any attempt stops.
func (f *Profile) Book(t *Task) Time {
	hosts, total := f.plan.Hosts(), 0
	var chances engine.Engine[*HostView] // when each host may next take more
	f.counted = f.counted[:0]
	recount := func(h *HostView, start Time) (again Time) {
		l := f.timelineOf(h)
		n, again := f.places(t, h, start)
		if l.places == 0 && n > 0 {
			f.counted = append(f.counted, h)
		}
		total, l.places = total+n-l.places, n
		return again
	}
	await := func(h *HostView, again Time) {
		if again != Never {
			chances.Schedule(again, 0, h)
		}
	}
	start := f.plan.now
	for i := range hosts {
		if h := &hosts[i]; h.Up() && h.Capacity.Covers(t.Request) && t.Selector.Matches(h.Labels) {
			f.timelineOf(h).places = 0
			await(h, recount(h, start))
		}
	}
	for {
		// A host has no more places than when it was counted, but a booking may have come within reach since.
		for i := 0; total >= t.Replicas && i < len(f.counted); i++ {
			if h := f.counted[i]; f.timelineOf(h).places > 0 {
				recount(h, start)
			}
		}
		if total >= t.Replicas {
			f.book(t, start)
			return start
		}
		if start = chances.Next(); start == Never {
			return Never
		}
		chances.Advance(start)
		for h, ok := chances.Due(0); ok; h, ok = chances.Due(0) {
			await(h, recount(h, start))
		}
	}
}

// book takes the places that have been counted, host by host.
func (f *Profile) book(t *Task, start Time) {
	slices.SortFunc(f.counted, func(a, b *HostView) int { return cmp.Compare(a.index, b.index) })
	left := t.Replicas
	for _, h := range slices.Compact(f.counted) {
		if l := f.timelineOf(h); left > 0 && l.places > 0 {
			n := min(left, l.places)
			l.take(t.Request.Times(n), start, f.endOn(t, h, start))
			l.booked, left = true, left-n
		}
	}
}

// Unbooked returns the hosts on which a replica of a task could start now, and take nothing that is booked.
func (f *Profile) Unbooked(t *Task) HostSet {
	return func(h *HostView) bool {
		l := f.timelineOf(h)
		if !l.booked {
			return true
		}
		request := t.Request
		for _, other := range h.tasks {
			if other == t {
				request = request.Plus(t.Request)
			}
		}
		free, _ := l.free(request, f.plan.now, f.endOn(t, h, f.plan.now))
		return free.Covers(request)
	}
}

// startInTimelines takes in an attempt that starts now.
func (f *Profile) startInTimelines(t *Task) {
	for i := 0; f.timelines != nil && i < len(t.placed); i++ {
		if l := &f.timelines[t.placed[i].host.index]; l.epoch == f.epoch {
			l.take(t.Request, f.plan.now, f.endInTimeline(t))
		}
	}
}
