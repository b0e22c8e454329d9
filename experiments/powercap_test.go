package experiments_test

import (
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/simctl/simctl/experiments"
	"github.com/simctl/simctl/internal/testenv"
	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/sim"
	"github.com/simctl/simctl/topology"
	"github.com/simctl/simctl/trace"
)

// The peak is the meter's, which knows nothing of the scheduler's budget. The runs are audited, and no task may be left waiting.
func TestAConstantCapIsNeverPassed(t *testing.T) {
	underEachQueue(t, func(h *history, least float64) {
		limit := least + float64(rapid.IntRange(0, 60).Draw(h.T, "slack"))*10
		h.Topology.Clusters[0].PowerCap = &topology.PowerCap{Watts: []float64{limit}}
		h.run()
		h.checkLives()
		if peak := float64(h.summary.PeakPower); peak > limit+1e-6 {
			h.Fatalf("the cluster drew %g W under a cap of %g W", peak, limit)
		}
	})
}

func TestACapThatChangesLeavesNoTaskWaiting(t *testing.T) {
	underEachQueue(t, func(h *history, least float64) {
		limits := new(topology.PowerCap)
		h.Trace.Origin = time.Unix(1e9, 0)
		for i := range int64(8) {
			limits.UnixMilli = append(limits.UnixMilli, 1e12+i*17_000)
			limits.Watts = append(limits.Watts, least+oneOf[float64](h.T, "slack", 600, 300, 100, 0))
		}
		h.Topology.Clusters[0].PowerCap = limits
		h.run()
		h.checkLives()
		if peak := float64(h.summary.PeakPower); peak > slices.Max(limits.Watts)+1e-6 {
			h.Fatalf("the cluster drew %g W under caps of %v W", peak, limits.Watts)
		}
	})
}

// underEachQueue checks random runs whose hosts draw power. The check is given what the first cluster draws at rest.
func underEachQueue(t *testing.T, check func(h *history, least float64)) {
	registry := experiments.DefaultRegistry()
	for _, queue := range selfContainedQueues() {
		t.Run(queue.Name, func(t *testing.T) {
			testenv.Property(t, func(r *rapid.T) {
				h := &history{T: r, randomRun: drawRun(r, registry, queue)}
				drawFragments(r, h.Trace)
				check(h, drawPower(r, &h.Config))
			})
		})
	}
}

// drawPower gives the hosts power models, and may move the last to a cluster that has no cap and draws nothing.
func drawPower(r *rapid.T, cfg *sim.Config) (least float64) {
	topo, pue := cfg.Topology, oneOf(r, "pue", 1, 1.3)
	topo.Clusters[0].PUE = pue
	for i := range topo.Hosts {
		h := &topo.Hosts[i]
		if i > 0 && i == len(topo.Hosts)-1 && oneOf(r, "elsewhere", false, false, true) {
			h.Spec, h.Cluster = &topology.Spec{Capacity: h.Capacity, Speed: h.Speed, Labels: h.Labels}, 1
			topo.Clusters = append(topo.Clusters, topology.Cluster{Name: "other"})
			break
		}
		if h.GPUSpeed == 0 { // Hosts share their specs.
			h.GPUSpeed, h.GPUPower = 1000, topology.Power{Idle: 10, Max: 90}
			h.Power = topology.Power{
				Curve: oneOf(r, "curve", topology.Linear, topology.Linear, topology.Sqrt, topology.Cubic, topology.Table, topology.MSE),
				Idle:  50, Max: 200, Down: oneOf[units.Watts](r, "down", 0, 8), Points: []units.Watts{50, 170, 120, 200}, Calibration: 3,
			}
			if h.Sleep != nil {
				h.Sleep.Power, h.Sleep.WakePower = 5, oneOf(r, "wake_power", nil, new(units.Watts(180)))
			}
		}
		if h.Sleep != nil {
			least += pue * 8
		} else {
			least += pue * (50 + 10*h.Capacity.GPUs.Float())
		}
	}
	return least
}

// drawFragments has some tasks demand in their second half what may be more than they request.
func drawFragments(r *rapid.T, tr *trace.Trace) {
	for i := range tr.Tasks {
		if t, peak := &tr.Tasks[i], oneOf[units.MHz](r, "peak", 0, 0, 0, 800, 3000); peak > 0 && t.Duration > 0 {
			t.Fragments = trace.Range{From: uint32(len(tr.Fragments)), To: uint32(len(tr.Fragments) + 2)}
			tr.Fragments = append(tr.Fragments, trace.Fragment{Duration: t.Duration / 2, CPU: 100}, trace.Fragment{Duration: t.Duration / 2, CPU: peak})
			tr.GPUUsage = append(tr.GPUUsage, 0, peak/2)
		}
	}
}
