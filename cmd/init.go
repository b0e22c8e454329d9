package cmd

import (
	_ "embed" // for the starter files
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/simctl/simctl/experiments/config"
	"github.com/simctl/simctl/experiments/guess"
	"github.com/simctl/simctl/experiments/twin"
	"github.com/simctl/simctl/internal/format"
	"github.com/simctl/simctl/internal/input"
	"github.com/simctl/simctl/scheduler"
)

var (
	//go:embed starter/experiment.yaml
	starterExperiment string
	//go:embed starter/trace.csv
	starterTrace string
)

// The files that init writes, besides the schema.
const (
	experimentFile = "experiment.yaml"
	traceFile      = "trace.csv"
)

func newInit(registry *scheduler.Registry) *cobra.Command {
	var (
		from string
		set  []string
	)
	command := &cobra.Command{
		Use:   "init [DIR]",
		Short: "Write a commented experiment that runs as it is",
		Long: "Init writes a commented experiment and a small trace into DIR, by default the working directory.\n" +
			"With --from and a trace, the experiment replays that on hosts that are sized for it.\n" +
			"With --from and a folder that has slurm.conf and jobs.txt, as capture makes, it is a twin of that Slurm cluster.\n" +
			"Beside it goes its schema, for editors. Init never overwrites a file.",
		Example: "  simctl init study\n  simctl init --from jobs.txt --set workload.timezone=Europe/Amsterdam\n  simctl init --from site",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) (err error) {
			dir := "."
			if len(args) > 0 {
				dir = filepath.Clean(args[0])
			}
			experiment := filepath.Join(dir, experimentFile)
			wrote := format.OneLine(experiment + " and " + filepath.Join(dir, traceFile))
			switch {
			case twin.IsSite(from):
				wrote, err = writeTwin(command, dir, from, set)
			case command.Flags().Changed("from"):
				wrote, err = writeSized(command, dir, from, set)
			case len(set) > 0:
				err = input.Place{Field: "--set"}.Errorf("this says how to read a trace, so it needs --from TRACE")
			default:
				err = writeStarter(dir)
			}
			if err == nil {
				err = writeSchema(command, dir, registry)
			}
			if err != nil {
				return err
			}
			return show(command, fmt.Sprintf("Wrote %s. Next:\n\n  simctl run %s\n", wrote, format.ShellWord(experiment)))
		},
	}
	command.Flags().StringVar(&from, "from", "", "replay this `TRACE` on hosts sized for it, or a Slurm site's folder on its own nodes")
	addWorkloadFlag(command, &set)
	return command
}

func writeStarter(dir string) error {
	experiment, trace := filepath.Join(dir, experimentFile), filepath.Join(dir, traceFile)
	for _, path := range []string{experiment, trace} {
		if err := checkNew(path); err != nil {
			return err
		}
	}
	if err := makeFolder(dir); err != nil {
		return err
	}
	return errors.Join(writeNew(experiment, schemaComment+"\n"+starterExperiment), writeNew(trace, starterTrace))
}

// writeSchema keeps a file that is there already, as that of an earlier init may be.
func writeSchema(command *cobra.Command, dir string, registry *scheduler.Registry) error {
	schema, err := config.Schema(registry)
	if err != nil {
		return err
	}
	path := filepath.Join(dir, schemaFile)
	if err := writeNew(path, string(schema)); !errors.Is(err, fs.ErrExist) {
		return err
	}
	warn(command, []string{fmt.Sprintf("%s exists already, and is kept; to refresh it, run: simctl schema > %s", path, format.ShellWord(path))})
	return nil
}

func writeNew(path, text string) error {
	out, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = out.WriteString(text)
	return errors.Join(err, out.Close())
}

// writeSized writes an experiment for the trace at from, and says what it wrote.
func writeSized(command *cobra.Command, dir, from string, set []string) (string, error) {
	path := filepath.Join(dir, experimentFile)
	if err := checkNew(path); err != nil {
		return "", err
	}
	file, err := config.ReadTrace(from, set)
	if err != nil {
		return "", err
	}
	warn(command, file.Warnings)
	if len(file.Trace.Tasks) == 0 {
		return "", input.Place{File: from}.Errorf("has no tasks to size hosts for")
	}
	if err := makeFolder(dir); err != nil {
		return "", err
	}
	source, err := pathFrom(dir, from)
	if err != nil {
		return "", err
	}
	plan := guess.For(&file.Loaded)
	text, err := plan.Experiment(source, file.Settings)
	if err != nil {
		return "", err
	}
	err = writeNew(path, schemaComment+"\n"+text)
	hosts, capacity := plan.Size()
	size := format.Count(int(capacity.Cores.Float()), "core")
	if capacity.GPUs > 0 {
		size += " and " + format.Count(int(capacity.GPUs.Float()), "GPU")
	}
	return fmt.Sprintf("%s: %s on %s with %s.\nThe hosts are a guess, which its comments explain", format.OneLine(path),
		format.Count(len(file.Trace.Tasks), "task"), format.Count(hosts, "host"), size), err
}

// writeTwin writes an experiment for the Slurm site in the folder from, and says what it wrote.
func writeTwin(command *cobra.Command, dir, from string, set []string) (string, error) {
	path := filepath.Join(dir, experimentFile)
	if err := checkNew(path); err != nil {
		return "", err
	}
	site, err := twin.Read(from, set)
	if err != nil {
		return "", err
	}
	warn(command, site.Warnings)
	if err := makeFolder(dir); err != nil {
		return "", err
	}
	source, err := pathFrom(dir, from)
	if err != nil {
		return "", err
	}
	text, err := site.Experiment(source)
	if err != nil {
		return "", err
	}
	for _, assumed := range site.Assumed {
		if err := show(command, "Found "+assumed+".\n"); err != nil {
			return "", err
		}
	}
	wrote := fmt.Sprintf("%s: %s on %s", format.OneLine(path), format.Count(site.Jobs, "job"), format.Count(site.Nodes, "node"))
	return wrote, writeNew(path, schemaComment+"\n"+text)
}

// pathFrom returns a path to target that works from dir. It is relative, so that the two can
// move together, unless the user named a distant target absolutely or a link misleads.
func pathFrom(dir, target string) (string, error) {
	base, errBase := filepath.Abs(dir)
	absolute, errTarget := filepath.Abs(target)
	if err := errors.Join(errBase, errTarget); err != nil {
		return "", err
	}
	relative, err := filepath.Rel(base, absolute)
	suits := err == nil && (filepath.IsLocal(relative) || !filepath.IsAbs(target))
	// Not filepath.Join: it drops "link/..", which the system resolves to another place.
	if suits && sameFile(base+string(filepath.Separator)+relative, absolute) {
		return relative, nil
	}
	return absolute, nil
}

func checkNew(path string) error {
	if _, err := os.Lstat(path); err == nil {
		return input.Place{File: path}.Errorf("the file exists already, and init overwrites nothing; name another folder")
	}
	return nil
}
