package sim_test

import (
	"cmp"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"github.com/simctl/simctl/internal/testenv"
	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/sim"
	"github.com/simctl/simctl/topology"
	"github.com/simctl/simctl/trace"
)

func ms(t *rapid.T, name string, low, high int) units.Time {
	return units.Time(rapid.IntRange(low, high).Draw(t, name))
}

// anyRun draws a run of at most a second or so, in which everything that is metered varies.
func anyRun(t *rapid.T) sim.Config {
	specs := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) *topology.Spec {
		spec := host(rapid.IntRange(2, 6).Draw(t, "cores"), 1)
		spec.Speed = rapid.SampledFrom([]units.MHz{1000, 2100}).Draw(t, "speed")
		spec.Power.Curve, spec.Power.Down = rapid.SampledFrom([]topology.Curve{topology.Linear, topology.Sqrt, topology.Cubic}).Draw(t, "curve"), 9
		spec.Capacity.GPUs, spec.GPUSpeed, spec.GPUPower = units.MilliGPUs(rapid.IntRange(0, 2).Draw(t, "gpus"))*units.GPU, 500, topology.Power{Idle: 10, Max: 70}
		return spec
	}), 1, 3).Draw(t, "hosts")

	var submit units.Time
	tasks := make([]trace.Task, rapid.IntRange(1, 12).Draw(t, "tasks"))
	for i := range tasks {
		tasks[i] = job(0, 0, rapid.IntRange(1, 3).Draw(t, "cores"))
		task := &tasks[i]
		task.Submit, task.Duration = submit, ms(t, "duration", 0, 60)
		task.Replicas, task.Utilization = rapid.Int32Range(1, 3).Draw(t, "replicas"), float64(rapid.IntRange(0, 10).Draw(t, "utilization"))/10
		task.Request.GPUs = rapid.SampledFrom([]units.MilliGPUs{0, 0, 0, 250, 1000}).Draw(t, "gpus")
		submit += ms(t, "gap", 0, 20)
	}
	cfg := config(specs, tasks...)
	for i := range tasks {
		if fragments := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) trace.Fragment {
			return trace.Fragment{Duration: ms(t, "length", 1, 15), CPU: units.MHz(rapid.IntRange(0, 40).Draw(t, "MHz")) * 100.1}
		}), 0, 6).Draw(t, "fragments"); len(fragments) > 0 {
			withFragments(&cfg, i, fragments...)
		}
	}
	if rapid.Bool().Draw(t, "GPU usage") {
		for range cfg.Trace.Fragments {
			cfg.Trace.GPUUsage = append(cfg.Trace.GPUUsage, units.MHz(rapid.IntRange(0, 6).Draw(t, "GPU MHz"))*100)
		}
	}
	for range rapid.IntRange(0, 4).Draw(t, "outages") {
		start := ms(t, "start", 0, 150)
		cfg.Failures.Outages = append(cfg.Failures.Outages, down(rapid.IntRange(0, len(specs)-1).Draw(t, "host"), start, start+ms(t, "length", 0, 30)))
	}
	carbon := &topology.Carbon{}
	for at := ms(t, "first", -9, 0); at < 200; at += ms(t, "step", 10, 40) {
		carbon.UnixMilli = append(carbon.UnixMilli, origin.UnixMilli()+int64(at))
		carbon.Intensity = append(carbon.Intensity, float64(rapid.IntRange(0, 500).Draw(t, "intensity"))*1e6)
	}
	cfg.Trace.Origin, cfg.Topology.Clusters[0].Carbon = origin, carbon
	cfg.Policy.Placement.Filters = overcommit(rapid.IntRange(1, 3).Draw(t, "ratio")).filters()
	cfg.Checkpoint = sim.Checkpoint{Interval: max(0, ms(t, "checkpoint interval", -20, 20)), Duration: ms(t, "checkpoint duration", 0, 5)}
	cfg.Checkpoint.Scaling = rapid.SampledFrom([]float64{0, 1, 0.5, 1.5}).Draw(t, "scaling")
	cfg.Interval, cfg.Until = ms(t, "interval", 1, 50), max(0, ms(t, "until", -200, 200))
	return cfg
}

// A tick is one millisecond on an attempt's own clock.
type tick struct {
	mhz   [2]float64 // that a replica wants of CPU and GPU, if the task has fragments
	saved units.Time // the work that is safe as it begins
}

