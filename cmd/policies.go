package cmd

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/simctl/simctl/experiments"
	"github.com/simctl/simctl/scheduler"
)

func newPolicies(registry *scheduler.Registry) *cobra.Command {
	return &cobra.Command{
		Use:   "policies",
		Short: "List presets, filters, weighers and queues with their options",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			return show(command, strings.Join([]string{
				listPlugins("Presets, for scheduler.placement", registry.All(scheduler.KindPreset)),
				listPlugins("Filters, for scheduler.placement.filters", registry.All(scheduler.KindFilter)),
				listPlugins("Weighers, for scheduler.placement.weighers; each also takes multiplier (default 1) and scale (default true)",
					registry.All(scheduler.KindWeigher)),
				listPlugins("Queues, for scheduler.queue", registry.All(scheduler.KindQueue)),
			}, "\n"))
		},
	}
}

func listPlugins(title string, plugins []scheduler.Plugin) string {
	var lines rows
	for _, plugin := range plugins {
		lines.add(plugin.Name, "%s", plugin.Help)
		for _, option := range experiments.PluginOptions(plugin) {
			lines.add("  "+option.Key, "%s (%s)", option.Help, option.Accepts)
		}
	}
	return fmt.Sprintf("%s:\n%s", title, lines)
}
