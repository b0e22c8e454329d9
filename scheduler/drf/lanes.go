package drf

import "github.com/simctl/simctl/scheduler"

// A turn orders the jobs at the heads of the tenants' lanes.
type turn struct {
	priority int64
	cost     float64 // the tenant's, with the job
	rank     int     // of the tenant's name
}

func (a turn) before(b turn) bool {
	switch {
	case a.priority != b.priority:
		return a.priority > b.priority
	case a.cost != b.cost:
		return a.cost < b.cost
	}
	return a.rank < b.rank
}

// A lane is the jobs of one tenant that have yet to take their turn in a round.
type lane struct {
	head *job // nil once there are no more
	turn turn // the head's

	evicted, waiting []*job // behind the head, in this order
	used             scheduler.Resources
	costs            scale
	account          *account
}

// turnOf returns the turn that a job has as the lane's head.
func (l *lane) turnOf(j *job) turn {
	return turn{j.priority, l.costs.dominant(l.used.Plus(j.total)), l.turn.rank}
}

// held reports whether a waiting job would take the tenant past its limit.
func (l *lane) held(j *job) bool { return l.account.Limit != nil && j.task.Held() }

// lanes is a heap of the lanes that have a head, the next to go on top.
type lanes []*lane

// arrange restores the heap after any heads have changed.
func (h *lanes) arrange() {
	kept := (*h)[:0]
	for _, l := range *h {
		if l.head != nil {
			kept = append(kept, l)
		}
	}
	*h = kept
	for i := len(kept)/2 - 1; i >= 0; i-- {
		kept.sink(i)
	}
}

// fixTop restores the heap after the head of the top lane has changed.
func (h *lanes) fixTop() {
	if all := *h; all[0].head == nil {
		all[0], *h = all[len(all)-1], all[:len(all)-1]
	}
	h.sink(0)
}

func (h lanes) sink(i int) {
	for child := 2*i + 1; child < len(h); i, child = child, 2*child+1 {
		if child+1 < len(h) && h[child+1].turn.before(h[child].turn) {
			child++
		}
		if !h[child].turn.before(h[i].turn) {
			return
		}
		h[i], h[child] = h[child], h[i]
	}
}
