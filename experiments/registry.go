package experiments

import (
	"slices"

	"github.com/simctl/simctl/filters"
	"github.com/simctl/simctl/scheduler"
	"github.com/simctl/simctl/scheduler/drf"
	"github.com/simctl/simctl/scheduler/external"
	"github.com/simctl/simctl/scheduler/fairshare"
	"github.com/simctl/simctl/scheduler/fifo"
	"github.com/simctl/simctl/scheduler/guarantees"
	"github.com/simctl/simctl/scheduler/las"
	"github.com/simctl/simctl/scheduler/pools"
	"github.com/simctl/simctl/scheduler/priority"
	"github.com/simctl/simctl/scheduler/shortest"
	"github.com/simctl/simctl/scheduler/slurm"
	"github.com/simctl/simctl/scheduler/srtf"
	"github.com/simctl/simctl/weighers"
)

// DefaultRegistry returns a new registry with every built-in plug-in, to which a
// program may add its own.
func DefaultRegistry() *scheduler.Registry {
	registry := new(scheduler.Registry)
	queues := []scheduler.Plugin{
		fifo.Plugin(), priority.Plugin(), shortest.Plugin(), fairshare.Plugin(), drf.Plugin(), guarantees.Plugin(), pools.Plugin(), slurm.Plugin(),
		srtf.Plugin(), las.Plugin(),
	}
	if err := registry.Add(slices.Concat(filters.Plugins(), weighers.Plugins(), queues, external.Plugins())...); err != nil {
		panic(err) // Two built-in plug-ins share a name.
	}
	return registry
}