// ticks spells out an attempt that begins with so much work saved.
func ticks(cfg *sim.Config, task *trace.Task, saved units.Time) (all []tick) {
	var work [][2]float64
	var peak [2]float64
	for i := task.Fragments.From; i < task.Fragments.To; i++ {
		mhz := [2]float64{float64(cfg.Trace.Fragments[i].CPU)}
		if cfg.Trace.GPUUsage != nil {
			mhz[1] = float64(cfg.Trace.GPUUsage[i])
		}
		work = append(work, slices.Repeat([][2]float64{mhz}, int(cfg.Trace.Fragments[i].Duration))...)
		peak = [2]float64{max(peak[0], mhz[0]), max(peak[1], mhz[1])}
	}
	work = append(work, make([][2]float64, int(task.Duration)-len(work))...)
	interval := cfg.Checkpoint.Interval
	for done := saved; done < task.Duration; done++ {
		if interval > 0 && done-saved == interval {
			all = append(all, slices.Repeat([]tick{{peak, saved}}, int(cfg.Checkpoint.Duration))...)
			saved, interval = done, max(1, units.Time(math.Round(float64(interval)*cmp.Or(cfg.Checkpoint.Scaling, 1))))
		}
		all = append(all, tick{work[done], saved})
	}
	return all
}

// A worker plays one task.
type worker struct {
	attempt int32
	ticks   []tick
	clock   float64
}

func (w *worker) index() int { return int(w.clock + 1e-5) }

// wants returns the MHz that a replica demands of a host's CPU and GPUs.
func (w *worker) wants(task *trace.Task, host *topology.Spec) [2]float64 {
	if task.Fragments.Len() > 0 {
		return w.ticks[w.index()].mhz
	}
	return [2]float64{task.Request.Cores.Float() * task.Utilization * float64(host.Speed), task.Request.GPUs.Float() * task.Utilization * float64(host.GPUSpeed)}
}

// maxMin serves the smallest demand first, with at most an equal part of what is left.
func maxMin(t *rapid.T, demands []float64, capacity float64) map[float64]float64 {
	supplies, left := map[float64]float64{}, capacity
	for i, demand := range slices.Sorted(slices.Values(demands)) {
		supplies[demand] = min(demand, left/float64(len(demands)-i))
		if left -= supplies[demand]; left < -1e-9 {
			t.Fatalf("supplied more than the capacity")
		}
	}
	return supplies
}

func intensityAt(c *topology.Carbon, now units.Time) (intensity float64) {
	for i, at := range c.UnixMilli {
		if at <= origin.UnixMilli()+int64(now) {
			intensity = c.Intensity[i]
		}
	}
	return intensity
}

// A stepper is the plain twin of the meter. It takes from a run when attempts started or were
// cut off, and when hosts were down. It works out the rest a millisecond at a time.
type stepper struct {
	*rapid.T
	cfg        *sim.Config
	r          *result
	workers    []worker
	overloaded bool

	hosts                 []struct{ joules, grams, usage, stolen, sampled float64 }
	taskJoules, taskGrams []float64
}

func (s *stepper) step(now units.Time) {
	paces := map[int32]float64{}
	for h := range s.hosts {
		here := slices.DeleteFunc(slices.Clone(s.r.attempts), func(a sim.AttemptRecord) bool { return int(a.Host) != h || now < a.Start || now >= a.End })
		for _, a := range here {
			w := &s.workers[a.Task.Row]
			if w.attempt != a.Attempt {
				var saved units.Time
				if w.ticks != nil {
					saved = w.ticks[w.index()].saved
				}
				*w = worker{attempt: a.Attempt, ticks: ticks(s.cfg, a.Task, saved)}
			}
			paces[a.Task.Row] = cmp.Or(paces[a.Task.Row], 1)
		}
		s.stepHost(now, h, here, paces)
	}
	for row, pace := range paces {
		if !s.cfg.SlowContention {
			pace = 1
		}
		w, task := &s.workers[row], &s.r.tasks[row]
		w.clock += pace
		if done, want := w.index() >= len(w.ticks), task.State == sim.Completed && task.Finish == now+1; done != want {
			s.Fatalf("after %v, task %d is at %v of %d ms; it is %v at %v", now+1, row, w.clock, len(w.ticks), task.State, task.Finish)
		}
	}
}

