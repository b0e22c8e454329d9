//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
)

// simctl runs workloads with a build of the checkout.
type simctl struct {
	executable, scratch, shared string
}

func buildSimctl(scratch, shared string) (simctl, error) {
	s := simctl{filepath.Join(scratch, "simctl"), scratch, shared}
	_, err := measure(exec.Command("go", "build", "-o", s.executable, "github.com/simctl/simctl/cmd/simctl"))
	return s, err
}

func (s simctl) run(w workload, sets ...string) (cost, error) {
	return s.complete(filepath.Join(s.shared, "reference", "speed", w.name+".yaml"), w.completed, sets...)
}

// complete times an experiment into a fresh results folder, and checks that it completed so many tasks.
func (s simctl) complete(experiment string, tasks int, sets ...string) (cost, error) {
	out, err := os.MkdirTemp(s.scratch, "results")
	if err != nil {
		return cost{}, err
	}
	args := []string{"run", experiment, "--out", out}
	for _, set := range sets {
		args = append(args, "--set", set)
	}
	c, err := measure(exec.Command(s.executable, args...))
	if err != nil {
		return cost{}, err
	}
	completed, err := completedTasks(os.DirFS(out))
	if err != nil {
		return cost{}, err
	}
	if completed != tasks {
		return cost{}, fmt.Errorf("simctl completed %d tasks, not %d", completed, tasks)
	}
	return c, os.RemoveAll(out)
}

// completedTasks adds up the tasks that the runs in a results folder completed.
func completedTasks(results fs.FS) (int, error) {
	paths, err := fs.Glob(results, "runs/*.json")
	if err != nil {
		return 0, err
	}
	total := 0
	for _, path := range paths {
		text, err := fs.ReadFile(results, path)
		if err != nil {
			return 0, err
		}
		var record struct{ Summary struct{ Completed int } }
		if err := json.Unmarshal(text, &record); err != nil {
			return 0, fmt.Errorf("%s: %w", path, err)
		}
		total += record.Summary.Completed
	}
	return total, nil
}
