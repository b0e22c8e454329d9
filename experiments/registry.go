package experiments

import (
	"slices"

	"github.com/simctl/simctl/experiments/internal/settings"
	"github.com/simctl/simctl/filters"
	"github.com/simctl/simctl/scheduler"
	"github.com/simctl/simctl/scheduler/drf"
	"github.com/simctl/simctl/scheduler/fairshare"
	"github.com/simctl/simctl/scheduler/fifo"
	"github.com/simctl/simctl/scheduler/guarantees"
	"github.com/simctl/simctl/scheduler/pools"
	"github.com/simctl/simctl/scheduler/priority"
	"github.com/simctl/simctl/scheduler/shortest"
	"github.com/simctl/simctl/weighers"
)

// DefaultRegistry returns a new registry with every built-in plug-in, to which a
// program may add its own.
func DefaultRegistry() *scheduler.Registry {
	registry := new(scheduler.Registry)
	if err := registry.Add(slices.Concat(filters.Plugins(), weighers.Plugins(), []scheduler.Plugin{fifo.Plugin(), priority.Plugin(), shortest.Plugin(), fairshare.Plugin(), drf.Plugin(), guarantees.Plugin(), pools.Plugin()})...); err != nil {
		panic(err) // Two built-in plug-ins share a name.
	}
	return registry
}

// A PluginOption describes one of a plug-in's options to a user.
type PluginOption struct {
	Key, Help string
	Accepts   string // its type, range and default, in words
}

// PluginOptions lists the options that an experiment may give a plug-in.
func PluginOptions(plugin scheduler.Plugin) []PluginOption {
	var options []PluginOption
	for _, f := range settings.Fields(plugin.Choose().Options) {
		options = append(options, PluginOption{Key: f.Key, Help: f.Tag.Get("help"), Accepts: f.Accepts()})
	}
	return options
}
