package weighers_test

import (
	"cmp"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/simctl/simctl/internal/testenv"
	"github.com/simctl/simctl/scheduler"
	st "github.com/simctl/simctl/scheduler/schedtest"
	"github.com/simctl/simctl/topology"
	"github.com/simctl/simctl/weighers"
)

// taught returns a weigher that has learnt a cluster and a workload.
func taught(name string, c *st.Cluster, workload []*scheduler.Task) scheduler.Weigher {
	w := weighers.GPUPolicies()[name]
	w.(scheduler.Learner).Learn(&scheduler.Outset{
		Hosts: c.Inspect().Plan(0).Hosts(), Rand: rand.New(rand.NewPCG(1, 2)),
		Requests: func(yield func(scheduler.Resources, *scheduler.Selector) bool) {
			for _, t := range workload {
				yield(t.Request, t.Selector)
			}
		},
	})
	return w
}

func wholeScore(w scheduler.Weigher, h *scheduler.HostView, t *scheduler.Task) float64 {
	return math.Floor(w.Weigh(h, &scheduler.Request{Resources: t.Request}))
}

// Shares are of 100 cores and 10 GPUs.
//
//	    free cores  GPUs   holds
//	h0     100       10    nothing
//	h1      40        1.4  0.6 of a GPU
//	h2      30        2.5  0.5 of one, and another whole
//	h3      10        3    a whole one
func TestGPUScoresWorkedByHand(t *testing.T) {
	c := st.New(t, st.By(), st.Host{Cores: 100, GPUs: 10}, st.Host{Cores: 50, GPUs: 2}, st.Host{Cores: 50, GPUs: 4}, st.Host{Cores: 20, GPUs: 4})
	c.StartOn(1, st.Task{Cores: 10, GPUs: 0.6})
	c.StartOn(2, st.Task{Cores: 10, GPUs: 0.5})
	c.StartOn(2, st.Task{Cores: 10, GPUs: 1})
	c.StartOn(3, st.Task{Cores: 10, GPUs: 1})
	share, whole, none := c.Task(st.Task{Cores: 10, GPUs: 0.4}), c.Task(st.Task{Cores: 10, GPUs: 1}), c.Task(st.Task{Cores: 10})
	for _, row := range []struct {
		name string
		task *scheduler.Task
		want []float64
	}{
		{"GpuBestFit", share, []float64{7, 80, 79, 87}},  // 100 - 50 * (1.86, 0.4, 0.41, 0.26)
		{"DotProduct", share, []float64{93, 97, 98, 98}}, // 100 - 50 * (0.14, 0.0456, 0.04, 0.022)
		{"GpuPacking", share, []float64{23, 96, 95, 49}},
		{"GpuPacking", whole, []float64{23, 49, 49, 49}},
		{"GpuPacking", none, []float64{0, 0, 0, 0}},
		{"GpuClustering", share, []float64{25, 96, 68, 17}}, // 0, 21.5, 18.75 and 17.5 for the GPUs in use
		{"GpuClustering", whole, []float64{25, 21, 68, 92}},
		{"GpuClustering", none, []float64{0, 0, 0, 0}},
		// Half of the tasks want a whole GPU. F goes from 0 to 0.3; from 0.2 to 0; from 0.25 to 0.05 + 0.05; from 0 to 2.6, with no cores left.
		{"FGD", share, []float64{42, 54, 53, 6}},
	} {
		w := taught(row.name, c, []*scheduler.Task{share, whole})
		for i, want := range row.want {
			if got := wholeScore(w, c.Host(i), row.task); got != want {
				t.Errorf("%s scores %+v on h%d %g, want %g", row.name, row.task.Request, i, got, want)
			}
		}
	}
}

// plainFGD is the paper's rule, with nothing kept or counted ahead.
type plainFGD map[typical]int

type typical struct {
	cores    scheduler.Millicores
	gpus     scheduler.MilliGPUs
	selector *scheduler.Selector
}

