package budget

import (
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/simctl/simctl/internal/testenv"
	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/topology"
)

func TestNoTaskIsRuledOutThatTheHostsCanAfford(t *testing.T) {
	testenv.Property(t, func(r *rapid.T) {
		curve := rapid.SampledFrom([]topology.Curve{topology.Linear, topology.Sqrt, topology.Cubic, topology.Table}).Draw(r, "curve")
		spec := &topology.Spec{
			Capacity: units.Resources{Cores: 8 * units.Core}, Speed: 1000,
			Power: topology.Power{Curve: curve, Idle: 50, Max: 200, Points: []units.Watts{50, 170, 120, 200}},
			Sleep: &topology.Sleep{Power: 5, Wake: 1, WakePower: new(units.Watts(120))},
		}
		topo := &topology.Topology{Clusters: []topology.Cluster{{}}, Hosts: []topology.Host{{Spec: spec}, {Spec: spec}, {Spec: spec}}}
		room := spec.Capacity.Times(rapid.IntRange(1, 2).Draw(r, "ratio"))
		b := New(topo, time.Time{}, func(int) units.Resources { return room }, false)
		b.SetState(0, topology.Asleep)
		for range 10 {
			need := Need{Request: units.Resources{Cores: units.Millicores(rapid.IntRange(1, 4000).Draw(r, "cores"))}}
			free, before := []units.Millicores{b.hosts[0].free.cores, b.hosts[1].free.cores, b.hosts[2].free.cores}, b.Clusters[0].Draw
			var hosts []int
			for _, host := range rapid.SliceOfN(rapid.IntRange(0, 2), 1, 3).Draw(r, "hosts") {
				if free[host] -= need.Request.Cores; free[host] >= 0 {
					hosts = append(hosts, host)
				}
			}
			put := func(sign int) {
				for _, host := range hosts {
					b.Add(host, &need, sign)
				}
			}
			put(1)
			cost := b.Clusters[0].Draw - before
			put(-1)
			huge := Need{Request: room.Times(2)} // Ruling it out leaves an answer for the next question.
			if b.MayAfford(&huge, max(len(hosts), 1), func(int) float64 { return cost }) {
				r.Fatal("a task that fits no host is afforded")
			}
			if len(hosts) > 0 && !b.MayAfford(&need, len(hosts), func(int) float64 { return cost }) {
				r.Fatalf("%v on the hosts %v costs %g W, and was ruled out", need, hosts, cost)
			}
			if b.MayAfford(&need, 1, func(int) float64 { return -1 }) {
				r.Fatal("a cluster that is past its cap affords a task")
			}
			put(1)
		}
	})
}
