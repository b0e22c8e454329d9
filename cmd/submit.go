package cmd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/simctl/simctl/experiments"
	"github.com/simctl/simctl/experiments/slurm"
	"github.com/simctl/simctl/internal/format"
	"github.com/simctl/simctl/internal/input"
	"github.com/simctl/simctl/output"
	"github.com/simctl/simctl/scheduler"
)

// logsDir is in the results folder, the one place that every job is sure to write to.
const logsDir = "_logs"

type submitFlags struct {
	shards        int
	out           string
	sets          []string
	force, dryRun bool
}

func newSubmit(registry *scheduler.Registry) *cobra.Command {
	var f submitFlags
	command := &cobra.Command{
		Use:   "submit EXPERIMENT --shards N [-- SBATCH_FLAGS]",
		Short: "Run a sweep as a Slurm job array",
		Long: "Submit checks an experiment, hands its shards to Slurm as a job array, and the summary to a job that\n" +
			"follows them. The nodes must see this program, the experiment and the results at the same paths.",
		Example:           "  simctl submit experiment.yaml --shards 20 -- --cpus-per-task=8 --mem=16G --time=1:00:00",
		Args:              f.checkArguments,
		ValidArgsFunction: completeExperiment,
		Annotations:       map[string]string{afterInterrupt: "nothing was submitted"},
		RunE: func(command *cobra.Command, args []string) error {
			return f.submit(command, args[0], args[1:], registry)
		},
	}
	flags := command.Flags()
	flags.IntVar(&f.shards, "shards", 0, "divide the runs among `N` jobs (required)")
	flags.StringVar(&f.out, "out", "", "write the results into `DIR` (default: results/<name> beside the experiment)")
	addSetFlag(command, &f.sets)
	flags.BoolVar(&f.force, "force", false, "repeat runs that are done")
	flags.BoolVar(&f.dryRun, "dry-run", false, "print the jobs' scripts, and submit nothing")
	_ = command.MarkFlagDirname("out") // It fails only for a flag that does not exist.
	return command
}

func (f *submitFlags) checkArguments(command *cobra.Command, args []string) error {
	own := command.ArgsLenAtDash()
	if own < 0 {
		own = len(args)
	}
	if err := oneExperiment(command, args[:own]); err != nil {
		return err
	}
	for _, flag := range args[own:] {
		if err := slurm.CheckFlag(flag); err != nil {
			return fmt.Errorf("%s cannot be passed to sbatch: %w", flag, err)
		}
	}
	switch {
	case !command.Flags().Changed("shards"):
		return errors.New("submit needs --shards N, the number of jobs to divide the runs among")
	case f.shards < 1:
		return input.Place{Field: "--shards"}.Errorf("found %d, want 1 or more", f.shards)
	case command.Flags().Changed("out") && f.out == "":
		return input.Place{Field: "--out"}.Errorf("found nothing, want a folder")
	}
	return nil
}

func (f *submitFlags) submit(command *cobra.Command, path string, sbatchFlags []string, registry *scheduler.Registry) error {
	experiment, err := experiments.Load(command.Context(), path, registry, f.sets...)
	if err != nil {
		return err
	}
	warn(command, format.Condense(experiment.Warnings))
	experiment.Out = cmp.Or(f.out, experiment.Out)
	shards, summary, err := f.jobs(path, experiment, sbatchFlags)
	if err != nil {
		return err
	}
	if f.dryRun {
		summary.After.ID = "ARRAY_JOB_ID"
		return showScripts(command, shards, summary)
	}

	sbatch, err := slurm.Find()
	if err != nil {
		return err
	}
	if err := claim(experiment); err != nil {
		return err
	}
	array, err := sbatch.Submit(command.Context(), shards, messages(command))
	if err != nil {
		return notQueued(command.Context(), "nothing was submitted", "the shards may have been submitted", err)
	}
	summary.After = array
	last, err := sbatch.Submit(command.Context(), summary, messages(command))
	if err != nil {
		queued := fmt.Sprintf("the shards were submitted as job %s (to cancel: %s), but ", array, slurm.Cancel(array))
		const remedy = "not the summary, which `run` writes once they are done"
		return notQueued(command.Context(), queued+remedy, queued+"perhaps "+remedy, err)
	}
	var lines format.Rows
	lines.Add("Shards", "job %s, an array of %s", array, format.Commas(shards.Tasks))
	lines.Add("Summary", "job %s, which follows them", last)
	lines.Add("Results", "%s", experiment.Out)
	lines.Add("Logs", "%s", filepath.Join(experiment.Out, logsDir))
	lines.Add("To cancel", "%s", slurm.Cancel(last, array))
	return show(command, fmt.Sprintf("Submitted %s: %s.\n%s", experiment.Name, format.Count(len(experiment.Runs), "run"), lines))
}

// notQueued words an error of Submit, by whether it is sure that the job is not in the queue.
func notQueued(ctx context.Context, sure, unsure string, err error) error {
	if errors.Is(err, slurm.ErrUnsure) {
		sure = unsure
	}
	if err = fmt.Errorf("%s: %w", sure, err); ctx.Err() != nil {
		return interruption(err.Error())
	}
	return err
}

// jobs returns the array and the job that follows it. They run in this working
// directory, because paths in --set are relative to it.
func (f *submitFlags) jobs(path string, experiment *experiments.Experiment, sbatchFlags []string) (shards, summary slurm.Job, err error) {
	executable, err1 := os.Executable()
	dir, err2 := os.Getwd()
	if err := errors.Join(err1, err2); err != nil {
		return shards, summary, err
	}
	// Not filepath.Abs: it drops "link/..", which the system resolves to another place.
	absolute := func(path string) string {
		if filepath.IsAbs(path) {
			return path
		}
		return dir + string(filepath.Separator) + path
	}
	// The jobs print these paths into the results folder, which may be published.
	local := func(path string) string {
		if below, ok := strings.CutPrefix(absolute(path), dir+string(filepath.Separator)); ok {
			return "./" + below
		}
		return path
	}
	run := []string{executable, "run", local(path), "--out", local(experiment.Out)}
	for _, setting := range f.sets {
		run = append(run, "--set", setting)
	}
	summary = slurm.Job{
		Name: experiment.Name + "-summary", Dir: dir, Command: run, Tail: `--jobs "$SLURM_CPUS_ON_NODE"`,
		Logs: absolute(filepath.Join(experiment.Out, logsDir)), Flags: sbatchFlags,
	}
	shards = summary
	shards.Name, shards.Tasks = experiment.Name, min(f.shards, len(experiment.Runs))
	shards.Tail += fmt.Sprintf(` --shard "$SLURM_ARRAY_TASK_ID/%d"`, shards.Tasks)
	if f.force {
		shards.Command = append(slices.Clone(run), "--force")
	}
	return shards, summary, nil
}

func showScripts(command *cobra.Command, shards, summary slurm.Job) error {
	first, err1 := shards.Text()
	second, err2 := summary.Text()
	if err := cmp.Or(err1, err2); err != nil {
		return err
	}
	return show(command, first+"\n"+second)
}

// claim makes the results folder, so that one which is not the experiment's is refused
// now, rather than after a wait in the queue.
func claim(experiment *experiments.Experiment) error {
	folder, err := output.Open(experiment.Out, experiment.Name)
	if err != nil {
		return err
	}
	return errors.Join(os.MkdirAll(filepath.Join(experiment.Out, logsDir), 0o777), folder.Close())
}
