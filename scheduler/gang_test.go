package scheduler_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/simctl/simctl/scheduler"
	st "github.com/simctl/simctl/scheduler/schedtest"
	"github.com/simctl/simctl/topology"
)

// The plain twin places one replica at a time, and its audit holds each choice to a scan.
func TestAGangGoesWhereItsReplicasWouldOneByOne(t *testing.T) {
	for seed := range 200 {
		rng := rand.New(rand.NewPCG(uint64(seed), 2))
		placement := st.Preset(oneOf(rng, "BestFit", "Mem", "FirstFit", "ActiveServers", "CoreMemInv"))
		if filter := oneOf(rng, "", "", "DifferentHost", "DifferentRack"); filter != "" {
			placement.Filters = append(placement.Filters, st.Filter(filter))
		}
		var hosts []st.Host
		for i := range oneOf(rng, 3, 40, 300) {
			hosts = append(hosts, st.Host{Cores: oneOf(rng, 1.0, 1, 2, 9), GiB: oneOf(rng, 4.0, 16), GPUs: oneOf(rng, 0.0, 2),
				Rack: fmt.Sprint(i / 2), Labels: topology.Labels{"disk": {oneOf(rng, "ssd", "hdd")}}})
		}
		setup := scheduler.Setup{Policy: scheduler.Policy{Placement: placement}, Smallest: st.Resources(1, 0, 0), Ungrouped: true}
		fast := st.With(t, setup, hosts...)
		setup.Audit = true
		plain := st.With(t, setup, hosts...)
		var running [][2]*scheduler.Task
		for range 40 {
			task := st.Task{Cores: oneOf(rng, 1.0, 1, 2), GiB: oneOf(rng, 0.0, 1, 3), GPUs: oneOf(rng, 0, 0, 0, 0.4, 1),
				Replicas: 1 + rng.IntN(min(len(hosts), 60)), Selector: oneOf(rng, "", "", "disk=ssd")}
			a, b := fast.Task(task), plain.Task(task)
			a.DistinctHosts = rng.IntN(3) == 0
			b.DistinctHosts = a.DistinctHosts
			fast.Plan(func(p *scheduler.Plan) { p.Place(a, nil) })
			plain.Plan(func(p *scheduler.Plan) {
				for range b.Replicas {
					if !p.PlaceReplica(b, nil) {
						p.Undo(0)
						return
					}
				}
			})
			if st.Where(a) != st.Where(b) {
				t.Fatalf("seed %d: %+v went to %s, want %s", seed, task, st.Where(a), st.Where(b))
			}
			if a.Placed() {
				running = append(running, [2]*scheduler.Task{a, b})
			}
			if len(running) > 0 && rng.IntN(3) == 0 {
				i := rng.IntN(len(running))
				fast.Finish(running[i][0])
				plain.Finish(running[i][1])
				running = slices.Delete(running, i, i+1)
			}
		}
	}
}

// The order of a host's replicas decides that in which they fail with it.
func TestAGangLeavesAHostAsItsReplicasWouldOneByOne(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 3))
	c := st.New(t, st.Preset("FirstFit"), st.Host{Cores: 200, GiB: 1})
	var want []*scheduler.Task
	for range 500 {
		if task := c.Start(st.Task{Cores: 1, Replicas: 1 + rng.IntN(30)}); task.Placed() {
			want = append(want, slices.Repeat([]*scheduler.Task{task}, task.Replicas)...)
			continue
		}
		task := oneOf(rng, want...)
		c.Finish(task)
		for range task.Replicas {
			last := len(want) - 1
			i := last
			for want[i] != task {
				i--
			}
			want[i] = want[last]
			want = want[:last]
		}
		if !slices.Equal(c.Host(0).Replicas(), want) {
			t.Fatalf("the replicas are in another order after %s", task.ID)
		}
	}
}

// The plain twin has seen a task of two cores, so it counts the places on each host.
func TestAReservationBySlotsIsThatByHosts(t *testing.T) {
	history := func(seed int, plain bool) (log []string) {
		rng := rand.New(rand.NewPCG(uint64(seed), 4))
		var hosts []st.Host
		for most := oneOf(rng, 1, 5); len(hosts) < 20; {
			hosts = append(hosts, st.Host{Cores: float64(1 + rng.IntN(most)), GiB: 5})
		}
		c := st.With(t, scheduler.Setup{Policy: scheduler.Policy{Placement: st.Preset(oneOf(rng, "Mem", "BestFit"))}, Smallest: st.Resources(1, 0, 0)}, hosts...)
		c.Fail(0, 7)
		if plain {
			c.Enqueue(c.Task(st.Task{Cores: 2}))
		}
		draw := func(widest int) *scheduler.Task {
			task := c.Task(st.Task{Cores: 1, GiB: oneOf(rng, 0, 1, float64(1+seed%2)), Replicas: 1 + rng.IntN(widest)})
			task.Expected, task.DistinctHosts = scheduler.Time(1+rng.IntN(12)), rng.IntN(5) == 0
			c.Enqueue(task)
			return task
		}
		var running []*scheduler.Task
		for c.Now = range scheduler.Time(40) {
			head, others := draw(40), []*scheduler.Task{draw(8), draw(8), draw(3)}
			c.Plan(func(p *scheduler.Plan) {
				p.Profile().Clear()
				r := p.Profile().Reserve(head)
				for _, task := range others {
					if p.Place(task, nil) && r.Admits(task) {
						running = append(running, task)
					} else {
						p.Undo(0)
					}
					p.Commit()
					log = append(log, fmt.Sprint(r.Start, st.Where(task), r.Internal().SpareInAll()))
					for i := range hosts {
						log = append(log, fmt.Sprint(i, r.Internal().Spare(c.Host(i))))
					}
				}
			})
			running = slices.DeleteFunc(running, func(task *scheduler.Task) bool {
				ends := rng.IntN(4) == 0
				if ends {
					c.Finish(task)
				}
				return ends
			})
		}
		return log
	}
	for seed := range 40 {
		if !slices.Equal(history(seed, false), history(seed, true)) {
			t.Errorf("seed %d: the histories differ", seed)
		}
	}
}

// The plain twin is a new scheduler, which knows of no earlier gang.
func TestAGangIsAdmittedWhateverCameBefore(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 5))
	hosts := st.Host{Cores: 3, GiB: 4}.Times(6)
	used, lost := st.New(t, st.Preset("Mem"), hosts...), 0
	for i := range 300 {
		if i%100 == 99 {
			used.Lose(lost)
			lost++
		}
		fresh := st.New(t, st.Preset("Mem"), hosts...)
		for host := range lost {
			fresh.Lose(host)
		}
		task := used.Task(st.Task{Cores: oneOf(rng, 1.0, 2), GiB: oneOf(rng, 1.0, 2), Replicas: 1 + rng.IntN(20)})
		task.DistinctHosts = rng.IntN(3) == 0
		if got, want := used.Refusal(0, task), fresh.Refusal(0, task); got != want {
			t.Fatalf("%s: %q, want %q", task.ID, got, want)
		}
	}
}
