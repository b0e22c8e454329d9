package weighers

import (
	"math"

	"github.com/simctl/simctl/scheduler"
)

// These follow OpenStack Nova and OpenDC. They look at the host alone.
var (
	ram = fixed("Ram", "free memory, in MiB",
		room(func(capacity, allocated scheduler.Resources) float64 {
			return float64(capacity.Memory - allocated.Memory)
		}))

	// One division of whole numbers, so that equal ratios tie exactly, also with fractions of a core.
	coreRAM = fixed("CoreRam", "free memory divided by the host's cores",
		room(func(capacity, allocated scheduler.Resources) float64 {
			return float64(int64(capacity.Memory-allocated.Memory)*int64(scheduler.Core)) / float64(capacity.Cores)
		}))

	vCPU = scheduler.WeigherPlugin("VCpu", "cores times the ratio, less those allocated", ratioOptions{Ratio: 1},
		func(o ratioOptions) scheduler.Weigher {
			ratio := o.thousandths()
			return room(func(capacity, allocated scheduler.Resources) float64 {
				return unallocated(capacity.Cores, allocated.Cores, ratio)
			})
		})

	vGPU = scheduler.WeigherPlugin("VGpu", "GPUs times the ratio, less those allocated", ratioOptions{Ratio: 1},
		func(o ratioOptions) scheduler.Weigher {
			ratio := o.thousandths()
			return room(func(capacity, allocated scheduler.Resources) float64 {
				return unallocated(capacity.GPUs, allocated.GPUs, ratio)
			})
		})

	instanceCount = fixed("InstanceCount", "replicas running", replicaCount{})

	vCPUCapacity = fixed("VCpuCapacity", "speed per core, in MHz", coreSpeed{})
)

// room is a weigher that never rises as more is allocated.
type room func(capacity, allocated scheduler.Resources) float64

func (f room) Weigh(h *scheduler.HostView, _ *scheduler.Request) float64 { return f.Key(h) }
func (f room) Key(h *scheduler.HostView) float64                         { return f(h.Capacity, h.Allocated()) }

func (f room) Bound(hosts *scheduler.HostRange, _ *scheduler.Resources, upper bool) float64 {
	return f(hosts.Capacity, *hosts.Allocated(!upper))
}

type replicaCount struct{}

func (w replicaCount) Weigh(h *scheduler.HostView, _ *scheduler.Request) float64 { return w.Key(h) }
func (replicaCount) Key(h *scheduler.HostView) float64                           { return float64(len(h.Replicas())) }

func (replicaCount) Bound(hosts *scheduler.HostRange, _ *scheduler.Resources, upper bool) float64 {
	if upper {
		return float64(hosts.MostReplicas)
	}
	return float64(hosts.FewestReplicas)
}

type coreSpeed struct{}

func (coreSpeed) Weigh(h *scheduler.HostView, _ *scheduler.Request) float64 { return float64(h.Speed) }
func (coreSpeed) Key(h *scheduler.HostView) float64                         { return float64(h.Speed) }

func (coreSpeed) Bound(hosts *scheduler.HostRange, _ *scheduler.Resources, _ bool) float64 {
	return float64(hosts.Speed)
}

type ratioOptions struct {
	Ratio float64 `yaml:"ratio" help:"multiplies the host's capacity; apart from the filter's ratio" min:"0.001" max:"1000000"`
}

func (o ratioOptions) thousandths() int64 { return int64(math.Round(o.Ratio * 1000)) }

// unallocated takes thousandths and returns whole units. It subtracts in integers, so
// that equal amounts tie exactly.
func unallocated[T ~int64](capacity, allocated T, ratio int64) float64 {
	return float64(int64(capacity)*ratio-int64(allocated)*1000) / 1e6
}
