package cmd

import (
	"embed"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/simctl/simctl/internal/input"
)

//go:embed starter
var starter embed.FS

func newInit() *cobra.Command {
	return &cobra.Command{
		Use:   "init [DIR]",
		Short: "Write a commented experiment that runs as it is",
		Long:  "Init writes a commented experiment and a small trace into DIR, by default the working directory.\nIt never overwrites a file.",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			dir := "."
			if len(args) > 0 {
				dir = filepath.Clean(args[0])
			}
			if err := writeStarter(dir); err != nil {
				return err
			}
			experiment := filepath.Join(dir, "experiment.yaml")
			return show(command, fmt.Sprintf("Wrote %s and %s. Next:\n\n  simctl run %s\n",
				experiment, filepath.Join(dir, "trace.csv"), shellWord(experiment)))
		},
	}
}

func writeStarter(dir string) error {
	files, err := fs.Sub(starter, "starter")
	if err != nil {
		return err
	}
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return input.Place{File: dir}.Errorf("this is a file; want a folder, which need not exist")
	}
	names, err := fs.Glob(files, "*")
	if err != nil {
		return err
	}
	for _, name := range names {
		path := filepath.Join(dir, name)
		if _, err := os.Lstat(path); err == nil {
			return input.Place{File: path}.Errorf("the file exists already, and init overwrites nothing; name another folder")
		}
	}
	return os.CopyFS(dir, files)
}
