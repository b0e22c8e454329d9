package scheduler

import "github.com/simctl/simctl/topology"

// Paced reports whether a task's hosts may decide how long it takes. If not, Expected is the task's own and its Delay.
func (p *Plan) Paced() bool { return p.driver.Expected != nil }

// Expected returns how long an attempt of a task lasts by its estimate, on the hosts that the plan has
// it on. For a task that lacks hosts for some replica, that is its own Expected.
func (p *Plan) Expected(t *Task) Time {
	switch {
	case len(t.placed) < t.Replicas:
		return t.Expected
	case p.Paced():
		return p.Delay(t) + p.driver.Expected(t)
	case t.running:
		return t.Expected
	}
	return p.Delay(t) + t.Expected
}

// ExpectedRange returns the least and the most that Plan.Expected can be for a task that has entered the queue,
// whichever hosts it gets, its Delay aside.
func (t *Task) ExpectedRange() (shortest, longest Time) {
	if t.pacer == nil {
		return t.Expected, t.Expected
	}
	return t.pacer.anywhere(t)
}

// expectedOn returns the most that Plan.Expected can be with a replica on a host. A gang's others may be anywhere.
func (t *Task) expectedOn(h *HostView) (longest Time) {
	switch {
	case t.pacer == nil:
		longest = t.Expected
	case t.Replicas == 1:
		_, longest = t.pacer.bounds(t, h.Spec)
	default:
		_, longest = t.pacer.anywhere(t)
	}
	return longest
}

// A pacer asks the driver about tasks that are not placed yet.
type pacer struct {
	bounds func(*Task, *topology.Spec) (shortest, longest Time)

	// The last answer, since a search asks about one task for each host.
	row, attempt      int
	shortest, longest Time
}

func (p *pacer) anywhere(t *Task) (shortest, longest Time) {
	if p.row != t.Row || p.attempt != t.Attempt {
		p.row, p.attempt = t.Row, t.Attempt
		p.shortest, p.longest = p.bounds(t, nil)
	}
	return p.shortest, p.longest
}

// Pace returns how many times as fast as recorded the replica would work on a host, were the whole task there.
func (r *Request) Pace(h *HostView) float64 { return r.paceOn(h.Spec) }

func (r *Request) paceOn(host *topology.Spec) float64 {
	if r.pace == nil {
		return 1
	}
	return r.pace(r.Task, host)
}