func (s *stepper) stepHost(now units.Time, h int, here []sim.AttemptRecord, paces map[int32]float64) {
	host, totals := s.cfg.Topology.Hosts[h].Spec, &s.hosts[h]
	var u [2]float64
	for p, capacity := range [2]float64{float64(host.CPUCapacity()), host.Capacity.GPUs.Float() * float64(host.GPUSpeed)} {
		var demands []float64
		for _, a := range here {
			demands = append(demands, slices.Repeat([]float64{s.workers[a.Task.Row].wants(a.Task, host)[p]}, int(a.Replicas))...)
		}
		if capacity == 0 {
			continue
		}
		supplies := maxMin(s.T, demands, capacity)
		for _, a := range here {
			if demand := s.workers[a.Task.Row].wants(a.Task, host)[p]; demand > 0 {
				paces[a.Task.Row] = min(paces[a.Task.Row], supplies[demand]/demand)
			}
		}
		u[p] = floats.Sum(demands) / capacity
		s.overloaded = s.overloaded || u[p] > 1+1e-9
	}
	watts := float64(host.Power.At(min(u[0], 1))) + host.Capacity.GPUs.Float()*float64(host.GPUPower.At(min(u[1], 1)))
	if slices.ContainsFunc(s.r.outages, func(o sim.OutageRecord) bool { return int(o.Host) == h && o.Start <= now && now < o.End }) {
		watts = float64(host.Power.Down)
	}
	joules := watts / 1000
	grams := joules / 3.6e6 * intensityAt(s.cfg.Topology.Clusters[0].Carbon, now)
	totals.joules, totals.grams, totals.sampled = totals.joules+joules, totals.grams+grams, totals.sampled+joules
	totals.usage, totals.stolen = totals.usage+min(u[0], 1), totals.stolen+max(0, u[0]-1)*host.Capacity.Cores.Float()

	cores := func(a sim.AttemptRecord) float64 { return float64(a.Replicas) * a.Task.Request.Cores.Float() }
	var allocated float64
	for _, a := range here {
		allocated += cores(a)
	}
	for _, a := range here {
		s.taskJoules[a.Task.Row] += joules * cores(a) / allocated
		s.taskGrams[a.Task.Row] += grams * cores(a) / allocated
	}
	if (now+1)%s.cfg.Interval == 0 || now+1 == s.r.End {
		near(s, "a sample's joules", s.r.hostSamples[int(now/s.cfg.Interval)*len(s.hosts)+h].Joules, totals.sampled)
		totals.sampled = 0
	}
}

// step holds a run to its twin, and reports whether any host was ever overloaded.
func step(t *rapid.T, cfg *sim.Config, r *result) bool {
	n := len(r.tasks)
	s := stepper{T: t, cfg: cfg, r: r, workers: make([]worker, n), taskJoules: make([]float64, n), taskGrams: make([]float64, n)}
	s.hosts = slices.Grow(s.hosts, len(r.hosts))[:len(r.hosts)]
	for now := range r.End {
		s.step(now)
	}
	for h, want := range s.hosts {
		near(t, "a host's joules", r.hosts[h].Joules, want.joules)
		near(t, "a host's grams", r.hosts[h].CarbonGrams, want.grams)
		near(t, "a host's usage", r.hosts[h].CPUUtilization*float64(r.End), want.usage)
		near(t, "a host's stolen core-ms", r.hosts[h].StolenCoreHours*3.6e6, want.stolen)
	}
	for i, task := range r.tasks {
		near(t, "a task's joules", task.Joules, s.taskJoules[i])
		near(t, "a task's grams", task.CarbonGrams, s.taskGrams[i])
	}
	return s.overloaded
}

func TestLazyMeteringEqualsStepping(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		cfg := anyRun(t)
		step(t, &cfg, run(t, cfg))
	})
}

func TestSlowContentionEqualsSteppingAndWithoutOverloadEqualsIgnoring(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		cfg := anyRun(t)
		ignored := run(t, cfg)
		cfg.SlowContention = true
		if slowed := run(t, cfg); !step(t, &cfg, slowed) {
			equal(t, "tasks", slowed.tasks, ignored.tasks)
			equal(t, "summary", slowed.Summary, ignored.Summary)
		}
	})
}
