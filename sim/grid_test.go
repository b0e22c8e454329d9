package sim_test

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/sim"
	"github.com/simctl/simctl/sim/failure"
	"github.com/simctl/simctl/topology"
	"github.com/simctl/simctl/trace"
)

const joulesPerKWh = 3.6e6

// gridRun draws two clusters with grids, and gangs with fragments among outages and sleep. Every time is a multiple of tick.
func gridRun(r *rand.Rand, tasks int, tick units.Time) sim.Config {
	upTo := func(most units.Time) units.Time { return tick * units.Time(1+r.Int64N(int64(most/tick))) }
	spec := host(4, 1)
	spec.Power.Curve, spec.Power.Down = topology.Sqrt, 7
	if r.IntN(2) == 0 {
		spec.Sleep = &topology.Sleep{After: upTo(5 * second), Wake: upTo(3 * second), Power: 11}
	}
	var jobs []trace.Task
	var submit units.Time
	for range tasks {
		j := job(0, float64(1+r.IntN(9)), 1+r.IntN(3))
		j.Submit, j.Replicas, submit = submit, int32(1+r.IntN(2)), submit+upTo(8*second)
		jobs = append(jobs, j)
	}
	cfg := config(hosts(4, spec), jobs...)
	for i := range jobs {
		fragments := make([]trace.Fragment, r.IntN(8))
		for f := range fragments {
			fragments[f] = trace.Fragment{Duration: upTo(4 * second), CPU: units.MHz(2500 * r.Float64())}
		}
		if len(fragments) > 0 {
			withFragments(&cfg, i, fragments...)
		}
	}
	from := upTo(20 * second)
	cfg.Failures.Outages = []failure.Outage{down(r.IntN(4), from, from+upTo(20*second))}
	cfg.Checkpoint = []sim.Checkpoint{{}, {Interval: 3 * second, Duration: second}}[r.IntN(2)]
	cfg.Trace.Origin, cfg.Topology.Clusters = origin, []topology.Cluster{drawGrid(r), drawGrid(r)}
	cfg.Topology.Hosts[2].Cluster, cfg.Topology.Hosts[3].Cluster = 1, 1
	return cfg
}

// rowLength is how long a row of drawGrid's traces lasts. Their first three rows lie before the run.
const rowLength, rowsBefore = 7 * second, 3

func drawGrid(r *rand.Rand) topology.Cluster {
	c := topology.Cluster{PUE: 1 + r.Float64(), Carbon: &topology.Carbon{}, Price: &topology.Price{}}
	for i := range int64(30) {
		c.Carbon.UnixMilli = append(c.Carbon.UnixMilli, origin.UnixMilli()+(i-rowsBefore)*int64(rowLength))
		c.Carbon.Intensity, c.Price.PerKWh = append(c.Carbon.Intensity, float64(100*r.IntN(5))), append(c.Price.PerKWh, float64(100*r.IntN(5)-100))
	}
	c.Price.UnixMilli = c.Carbon.UnixMilli
	if r.IntN(6) > 0 {
		capacity := units.KWh(5000 * r.Float64() / joulesPerKWh)
		c.Battery = &topology.Battery{
			Capacity: capacity, Initial: capacity * units.KWh(r.IntN(3)) / 2, Efficiency: []float64{0, 0.83}[r.IntN(2)],
			ChargePower: units.Watts(900 * r.Float64()), DischargePower: []units.Watts{0, 333}[r.IntN(2)],
			Policy: topology.BatteryPolicy{Rule: topology.BatteryRule(r.IntN(7)), Low: 100, High: 200, Limit: 555, Window: 1 + r.IntN(8), Start: 200},
		}
	}
	return c
}

// A plainGrid is the twin of a cluster's grid. It steps through each second, in joules and real time.
type plainGrid struct {
	*topology.Cluster
	charge, lost, joules, grams, cost float64
	charging, discharging             bool
	draws                             [][2]float64 // from when, in seconds, and watts
}

func rowAt(at int) int { return min(at/int(rowLength/second)+rowsBefore, 29) }

func (g *plainGrid) decide(row int, load float64) {
	p, x := g.Battery.Policy, g.Carbon.Intensity[row]
	list := slices.Concat([]float64{p.Start, g.Carbon.Intensity[0]}, g.Carbon.Intensity[rowsBefore:row+1])
	var mean float64
	for _, entry := range list[max(0, len(list)-p.Window):] {
		mean += entry
	}
	mean /= float64(min(len(list), p.Window))
	switch p.Rule {
	case topology.FollowCarbon, topology.DoubleThreshold:
		g.charging, g.discharging = x < p.Low, x > p.High
	case topology.FollowPrice:
		g.charging, g.discharging = g.Price.PerKWh[row] < p.Low, g.Price.PerKWh[row] > p.High
	case topology.ShavePeak:
		g.charging, g.discharging = load < float64(p.Limit), load > float64(p.Limit)
	case topology.SingleThreshold:
		g.charging, g.discharging = x < p.High, x >= p.High
	case topology.RunningMean:
		g.charging, g.discharging = x < mean, x >= mean
	case topology.RunningMeanPlus:
		g.charging, g.discharging = x < mean && x >= list[len(list)-2], x >= mean
	}
}

