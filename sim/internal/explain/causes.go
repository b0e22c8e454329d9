package explain

import (
	"cmp"
	"fmt"
	"iter"
	"slices"

	"github.com/simctl/simctl/internal/format"
	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/scheduler"
	"github.com/simctl/simctl/sim/internal/stranded"
)

// An overtaker is an attempt that took room which the task could have had. It either
// arrived after the task, or owes its place to its tenant's share.
type overtaker struct {
	*scheduler.Task
	row, attempt int
	byShare      bool
}

func (o overtaker) over() bool { return o.Row != o.row || o.Attempt != o.attempt || !o.Running() }

func (r *Recorder) overtakenBy(other *scheduler.Task) {
	r.overtakers = append(r.overtakers, overtaker{other, other.Row, other.Attempt, r.byShare(other, r.task)})
}

func (r *Recorder) byShare(ahead, behind *scheduler.Task) bool {
	return r.explainer != nil && r.explainer.ByShare(ahead, behind)
}

// prospect returns what holds a waiting task between passes, whatever the queue may make of it.
func (r *Recorder) prospect(now units.Time, t *scheduler.Task) scheduler.Hold {
	switch {
	case t.Held():
		return r.inspector.Limit(t)
	case !r.inspector.Plan(now).Fits(t):
		return r.lackOfRoom(r.inspector.Plan(now), t)
	}
	return scheduler.Hold{Cause: NextPass}
}

// lackOfRoom returns the hold of a task that finds no hosts: the power cap, the rule of locality or the reservation that keeps it from them, if one does.
func (r *Recorder) lackOfRoom(p *scheduler.Plan, t *scheduler.Task) scheduler.Hold {
	if hold := r.inspector.PowerCap(t); hold.Cause != "" {
		return hold
	}
	if hold := r.inspector.Scattered(t); hold.Cause != "" {
		return hold
	}
	w := p.Internal().WindowHolding(t)
	if w == nil {
		return scheduler.Hold{Cause: NoRoom}
	}
	return scheduler.Hold{Cause: Reservation, Until: w.Start,
		Reason: fmt.Sprintf("there was room, but not within the rules of the reservation %s, which had hosts from %v to %v", format.OneLine(w.Name), w.Start, w.End)}
}

// freeGPUs returns the capacity that is free on the hosts which a task's selector allows.
func freeGPUs(p *scheduler.Plan, t *scheduler.Task) (free units.MilliGPUs) {
	for i := range p.Hosts() {
		if h := &p.Hosts()[i]; t.Selector.Matches(h.Labels) {
			free += stranded.Free(h)
		}
	}
	return free
}

// strandedFor returns the GPUs that are free if they add up to what a task asks for, and yet too few of its replicas fit. Otherwise it returns 0.
func strandedFor(p *scheduler.Plan, t *scheduler.Task) units.MilliGPUs {
	if t.Request.GPUs == 0 || p.Headroom().GPUs < t.Total().GPUs {
		return 0
	}
	if free := freeGPUs(p, t); free >= t.Total().GPUs && !p.Fits(t) {
		return free
	}
	return 0
}

// judge returns why the pass that has just ended left a task in the queue.
func (r *Recorder) judge(p *scheduler.Plan, t *scheduler.Task) Hold {
	if t.Held() {
		return holdOf(r.inspector.Limit(t))
	}
	asked, overtaken := r.ask(p, t), false
	if asked.Cause == NoRoom && asked.Reason == "" {
		detail := asked.Detail
		asked = r.lackOfRoom(p, t)
		asked.Detail = cmp.Or(asked.Detail, detail)
	}
	if asked.Cause == NoRoom {
		asked, overtaken = r.askWithoutRivals(p, t, asked)
	}
	hold := holdOf(asked)
	switch hold.Overtaken = overtaken; {
	case hold.Cause == TaskAhead && !overtaken && asked.By != nil && r.byShare(asked.By, t):
		hold.Cause = Share
	case hold.Cause == "" && r.explainer == nil:
		hold.Cause = Queue
	case hold.Cause == "": // The room came about after its turn.
		hold.Cause = NextPass
	}
	return hold
}

