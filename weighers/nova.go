package weighers

import (
	"math"

	"github.com/simctl/simctl/scheduler"
)

// These follow OpenStack Nova and OpenDC. They look at the host alone.
var (
	ram = fixed("Ram", "free memory, in MiB",
		hostValue(func(h *scheduler.HostView) float64 { return float64(h.Free().Memory) }))

	// One division of whole numbers, so that equal ratios tie exactly, also with fractions of a core.
	coreRAM = fixed("CoreRam", "free memory divided by the host's cores",
		hostValue(func(h *scheduler.HostView) float64 {
			return float64(int64(h.Free().Memory)*int64(scheduler.Core)) / float64(h.Capacity.Cores)
		}))

	vCPU = scheduler.WeigherPlugin("VCpu", "cores times the ratio, less those allocated", ratioOptions{Ratio: 1},
		func(o ratioOptions) scheduler.Weigher {
			return hostValue(func(h *scheduler.HostView) float64 {
				return o.unallocated(int64(h.Capacity.Cores), int64(h.Allocated().Cores))
			})
		})

	vGPU = scheduler.WeigherPlugin("VGpu", "GPUs times the ratio, less those allocated", ratioOptions{Ratio: 1},
		func(o ratioOptions) scheduler.Weigher {
			return hostValue(func(h *scheduler.HostView) float64 {
				return o.unallocated(int64(h.Capacity.GPUs), int64(h.Allocated().GPUs))
			})
		})

	instanceCount = fixed("InstanceCount", "replicas running",
		hostValue(func(h *scheduler.HostView) float64 { return float64(len(h.Replicas())) }))

	vCPUCapacity = fixed("VCpuCapacity", "speed per core, in MHz",
		hostValue(func(h *scheduler.HostView) float64 { return float64(h.Speed) }))
)

// hostValue is a weigher that is its own key.
type hostValue func(*scheduler.HostView) float64

func (f hostValue) Weigh(h *scheduler.HostView, _ *scheduler.Request) float64 { return f(h) }
func (f hostValue) Key(h *scheduler.HostView) float64                         { return f(h) }

type ratioOptions struct {
	Ratio float64 `yaml:"ratio" help:"multiplies the host's capacity; apart from the filter's ratio" min:"0.001" max:"1000000"`
}

// unallocated takes thousandths and returns whole units. It subtracts in integers, so
// that equal amounts tie exactly.
func (o ratioOptions) unallocated(capacity, allocated int64) float64 {
	return float64(capacity*int64(math.Round(o.Ratio*1000))-allocated*1000) / 1e6
}
