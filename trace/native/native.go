// Package native reads simctl's own trace format: a table with a row for each
// task, or a folder that adds their usage over time.
package native

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/simctl/simctl/internal/input"
	"github.com/simctl/simctl/internal/table"
	"github.com/simctl/simctl/trace"
	"github.com/simctl/simctl/trace/internal/build"
)

var fragmentFields = build.FragmentFields{
	ID:       table.Field{Name: "id"},
	Duration: table.Field{Name: "duration", Units: table.TimeUnits},
	CPU:      table.Field{Name: "cpu_mhz"},
	GPU:      table.Field{Name: "gpu_mhz"},
}

// Files returns the file of tasks at path and then, if there is one, that of fragments.
func Files(path string) ([]string, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, input.Place{File: path}.Wrap(err)
	}
	if !info.IsDir() {
		return []string{path}, nil
	}
	files := []string{filepath.Join(path, "tasks.parquet"), filepath.Join(path, "fragments.parquet")}
	if _, err := os.Stat(files[0]); errors.Is(err, fs.ErrNotExist) {
		return nil, input.Place{File: path}.Errorf("is a folder with no tasks.parquet; name the trace's file")
	}
	if _, err := os.Stat(files[1]); errors.Is(err, fs.ErrNotExist) {
		return files[:1], nil
	}
	return files, nil
}

// Read loads the trace in a file or folder.
func Read(path string) (t *trace.Trace, warnings []string, err error) {
	files, err := Files(path)
	if err != nil {
		return nil, nil, err
	}
	r, err := table.Open(files[0], table.Options{Fields: fields()})
	if err != nil {
		return nil, nil, err
	}
	defer r.Close()
	tasks := taskReader{Builder: build.New(files[0], r.SizeHint())}
	if err := tasks.read(r); err != nil {
		return nil, nil, err
	}
	if len(files) > 1 {
		stray := func(id *table.Column) { id.Want("the id of a task in " + files[0]) }
		if err := tasks.ReadFragments(files[1], fragmentFields, stray); err != nil {
			return nil, nil, err
		}
	}
	t, err = tasks.Finish(tasks.times.Calendar())
	return t, r.NearMisses(), err
}
