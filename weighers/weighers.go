// Package weighers holds the built-in weighers, and the presets that are made of them.
package weighers

import (
	"slices"

	"github.com/simctl/simctl/scheduler"
)

// Plugins returns every built-in weigher and preset.
func Plugins() []scheduler.Plugin {
	return slices.Concat([]scheduler.Plugin{
		ram, coreRAM, vCPU, vGPU, instanceCount, vCPUCapacity,
		leftover, binPack, leastAllocated, mostAllocated, balancedAllocation, pace,
	}, gpuPolicies, presets(), gpuPresets())
}

// fixed describes a weigher without options or state.
func fixed(name, help string, w scheduler.Weigher) scheduler.Plugin {
	return scheduler.WeigherPlugin(name, help, scheduler.NoOptions{}, func(scheduler.NoOptions) scheduler.Weigher { return w })
}
