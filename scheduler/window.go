package scheduler

import "slices"

// A Window reserves hosts during [Start, End), as for maintenance. No task starts on them that is expected
// to run in it, but for those that it is for. One that outlives its estimate is not stopped.
type Window struct {
	Name       string
	Hosts      []int // by their index, rising
	Start, End Time
	// Tenants may use the hosts all the same. So may a task whose Job names the window, and until its end no others.
	Tenants []string
}

// Bars reports whether the window keeps a task off a host, for an attempt that would start then.
// It counts on the slowest pace that the task can have anywhere.
func (w *Window) Bars(t *Task, h *HostView, start Time) bool {
	_, longest := t.ExpectedRange()
	return w.bars(t, h, start, longest)
}

func (w *Window) bars(t *Task, h *HostView, start, length Time) bool {
	if start >= w.End {
		return false
	}
	own := t.Job != nil && w.Name != "" && t.Job.Reservation == w.Name
	if !own && (start+max(length, 1) <= w.Start || slices.Contains(w.Tenants, t.Tenant.Name)) {
		return false
	}
	_, reserved := slices.BinarySearch(w.Hosts, h.Index())
	if own {
		return !reserved || start < w.Start
	}
	return reserved
}

// Windows returns the policy's, which every placement respects. Do not change them.
func (p *Plan) Windows() []Window { return p.placer.calendar.windows }

// A calendar is the filter that applies windows.
type calendar struct {
	windows []Window
	ahead   Time // how much later than now the attempt would start, while a profile asks about the future
	lifted  bool // no window applies

	dormitory *dormitory
}

func (c *calendar) Keep(h *HostView, r *Request) bool {
	return c.lifted || !c.bars(r.Task, h, r.Now+max(c.ahead, c.dormitory.untilAwake(h, r.Now)))
}

func (c *calendar) bars(t *Task, h *HostView, start Time) bool {
	for i := range c.windows {
		if c.windows[i].bars(t, h, start, c.length(t, h)) {
			return true
		}
	}
	return false
}

// length returns for how long a task must be clear of windows, from when a host is awake.
// A gang's other hosts may have yet to wake.
func (c *calendar) length(t *Task, h *HostView) Time {
	if c.dormitory != nil && t.Replicas > 1 {
		return c.dormitory.longestWake + t.expectedOn(h)
	}
	return t.expectedOn(h)
}

// nextEdge returns the first time after this one at which a window begins or ends, or Never.
func (c *calendar) nextEdge(after Time) Time {
	next := Never
	for i := range c.windows {
		if w := &c.windows[i]; w.Start > after {
			next = min(next, w.Start)
		} else if w.End > after {
			next = min(next, w.End)
		}
	}
	return next
}

// WindowHolding returns the window that ends first among those that keep a waiting task from room that it could have, or nil.
func (p internalPlan) WindowHolding(t *Task) (holding *Window) {
	c := &p.placer.calendar
	if len(c.windows) == 0 || p.Fits(t) {
		return nil
	}
	c.lifted = true
	defer func() { c.lifted = false }()
	if !p.placer.place(p.now, t, nil) {
		return nil
	}
	defer p.placer.takeBack(t, t.Replicas)
	for i := range c.windows {
		w := &c.windows[i]
		bars := func(at replica) bool {
			return w.bars(t, at.host, p.now+c.dormitory.untilAwake(at.host, p.now), c.length(t, at.host))
		}
		if (holding == nil || w.End < holding.End) && slices.ContainsFunc(t.placed, bars) {
			holding = w
		}
	}
	return holding
}
