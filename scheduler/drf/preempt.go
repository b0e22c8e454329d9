package drf

import (
	"math"
	"slices"

	"github.com/simctl/simctl/scheduler"
)

// preemption is what a round knows of the jobs that may lose their room, and of those that have.
type preemption struct {
	allowed    bool
	lowest     int64   // no preemptible job on a host has a lower priority
	priorities []int64 // the queue's

	evicted   []*job
	pending   int     // how many of them are neither back nor ousted
	stranded  bool    // one could not come back
	returning []*lane // those that they are in
	vacancies vacancies
	exact     prospect // of the vacancy in hand
	victims   []victim
	crowded   []intrusion

	// Of placeByFairShare:
	ranked   []*job                // the evicted jobs from the last turn to the first, as far as a search has come
	ranking  turns                 // the lanes that have more
	scans    int                   // how many searches it has made
	credit   []scheduler.Resources // by host; zero between searches
	credited []int                 // the hosts that have credit
	gang     []*scheduler.HostView // the hosts of the job in hand

	// Of lift:
	lifted   []*job
	replicas []*scheduler.Task
}

// A victim is a job that has been ousted.
type victim struct {
	job *job
	by  *job // nil if no one job took its room
}

// An intrusion is a replica that went to a host by urgency, and so may have overbooked it.
type intrusion struct {
	job  *job
	host *scheduler.HostView
}

func (p *preemption) reset(allowed bool, hosts int) {
	p.allowed, p.lowest, p.pending, p.stranded = allowed, math.MaxInt64, 0, false
	p.evicted, p.victims, p.crowded = p.evicted[:0], p.victims[:0], p.crowded[:0]
	p.returning, p.ranked, p.ranking = p.returning[:0], p.ranked[:0], p.ranking[:0]
	if p.credit == nil {
		p.credit, p.vacancies.place = make([]scheduler.Resources, hosts), make([]int32, hosts)
	}
}

// displace puts each replica of a waiting job where there is idle room, or else in place of evicted jobs,
// or else on top of lower priorities. If one finds no host, it changes nothing.
func (r *round) displace(j *job) bool {
	if !r.allowed || r.pending == 0 && r.lowest >= j.priority {
		return false
	}
	t := j.task
	mark, victims, crowded := r.Mark(), len(r.victims), len(r.crowded)
	for range t.Replicas {
		placed := t.Replicas > 1 && r.PlaceReplica(t, nil) || r.placeByFairShare(j) || r.placeByUrgency(j)
		if r.version++; placed {
			continue
		}
		r.Undo(mark)
		for _, v := range r.victims[victims:] {
			v.job.status = evicted
		}
		r.pending += len(r.victims) - victims
		r.victims, r.crowded = r.victims[:victims], r.crowded[:crowded]
		return false
	}
	return true
}

// placeByFairShare credits evicted jobs to their hosts, from the last to come back to the first,
// until a host has enough for the next replica. That host's credited jobs are ousted.
func (r *round) placeByFairShare(j *job) bool {
	r.scans++
	defer r.clearCredit()
	for i, left := 0, r.pending; left > 0; i++ {
		e := r.fromLast(i)
		if e.priority > j.priority {
			break
		}
		if e.status != evicted {
			continue
		}
		left--
		e.scanned = r.scans
		r.gang = slices.AppendSeq(r.gang[:0], e.task.Hosts())
		for _, h := range slices.Backward(r.gang) {
			credit := &r.credit[h.Index()]
			*credit, r.credited = credit.Plus(e.task.Request), append(r.credited, h.Index())
			if suffices(j.task, h, *credit) && r.oustFor(j, h) {
				return true
			}
		}
	}
	return false
}

// fromLast returns the evicted job that would be followed by so many, were they alone to take their turns.
func (r *round) fromLast(i int) *job {
	if i < len(r.ranked) {
		return r.ranked[i]
	}
	if i == 0 {
		r.ranking.arrange()
	}
	l := r.ranking[0].lane
	r.ranked, l.unranked = append(r.ranked, l.unranked[0]), l.unranked[1:]
	if len(l.unranked) > 0 {
		r.ranking.moveTop(l.unranked[0].turn.reversed())
	} else {
		r.ranking.pop()
	}
	return r.ranked[i]
}

func (r *round) clearCredit() {
	for _, i := range r.credited {
		r.credit[i] = scheduler.Resources{}
	}
	r.credited = r.credited[:0]
}

// suffices reports whether a host could take a replica with so much freed, filters and GPU devices aside.
func suffices(t *scheduler.Task, h *scheduler.HostView, freed scheduler.Resources) bool {
	return h.Limit().Minus(h.Allocated()).Plus(freed).Covers(t.Request) &&
		h.Capacity.Covers(t.Request) && h.Up() && t.Selector.Matches(h.Labels)
}

// oustFor puts the next replica on a host in place of the jobs credited to it, if it is eligible then.
func (r *round) oustFor(j *job, h *scheduler.HostView) bool {
	mark := r.Mark()
	lifted := r.lift(h, func(e *job) bool { return e.scanned == r.scans })
	if !r.PlaceReplicaOn(j.task, h) {
		r.Undo(mark)
		return false
	}
	for _, e := range lifted {
		e.status = ousted
		r.victims = append(r.victims, victim{e, j})
	}
	r.pending -= len(lifted)
	return true
}

// lift takes the chosen jobs that have a replica on h off all their hosts. It returns them in a list that is valid until the next call.
func (r *round) lift(h *scheduler.HostView, chosen func(*job) bool) []*job {
	r.lifted, r.replicas = r.lifted[:0], append(r.replicas[:0], h.Replicas()...)
	for _, t := range r.replicas {
		if j := jobOf(t); t.Placed() && chosen(j) {
			r.Evict(t)
			r.lifted = append(r.lifted, j)
		}
	}
	return r.lifted
}

// below chooses the jobs whose room counts as free at a priority.
func below(priority int64) func(*job) bool {
	return func(j *job) bool { return j.freeAt(priority) }
}
