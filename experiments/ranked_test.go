package experiments_test

import (
	"cmp"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/simctl/simctl/experiments"
	"github.com/simctl/simctl/internal/testenv"
	"github.com/simctl/simctl/scheduler"
	"github.com/simctl/simctl/sim"
	"github.com/simctl/simctl/topology"
)

func TestSRTFEqualsGivingEveryTaskATurn(t *testing.T) {
	registry, preemptions := experiments.DefaultRegistry(), 0
	testenv.Property(t, func(r *rapid.T) {
		fast := history{T: r, randomRun: drawRun(r, registry, must(registry.Find(scheduler.KindQueue, "srtf")))}
		fast.Policy.Queue = fast.Policy.Queue.Plugin.Choose()
		fast.Suspend = oneOf(r, "costs", fast.Suspend, &sim.Suspend{Stop: scheduler.Second})
		for i := range fast.Trace.Tasks { // The twin knows no devices.
			request := &fast.Trace.Tasks[i].Request
			request.GPUs -= request.GPUs % scheduler.GPU
		}
		if rapid.Bool().Draw(r, "capped") {
			limit := drawPower(r, &fast.Config) + float64(rapid.IntRange(0, 60).Draw(r, "slack"))*10
			fast.Topology.Clusters[0].PowerCap = &topology.PowerCap{Watts: []float64{limit}}
		}
		plain := fast
		plain.Policy.Queue = scheduler.QueuePlugin("plain", "", scheduler.NoOptions{},
			func(scheduler.NoOptions, scheduler.Rules) (scheduler.Queue, error) { return new(plainSRTF), nil }).Choose()
		fast.run()
		plain.run()
		for row, got := range fast.tasks {
			want := plain.tasks[row]
			if got.Joules = want.Joules; got != want {
				r.Fatalf("got  %+v\nwant %+v", got, want)
			}
		}
		preemptions += fast.summary.Preemptions
	})
	if preemptions == 0 {
		t.Error("no task was preempted")
	}
}

// plainSRTF sorts all tasks in each pass, and has no index.
type plainSRTF struct{ waiting []*scheduler.Task }

func (q *plainSRTF) Add(t *scheduler.Task) { q.waiting = append(q.waiting, t) }

func (q *plainSRTF) Remove(t *scheduler.Task) {
	q.waiting = slices.DeleteFunc(q.waiting, func(other *scheduler.Task) bool { return other == t })
}

func (q *plainSRTF) Pass(p *scheduler.Plan) scheduler.Time {
	all := slices.Clone(q.waiting)
	for i := range p.Hosts() {
		all = append(all, p.Hosts()[i].Replicas()...)
	}
	slices.SortFunc(all, func(a, b *scheduler.Task) int {
		return cmp.Or(cmp.Compare(p.Remaining(a), p.Remaining(b)), scheduler.ByArrival(a, b))
	})
	all = slices.Compact(all)
	for again := true; again; {
		again = false
		for i, t := range all {
			if !t.Placed() && !t.Held() && (!t.Running() || !p.Restore(t)) && !p.Place(t, nil) && placeOver(p, t, all[i+1:]) {
				again = true
			}
		}
	}
	q.waiting = slices.DeleteFunc(all, func(t *scheduler.Task) bool { return t.Placed() || t.Running() })
	return scheduler.Never
}

// placeOver goes through the tasks behind t from the last. Where a host would have room without one and
// those after it, it evicts them, until t can be placed. Then it puts back those that it can.
func placeOver(p *scheduler.Plan, t *scheduler.Task, behind []*scheduler.Task) bool {
	hosts, mark := p.Hosts(), p.Mark()
	on, free, places := make([][]*scheduler.Task, len(hosts)), make([]scheduler.Resources, len(hosts)), make([]int, len(hosts))
	count := func(i int) (all int) {
		if h := &hosts[i]; h.Up() && t.Selector.Matches(h.Labels) && free[i].Min(h.Capacity).Covers(t.Request) {
			if places[i] = free[i].Holds(t.Request); t.DistinctHosts {
				places[i] = 1
			}
		}
		for _, n := range places {
			all += n
		}
		return all
	}
	for i := range hosts {
		on[i], free[i] = slices.Clone(hosts[i].Replicas()), hosts[i].Limit().Minus(hosts[i].Allocated())
		count(i)
	}
	placed := slices.DeleteFunc(slices.Clone(behind), func(other *scheduler.Task) bool { return !other.Placed() || !other.Preemptible })
	for n, last := range slices.Backward(placed) {
		for i := range hosts {
			for _, other := range on[i] {
				if other == last {
					free[i] = free[i].Plus(last.Request)
				}
			}
			enough := count(i) >= t.Replicas
			if places[i] == 0 || !slices.Contains(on[i], last) {
				continue
			}
			for _, other := range slices.Backward(placed[n:]) {
				if other.Placed() && slices.Contains(on[i], other) {
					p.Evict(other)
				}
			}
			if enough && p.Place(t, nil) {
				for _, other := range placed {
					_ = other.Placed() || p.Restore(other)
				}
				return true
			}
		}
	}
	p.Undo(mark)
	return false
}