func holdOf(h scheduler.Hold) Hold {
	hold := Hold{Cause: h.Cause, By: otherOf(h.By), Reason: h.Reason, Detail: h.Detail}
	if h.Cause == Reservation && (h.By != nil || h.Until != 0) {
		hold.ReservedAt = &h.Until
	}
	return hold
}

func otherOf(t *scheduler.Task) *Other {
	if t == nil {
		return nil
	}
	return &Other{Task: t.ID, Tenant: t.Tenant.Name}
}

func (r *Recorder) ask(p *scheduler.Plan, t *scheduler.Task) scheduler.Hold {
	defer p.Undo(p.Mark())
	if r.explainer != nil {
		return r.explainer.Explain(p, t)
	}
	if !p.Fits(t) {
		return scheduler.Hold{Cause: NoRoom}
	}
	return scheduler.Hold{}
}

// askWithoutRivals looks whether a task that has no room would have some, had the queue favoured it:
// first without the tasks that owe their room to their tenants' shares, then without all that overtook it.
func (r *Recorder) askWithoutRivals(p *scheduler.Plan, t *scheduler.Task, noRoom scheduler.Hold) (_ scheduler.Hold, overtaken bool) {
	defer p.Undo(p.Mark())
	r.overtakers = slices.DeleteFunc(r.overtakers, overtaker.over)
	for rival, cause := range r.rivals(p, t) {
		p.Evict(rival)
		if !p.Fits(t) {
			continue
		}
		if hold := r.ask(p, t); hold.Cause != "" && hold.Cause != TaskAhead {
			return hold, false
		}
		return scheduler.Hold{Cause: cause, By: rival}, true
	}
	return noRoom, false
}

// rivals yields running tasks that are still placed, each with the reason why the queue prefers it to t.
func (r *Recorder) rivals(p *scheduler.Plan, t *scheduler.Task) iter.Seq2[*scheduler.Task, scheduler.Cause] {
	return func(yield func(*scheduler.Task, scheduler.Cause) bool) {
		for _, o := range r.overtakers {
			if o.byShare && o.Placed() && !yield(o.Task, Share) {
				return
			}
		}
		for i := 0; r.policy.Rules.Preemption && i < len(p.Hosts()); i++ {
			for _, other := range slices.Clone(p.Hosts()[i].Replicas()) {
				if other.Preemptible && other.Placed() && r.byShare(other, t) && !yield(other, Share) {
					return
				}
			}
		}
		for _, o := range r.overtakers {
			if o.Placed() && !yield(o.Task, TaskAhead) {
				return
			}
		}
	}
}

// describe fills in the details of a hold that begins. They take a look at every host or tenant.
func (r *Recorder) describe(t *scheduler.Task, hold *Hold) {
	switch p, owner := r.inspector.Plan(hold.Start), t.Tenant; {
	case hold.Cause == NoRoom:
		hold.Hosts = r.shortage(p, t)
	case hold.Reason != "" || hold.Detail != "": // It has its own words.
	case hold.Cause == Share:
		hold.Detail = r.describeShare(p, t)
	case hold.Cause == Quota && owner.IsolatedHosts != nil:
		hold.Detail = fmt.Sprintf("%s needed more hosts than its isolated_hosts (%d)", owner.Name, *owner.IsolatedHosts)
	}
}

func (r *Recorder) describeShare(p *scheduler.Plan, t *scheduler.Task) string {
	owner, standings := t.Tenant, make([]scheduler.Standing, len(p.Tenants()))
	if reporter, ok := r.inspector.Queue().(scheduler.Reporter); ok {
		reporter.Report(p, standings)
	}
	text := fmt.Sprintf("%s held %.3g%% of the cluster, or %.3g%% with this task", owner.Name,
		100*owner.Allocated().DominantShare(p.Capacity()), 100*owner.Allocated().Plus(t.Total()).DominantShare(p.Capacity()))
	if fair := standings[owner.Index].FairShare; fair.Valid {
		text += fmt.Sprintf("; its fair share was %.3g%%", 100*fair.Value)
	}
	if used := standings[owner.Index].GuaranteeUsed; used.Valid {
		text += fmt.Sprintf("; it was using %.0f%% of its guarantee", 100*used.Value)
	}
	return text
}
