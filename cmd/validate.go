package cmd

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"github.com/simctl/simctl/experiments"
	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/scheduler"
)

func newValidate(registry *scheduler.Registry) *cobra.Command {
	return &cobra.Command{
		Use:               "validate EXPERIMENT",
		Short:             "Check an experiment and every file that it names",
		Long:              "Validate checks an experiment and every file that it names, lists its runs, and counts the tasks\nthat would be rejected. It writes nothing.",
		Args:              oneExperiment,
		ValidArgsFunction: completeExperiment,
		RunE: func(command *cobra.Command, args []string) error {
			experiment, err := experiments.Load(command.Context(), args[0], registry)
			if err != nil {
				return err
			}
			warn(command, experiment.Warnings)
			text := fmt.Sprintf("%s is valid: %s.\n", args[0], count(len(experiment.Runs), "run"))
			for _, run := range experiment.Runs {
				described, err := describeRun(run)
				if err != nil {
					return err
				}
				text += "\n" + described
			}
			return show(command, text)
		},
	}
}

func describeRun(run *experiments.Run) (string, error) {
	rejections, err := run.Rejections()
	if err != nil {
		return "", err
	}
	config := run.Config()
	capacity := config.Topology.Capacity()
	cores := figure(capacity.Cores.Float()) + " cores"
	if capacity.Cores == units.Core {
		cores = "1 core"
	}
	hosts := fmt.Sprintf("%s with %s, %s", commas(len(config.Topology.Hosts)), cores,
		scaled(float64(capacity.Memory), 1024, "MiB", "GiB", "TiB", "PiB", "EiB"))
	if capacity.GPUs > 0 {
		hosts += ", " + count(int(capacity.GPUs.Float()), "GPU")
	}
	tasks := commas(len(config.Trace.Tasks))
	if n := len(config.Trace.Tasks); n > 0 {
		tasks += ", submitted over " + span(config.Trace.Tasks[n-1].Submit.Seconds())
	}
	var lines rows
	lines.add("Hosts", "%s", hosts)
	lines.add("Tasks", "%s", tasks)
	rejected := 0
	for _, n := range rejections {
		rejected += n
	}
	lines.add("Rejected", "%s would be", count(rejected, "task"))
	addReasons(&lines, rejections)
	return fmt.Sprintf("Run %s, seed %d\n%s", run.ID, config.Seed, lines), nil
}

// addReasons lists the commonest reasons for rejection.
func addReasons(lines *rows, rejections map[string]int) {
	const most = 10
	reasons := slices.SortedFunc(maps.Keys(rejections), func(a, b string) int {
		return cmp.Or(rejections[b]-rejections[a], cmp.Compare(a, b))
	})
	for _, reason := range reasons[:min(most, len(reasons))] {
		lines.add("", "  %s: %s", commas(rejections[reason]), reason)
	}
	if len(reasons) > most {
		lines.add("", "  and for %s", count(len(reasons)-most, "other reason"))
	}
}