func newPlainFGD(workload []*scheduler.Task) plainFGD {
	all, kept, covered := plainFGD{}, plainFGD{}, 0
	for _, t := range workload {
		all[typical{t.Request.Cores, t.Request.GPUs, t.Selector}]++
	}
	for _, d := range slices.SortedFunc(maps.Keys(all), func(a, b typical) int {
		return cmp.Or(all[b]-all[a], int(b.cores-a.cores), int(b.gpus-a.gpus), cmp.Compare(b.selector.String(), a.selector.String()))
	}) {
		if float64(covered) < 0.95*float64(len(workload)) {
			kept[d], covered = all[d], covered+all[d]
		}
	}
	return kept
}

func (p plainFGD) fragmentation(h *scheduler.HostView, cores scheduler.Millicores, free []scheduler.MilliGPUs) float64 {
	var lost, tasks int
	for d, count := range p {
		share, fitting := min(d.gpus, scheduler.GPU), scheduler.MilliGPUs(0)
		for _, room := range free {
			if room >= share {
				fitting += share
			}
		}
		fits := d.gpus > 0 && fitting >= d.gpus && d.cores <= cores && d.selector.Matches(h.Labels)
		for _, room := range free {
			if !fits || room < share {
				lost += count * int(room)
			}
		}
		tasks += count
	}
	return float64(lost) / float64(tasks) / 1000
}

func (p plainFGD) score(h *scheduler.HostView, r scheduler.Resources) (best float64, device int) {
	var free []scheduler.MilliGPUs
	for _, used := range h.Devices() {
		free = append(free, scheduler.GPU-used)
	}
	score := func(after []scheduler.MilliGPUs) float64 {
		return math.Floor(100 / (1 + math.Exp(p.fragmentation(h, h.Free().Cores-r.Cores, after)-p.fragmentation(h, h.Free().Cores, free))))
	}
	if r.GPUs%scheduler.GPU == 0 {
		after := slices.Clone(free)
		for range r.GPUs / scheduler.GPU {
			after[slices.Index(after, scheduler.GPU)] = 0
		}
		return score(after), -1
	}
	best = -1
	for i := range free {
		after := slices.Clone(free)
		if after[i] -= r.GPUs; after[i] >= 0 && score(after) > best {
			best, device = score(after), i
		}
	}
	return best, device
}

func TestFGDAgreesWithThePlainRule(t *testing.T) {
	testenv.Property(t, func(rt *rapid.T) {
		c := st.New(t, st.Preset("FirstFit"),
			st.Host{Cores: 16, GPUs: 4, Labels: topology.Labels{"model": {"a"}}}, st.Host{Cores: 32, GPUs: 8, Labels: topology.Labels{"model": {"b"}}}, st.Host{Cores: 8})
		workload := rapid.SliceOfN(rapid.Custom(func(rt *rapid.T) *scheduler.Task {
			return c.Task(st.Task{
				Cores: float64(rapid.IntRange(0, 6).Draw(rt, "cores")), GPUs: rapid.SampledFrom([]float64{0, 0.2, 0.35, 0.5, 0.8, 1, 2, 4}).Draw(rt, "gpus"),
				Selector: rapid.SampledFrom([]string{"", "", "model=a"}).Draw(rt, "selector"),
			})
		}), 1, 60).Draw(rt, "workload")
		fast, plain := taught("FGD", c, workload), newPlainFGD(workload)
		var running []*scheduler.Task
		for _, task := range workload {
			for i := range 3 {
				if h := c.Host(i); h.Fits(task.Request) {
					want, wantDevice := plain.score(h, task.Request)
					device := fast.(scheduler.DeviceChooser).ChooseDevice(h, &scheduler.Request{Resources: task.Request})
					if got := wholeScore(fast, h, task); got != want || device != wantDevice {
						rt.Fatalf("%+v on h%d scores %g on device %d, want %g on %d", task.Request, i, got, device, want, wantDevice)
					}
				}
			}
			if c.Plan(func(p *scheduler.Plan) { p.Place(task, nil) }); task.Placed() {
				running = append(running, task)
			} else if len(running) > 0 {
				c.Finish(running[0])
				running = running[1:]
			}
		}
	})
}
