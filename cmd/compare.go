package cmd

import (
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/simctl/simctl/internal/input"
	"github.com/simctl/simctl/output/compare"
)

var comparisonFormats = map[string]struct {
	write func(*compare.Comparison) (string, error)
	// warns is set where the notes have no place that a reader would see.
	warns bool
}{
	"table":    {write: comparisonTable},
	"markdown": {write: comparisonMarkdown},
	"latex":    {write: comparisonLaTeX, warns: true},
	"csv":      {write: comparisonCSV, warns: true},
	"json":     {write: comparisonJSON},
}

type compareFlags struct {
	compare.Options
	format string
}

func newCompare() *cobra.Command {
	var f compareFlags
	command := &cobra.Command{
		Use:   "compare OUT",
		Short: "Compare a sweep's settings: means, 95% intervals and paired differences across seeds",
		Long: "Compare reads a results folder, and gives each setting's mean and 95% interval over its seeds.\n" +
			"With --baseline it also gives each one's difference from that, paired by seed.\n" +
			"With --replicates, the values of a swept key, such as windows of a trace, take the seeds' place.",
		Example: "  simctl compare results/study\n" +
			"  simctl compare results/study --baseline scheduler.placement=Mem --metric wait_p95_s,energy_kwh\n" +
			"  simctl compare results/weeks --baseline scheduler.queue=fifo --replicates workload.from\n" +
			"  simctl compare results/study --format latex > table.tex",
		Args:              oneFolder,
		ValidArgsFunction: completeFolder,
		RunE:              func(command *cobra.Command, args []string) error { return f.run(command, args[0]) },
	}
	addComparisonFlags(command, &f.Metrics, &f.Baseline)
	command.Flags().StringVar(&f.Replicates, "replicates", "", "take means and pairs over the values of this swept `KEY`, in place of the seeds")
	command.Flags().StringVar(&f.format, "format", "table", "print in this `FORMAT`: table, csv, markdown, latex or json")
	// This fails only for a flag that does not exist.
	_ = command.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(comparisonFormatNames(), cobra.ShellCompDirectiveNoFileComp))
	return command
}

func comparisonFormatNames() []string { return slices.Sorted(maps.Keys(comparisonFormats)) }

func (f *compareFlags) run(command *cobra.Command, dir string) error {
	format, known := comparisonFormats[strings.ToLower(f.format)]
	if !known {
		return input.Place{Field: "--format"}.Errorf("unknown format %q; %s", f.format, input.Suggest(f.format, comparisonFormatNames()))
	}
	comparison, err := compare.Read(dir, f.Options)
	if err != nil {
		return err
	}
	text, err := format.write(comparison)
	if err != nil {
		return err
	}
	if format.warns {
		warn(command, comparisonNotes(comparison))
	}
	return show(command, text)
}
