package drf

import (
	"slices"
	"sort"

	"github.com/simctl/simctl/scheduler"
)

// placeByUrgency puts the next replica on a host that has room at the lowest priority
// at which any has. Who leaves that host is settled at the end of the round.
func (r *round) placeByUrgency(j *job) bool {
	top, _ := slices.BinarySearch(r.priorities, j.priority)
	levels := r.priorities[:top+1]
	if !r.stranded { // Then there is no room at the lowest beyond what fair share has looked at.
		levels = levels[sort.Search(len(levels), func(i int) bool { return levels[i] > r.lowest }):]
	}
	if len(levels) > 2 {
		levels = levels[sort.Search(len(levels), func(i int) bool { return r.anyRoom(j.task, levels[i]) }):]
	}
	for _, level := range levels {
		if h := r.choose(j.task, level); h != nil && r.intrude(j, h, level) {
			return true
		}
	}
	return false
}

// withRoom visits the hosts that the task selects and that have room for a replica at a priority, GPU devices aside.
// First come those with vacancies, and then the level's, of which visit can refuse the rest by returning false.
func (r *round) withRoom(t *scheduler.Task, level int64, visit func(p *prospect) bool) {
	vacated := r.vacatedAt(level)
	for i := range vacated.prospects {
		if p := &vacated.prospects[i]; reach(p).Covers(t.Request) && t.Selector.Matches(p.Host.Labels) {
			r.exact = without(r.Plan, p.Host, func(t *scheduler.Task) bool { return jobOf(t).freeAt(level) })
			visit(&r.exact)
		}
	}
	r.levels.of(r.Plan, level).walk(t.Request, func(p *prospect) bool {
		return vacated.has(p.Host) || !t.Selector.Matches(p.Host.Labels) || visit(p)
	})
}

func (r *round) anyRoom(t *scheduler.Task, level int64) (found bool) {
	r.withRoom(t, level, func(*prospect) bool {
		found = true
		return false
	})
	return found
}

// choose returns the host that the placement picks when it sees the room at a priority, or nil.
func (r *round) choose(t *scheduler.Task, level int64) (chosen *scheduler.HostView) {
	if r.Internal().PlacesByKey() {
		return r.chooseByKey(t, level)
	}
	var hosts []*scheduler.HostView
	r.withRoom(t, level, func(p *prospect) bool {
		hosts = append(hosts, p.Host)
		return true
	})
	if len(hosts) == 0 {
		return nil
	}
	defer r.Undo(r.Mark())
	for _, h := range hosts {
		r.lift(h, below(level))
	}
	if r.PlaceReplica(t, nil) {
		for h := range t.Hosts() {
			chosen = h
		}
	}
	return chosen
}

// chooseByKey is choose without taking any job off its hosts.
func (r *round) chooseByKey(t *scheduler.Task, level int64) *scheduler.HostView {
	var best prospect
	apart, inOrder := t.DistinctHosts || r.Internal().KeepsApart(), r.levels.of(r.Plan, level).sorted()
	r.withRoom(t, level, func(p *prospect) bool {
		if !p.Room.Covers(t.Request) || apart && slices.Contains(p.Host.Replicas(), t) {
			return true
		}
		if best.Host == nil || p.Key > best.Key || p.Key == best.Key && p.Host.Index() < best.Host.Index() {
			best = *p
		}
		return !inOrder
	})
	return best.Host
}

// intrude puts the next replica on a host, on top of the jobs below a priority.
func (r *round) intrude(j *job, h *scheduler.HostView, level int64) bool {
	mark := r.Mark()
	lifted := r.lift(h, below(level))
	if !r.PlaceReplicaOn(j.task, h) {
		r.Undo(mark)
		return false
	}
	for _, other := range lifted {
		r.Overbook(other.task)
	}
	r.crowded = append(r.crowded, intrusion{j, h})
	return true
}

// comeBack gives the evicted head of a lane its turn. If its hosts have no room at its priority, it stays evicted.
func (r *round) comeBack(l *lane, j *job) {
	r.bringBack(l, latest)
	if !j.contested || r.stillFits(j) {
		r.settle(l, j)
	} else {
		r.stranded = true
	}
	l.evicted = l.evicted[:len(l.evicted)-1]
}

func (r *round) stillFits(j *job) bool {
	r.catchUp()
	defer r.Undo(r.Mark())
	for _, h := range slices.Collect(j.task.Hosts()) {
		r.lift(h, below(j.priority))
	}
	return r.Restore(j.task)
}
