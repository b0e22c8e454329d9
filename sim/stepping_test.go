package sim_test

import (
	"testing"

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
		return spec
	}), 1, 3).Draw(t, "hosts")

	var submit units.Time
	tasks := make([]trace.Task, rapid.IntRange(1, 12).Draw(t, "tasks"))
	for i := range tasks {
		tasks[i] = job(0, 0, rapid.IntRange(1, 3).Draw(t, "cores"))
		task := &tasks[i]
		task.Submit, task.Duration = submit, ms(t, "duration", 0, 60)
		task.Replicas, task.Utilization = rapid.Int32Range(1, 3).Draw(t, "replicas"), float64(rapid.IntRange(0, 10).Draw(t, "utilization"))/10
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
	cfg.Interval, cfg.Until = ms(t, "interval", 1, 50), max(0, ms(t, "until", -200, 200))
	return cfg
}

// A worker plays one task a millisecond at a time.
type worker struct {
	attempt                      int32
	saved, work, unsaved, saving units.Time
}

// step returns the MHz that one replica wants in this millisecond on cores of this speed, and moves past it.
func (w *worker) step(cfg *sim.Config, a sim.AttemptRecord) func(speed units.MHz) float64 {
	if w.attempt != a.Attempt {
		*w = worker{attempt: a.Attempt, saved: w.saved, work: w.saved}
	}
	c, saving := cfg.Checkpoint, cfg.Checkpoint.Interval > 0 && w.unsaved == cfg.Checkpoint.Interval
	mhz, left := -1.0, w.work
	for _, f := range cfg.Trace.Fragments[a.Task.Fragments.From:a.Task.Fragments.To] {
		if saving || left >= 0 && left < f.Duration {
			mhz = max(mhz, float64(f.CPU))
		}
		left -= f.Duration
	}
	if saving {
		w.saving++
	} else {
		w.work, w.unsaved = w.work+1, w.unsaved+1
	}
	if w.unsaved == c.Interval && w.saving == c.Duration {
		w.saved, w.unsaved, w.saving = w.work, 0, 0
	}
	return func(speed units.MHz) float64 {
		if mhz < 0 {
			return a.Task.Request.Cores.Float() * a.Task.Utilization * float64(speed)
		}
		return mhz
	}
}

// demands returns what each attempt's replicas want in each millisecond, and checks that a
// task completes exactly when its work is done.
func demands(t *rapid.T, cfg *sim.Config, r *result) map[[2]int]func(units.MHz) float64 {
	all, workers := map[[2]int]func(units.MHz) float64{}, make([]worker, len(r.tasks))
	for _, a := range r.attempts {
		w := &workers[a.Task.Row]
		if w.attempt == a.Attempt {
			continue // It is on several hosts.
		}
		for now := a.Start; now < a.End; now++ {
			if all[[2]int{int(a.Task.Row), int(now)}] = w.step(cfg, a); (w.work == a.Task.Duration) != (now+1 == a.End && a.Outcome == sim.AttemptCompleted) {
				t.Fatalf("at %v, %+v has done %v of %v", now, a, w.work, a.Task.Duration)
			}
		}
	}
	return all
}

func intensityAt(c *topology.Carbon, now units.Time) (intensity float64) {
	for i, at := range c.UnixMilli {
		if at <= origin.UnixMilli()+int64(now) {
			intensity = c.Intensity[i]
		}
	}
	return intensity
}

// The plain twin of the meter takes the attempts and outages, and adds up every millisecond.
func TestLazyMeteringEqualsStepping(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		cfg := anyRun(t)
		r := run(t, cfg)
		wants := demands(t, &cfg, r)
		taskJoules, taskGrams := make([]float64, len(r.tasks)), make([]float64, len(r.tasks))
		for h, host := range cfg.Topology.Hosts {
			var joules, grams, usage, stolen, sampled float64
			for now := range r.End {
				var demand, allocated float64
				var here []sim.AttemptRecord
				for _, a := range r.attempts {
					if int(a.Host) == h && a.Start <= now && now < a.End {
						here = append(here, a)
						demand += float64(a.Replicas) * wants[[2]int{int(a.Task.Row), int(now)}](host.Speed)
						allocated += float64(a.Replicas) * a.Task.Request.Cores.Float()
					}
				}
				u := min(1, demand/float64(host.CPUCapacity()))
				watts := float64(host.Power.At(u))
				for _, o := range r.outages {
					if int(o.Host) == h && o.Start <= now && now < o.End {
						watts = float64(host.Power.Down)
					}
				}
				j := watts / 1000
				g := j / 3.6e6 * intensityAt(cfg.Topology.Clusters[0].Carbon, now)
				joules, grams, sampled, usage = joules+j, grams+g, sampled+j, usage+u
				stolen += max(0, demand-float64(host.CPUCapacity())) / float64(host.Speed)
				for _, a := range here {
					share := float64(a.Replicas) * a.Task.Request.Cores.Float() / allocated
					taskJoules[a.Task.Row] += j * share
					taskGrams[a.Task.Row] += g * share
				}
				if (now+1)%cfg.Interval == 0 || now+1 == r.End {
					near(t, "a sample's joules", r.hostSamples[int(now/cfg.Interval)*len(r.hosts)+h].Joules, sampled)
					sampled = 0
				}
			}
			near(t, "a host's joules", r.hosts[h].Joules, joules)
			near(t, "a host's grams", r.hosts[h].CarbonGrams, grams)
			near(t, "a host's usage", r.hosts[h].CPUUtilization*float64(r.End), usage)
			near(t, "a host's stolen core-ms", r.hosts[h].StolenCoreHours*3.6e6, stolen)
		}
		for i, task := range r.tasks {
			near(t, "a task's joules", task.Joules, taskJoules[i])
			near(t, "a task's grams", task.CarbonGrams, taskGrams[i])
		}
	})
}
