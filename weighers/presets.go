package weighers

import (
	"slices"

	"github.com/simctl/simctl/scheduler"
)

func presets() []scheduler.Plugin {
	return slices.Concat(
		opposites("Mem", "the most free memory", "the least free memory", 1, ram),
		opposites("CoreMem", "the most free memory per core", "the least free memory per core", 1, coreRAM),
		opposites("ActiveServers", "the fewest replicas", "the most replicas", -1, instanceCount),
		opposites("ProvisionedCores", "the most free cores", "the fewest free cores", 1, vCPU),
		opposites("ProvisionedCpuGpuCores", "the most free cores and GPUs", "the fewest free cores and GPUs", 1, vCPU, vGPU),
		[]scheduler.Plugin{
			preset("BestFit", "the host that would have the least left", -1, leftover),
			preset("Fastest", "the host on which the task would work fastest", 1, pace),
			preset("FirstFit", "the first host in the topology that fits", 0),
			scheduler.PresetPlugin("Random", "any host that fits, with equal chance", scheduler.Placement{Random: true}),
			preset("Nomad", "the host with the highest bin-packing score", 1, binPack),
			preset("Timeshift", "Mem, with deferrable tasks held back while carbon is not low", 1, ram).WithRules(scheduler.Rules{
				Defer: &scheduler.Deferral{Short: scheduler.Threshold{Share: 0.2, Forecast: 24, Window: 168}, Long: scheduler.Threshold{Share: 0.35, Forecast: 24, Window: 168}},
			}),
			memorizing("TaskNumMemorizing"),
			memorizing("GpuTaskMemorizing"),
			scheduler.PresetPlugin("Kubernetes", "the least allocated and best balanced host", scheduler.Placement{
				Weighers: []scheduler.Term{
					{Weigher: leastAllocated.Choose(), Multiplier: 1, Unscaled: true},
					{Weigher: balancedAllocation.Choose(), Multiplier: 1, Unscaled: true},
				},
			}),
		},
	)
}

// memorizing returns one of two schedulers of OpenDC's. They differ there in whether GPUs must
// fit, which here they always must.
func memorizing(name string) scheduler.Plugin {
	return preset(name, "ActiveServers, with greedy backfilling that passes a task at most 7 times", -1, instanceCount).
		WithRules(scheduler.Rules{Backfill: scheduler.BackfillGreedy, MaxSkips: 7})
}

// opposites returns a preset and its inverse.
func opposites(name, prefers, inversePrefers string, multiplier float64, weighers ...scheduler.Plugin) []scheduler.Plugin {
	return []scheduler.Plugin{
		preset(name, "the host with "+prefers, multiplier, weighers...),
		preset(name+"Inv", "the host with "+inversePrefers, -multiplier, weighers...),
	}
}

func preset(name, help string, multiplier float64, weighers ...scheduler.Plugin) scheduler.Plugin {
	var placement scheduler.Placement
	for _, w := range weighers {
		placement.Weighers = append(placement.Weighers, scheduler.Term{Weigher: w.Choose(), Multiplier: multiplier})
	}
	return scheduler.PresetPlugin(name, help, placement)
}
