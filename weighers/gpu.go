package weighers

import (
	"math"

	"github.com/simctl/simctl/scheduler"
)

// The policies that Weng et al. compare in "Beware of Fragmentation" (USENIX ATC 2023). As in Kubernetes, their
// scores are whole numbers from 0 to 100; FGD owes more than a point of allocation to that.
var gpuPolicies = []scheduler.Plugin{
	scheduler.WeigherPlugin("FGD", "how little a replica would add to the GPU capacity that the workload's typical tasks cannot use",
		scheduler.NoOptions{}, func(scheduler.NoOptions) scheduler.Weigher { return new(fgd) }),
	gpuPolicy("GpuBestFit", "how few cores and GPUs would be left", gpuBestFit),
	gpuPolicy("GpuPacking", "a GPU that is partly used, before a host that is, before the smallest idle one", gpuPacking),
	gpuPolicy("GpuClustering", "how alike the host's tasks are to this one in their number of GPUs", gpuClustering),
	gpuPolicy("DotProduct", "how small the product of the free and the requested cores and GPUs is", dotProduct),
}

func gpuPresets() (presets []scheduler.Plugin) {
	for _, w := range gpuPolicies {
		presets = append(presets, preset(w.Name, "the host that the weigher of this name scores highest", 1, w))
	}
	return presets
}

// wholeScores rounds scores down, and breaks ties by one order of the hosts that the seed draws.
type wholeScores struct {
	ties        []float64 // by host; below 1
	cores, gpus float64   // the most that any host has, in thousandths
}

func (s *wholeScores) Learn(o *scheduler.Outset) {
	s.cores, s.gpus = 1, 1
	for i, rank := range o.Rand.Perm(len(o.Hosts)) {
		s.ties = append(s.ties, float64(rank)/float64(len(o.Hosts)))
		s.cores, s.gpus = max(s.cores, float64(o.Hosts[i].Capacity.Cores)), max(s.gpus, float64(o.Hosts[i].Capacity.GPUs))
	}
}

func (s *wholeScores) value(h *scheduler.HostView, score float64) float64 {
	return math.Floor(score+1e-9) + s.ties[h.Index()]
}

// scaled returns cores and GPUs as shares of the most that any host has.
func (s *wholeScores) scaled(r scheduler.Resources) (cores, gpus float64) {
	return float64(r.Cores) / s.cores, float64(r.GPUs) / s.gpus
}

type gpuScore func(*wholeScores, *scheduler.HostView, *scheduler.Request) float64

type gpuWeigher struct {
	wholeScores
	score gpuScore
}

func gpuPolicy(name, help string, score gpuScore) scheduler.Plugin {
	return scheduler.WeigherPlugin(name, help, scheduler.NoOptions{}, func(scheduler.NoOptions) scheduler.Weigher { return &gpuWeigher{score: score} })
}

func (w *gpuWeigher) Weigh(h *scheduler.HostView, r *scheduler.Request) float64 {
	return w.value(h, w.score(&w.wholeScores, h, r))
}

func gpuBestFit(s *wholeScores, h *scheduler.HostView, r *scheduler.Request) float64 {
	cores, gpus := s.scaled(h.Free().Minus(r.Resources))
	return 100 - 50*(cores+gpus)
}

func dotProduct(s *wholeScores, h *scheduler.HostView, r *scheduler.Request) float64 {
	freeCores, freeGPUs := s.scaled(h.Free())
	cores, gpus := s.scaled(r.Resources)
	return 100 - 50*(freeCores*cores+freeGPUs*gpus)
}

func gpuPacking(_ *wholeScores, h *scheduler.HostView, r *scheduler.Request) float64 {
	if r.GPUs == 0 {
		return 0
	}
	if h.Allocated().GPUs == 0 {
		return 33 - h.Capacity.GPUs.Float()
	}
	var fullest scheduler.MilliGPUs // of the devices that have room
	for _, used := range h.Devices() {
		if used+r.GPUs <= scheduler.GPU {
			fullest = max(fullest, used)
		}
	}
	if fullest > 0 {
		return float64(100 - (scheduler.GPU-fullest)/100)
	}
	return 50 - math.Ceil(r.GPUs.Float())
}

func gpuClustering(s *wholeScores, h *scheduler.HostView, r *scheduler.Request) float64 {
	if r.GPUs == 0 {
		return 0
	}
	var alike, unlike bool // All fractions are of one kind.
	for _, t := range h.Replicas() {
		if t.Request.GPUs > 0 {
			same := t.Request.GPUs/scheduler.GPU == r.GPUs/scheduler.GPU
			alike, unlike = alike || same, unlike || !same
		}
	}
	_, free := s.scaled(h.Free())
	switch score := 25 * (1 - free); {
	case alike && !unlike:
		return score + 75
	case alike:
		return score + 50
	case unlike:
		return score
	default:
		return score + 25
	}
}