// flow returns what the battery adds to the grid's load and to its charge, in watts, and for how many seconds it can.
func (g *plainGrid) flow(load float64) (extra, stored, lasts float64) {
	b := g.Battery
	if b == nil {
		return 0, 0, 1
	}
	in, out := float64(b.ChargePower), min(load, cmp.Or(float64(b.DischargePower), load))
	if b.Policy.Rule == topology.ShavePeak {
		in, out = min(in, float64(b.Policy.Limit)-load), min(out, load-float64(b.Policy.Limit))
	}
	if room := float64(b.Capacity)*joulesPerKWh - g.charge; g.charging && room > 1e-9 {
		stored = in * cmp.Or(b.Efficiency, 1)
		return in, stored, room / stored
	} else if g.discharging && g.charge > 1e-9 {
		return -out, -out, g.charge / out
	}
	return 0, 0, 1
}

func (g *plainGrid) step(at int, hostWatts float64) {
	row, load := rowAt(at), hostWatts*g.PUE
	if b := g.Battery; b != nil && (at == 0 || b.Policy.Rule < topology.RunningMean || g.Carbon.Intensity[row] != g.Carbon.Intensity[rowAt(at-1)]) {
		g.decide(row, load)
	}
	for left := 1.0; left > 0; {
		extra, stored, lasts := g.flow(load)
		span := min(left, lasts)
		joules := (load + extra) * span
		g.draws = append(g.draws, [2]float64{float64(at) + 1 - left, load + extra})
		g.charge, g.lost, g.joules = g.charge+stored*span, g.lost+(extra-stored)*span, g.joules+joules
		g.grams, g.cost = g.grams+joules*g.Carbon.Intensity[row]/joulesPerKWh, g.cost+joules*g.Price.PerKWh[row]/joulesPerKWh
		if left -= span; extra != 0 && span == lasts {
			g.decide(row, load)
		}
	}
}

func (g *plainGrid) drawAt(at float64) (watts float64) {
	for _, d := range g.draws {
		if d[0] <= at {
			watts = d[1]
		}
	}
	return watts
}

func within(t *testing.T, seed uint64, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("seed %d: %s is %v, want %v", seed, what, got, want)
	}
}

// The tolerances allow for the millisecond in which a battery fills or empties.
func TestGridsAgreeWithAPlainTwin(t *testing.T) {
	for seed := range uint64(150) {
		cfg := gridRun(rand.New(rand.NewPCG(seed, 0)), 12, second)
		cfg.Interval = second
		got := run(t, cfg)
		var twins [2]plainGrid
		var initial, site float64
		for i := range twins {
			if twins[i].Cluster = &cfg.Topology.Clusters[i]; twins[i].Battery != nil {
				twins[i].charge = float64(twins[i].Battery.Initial) * joulesPerKWh
			}
			initial += twins[i].charge
		}
		for _, s := range got.clusterSamples {
			g := &twins[s.Of]
			before := *g
			g.step(int(s.Time/second)-1, float64(s.Power))
			site += s.Joules * g.PUE
			within(t, seed, "a sample's joules", s.GridJoules, g.joules-before.joules, 2)
			within(t, seed, "a sample's cost", s.Cost, g.cost-before.cost, 1e-3)
			within(t, seed, "a sample's charge", s.BatteryKWh*joulesPerKWh, g.charge, 2)
		}
		a, b := &twins[0], &twins[1]
		var peak float64
		for _, d := range slices.Concat(a.draws, b.draws) {
			peak = max(peak, a.drawAt(d[0])+b.drawAt(d[0]))
		}
		within(t, seed, "the grids' joules", got.GridKWh*joulesPerKWh, site+a.lost+b.lost+got.BatteryKWh*joulesPerKWh-initial, 0.5)
		within(t, seed, "the carbon", got.CarbonKg*1000, a.grams+b.grams, 1e-3)
		within(t, seed, "the cost", got.Cost, a.cost+b.cost, 1e-3)
		within(t, seed, "the peak", float64(got.PeakPower), peak, 1e-6)
	}
}

func TestNoTotalOfAGridDependsOnTheInterval(t *testing.T) {
	for seed := range uint64(60) {
		r, tasks := rand.New(rand.NewPCG(seed, 1)), 12
		if seed < 2 {
			tasks = 2500 // So many changes of power are not all kept until the end.
		}
		cfg := gridRun(r, tasks, units.Millisecond)
		cfg.SlowContention, cfg.Warmup = seed%2 == 0, 9*second
		var initial float64
		for _, c := range cfg.Topology.Clusters {
			if b := c.Battery; b != nil {
				b.Efficiency, b.Policy.Ahead = 1, units.Time(r.IntN(2))*units.Minute
				initial += float64(b.Initial)
			}
		}
		unsampled := run(t, cfg)
		site := 0.0
		for i, h := range unsampled.hosts {
			site += h.Joules / joulesPerKWh * cfg.Topology.Clusters[cfg.Topology.Hosts[i].Cluster].PUE
		}
		within(t, seed, "the grids' energy", unsampled.GridKWh, site+unsampled.BatteryKWh-initial, 1e-11*site)
		for _, cfg.Interval = range []units.Time{777, 7 * second, units.Hour} {
			sampled := run(t, cfg)
			equal(t, "summary", sampled.Summary, unsampled.Summary)
			var joules, grams, cost float64
			for _, s := range sampled.clusterSamples {
				joules, grams, cost = joules+s.GridJoules, grams+s.CarbonGrams, cost+s.Cost
			}
			within(t, seed, "the samples' energy", joules/joulesPerKWh, sampled.GridKWh, 1e-11)
			within(t, seed, "the samples' carbon", grams/1000, sampled.CarbonKg, 1e-11)
			within(t, seed, "the samples' cost", cost, sampled.Cost, 1e-9)
		}
	}
}
