package report

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/simctl/simctl/internal/input"
	pq "github.com/simctl/simctl/internal/parquetout"
	"github.com/simctl/simctl/internal/waits"
	"github.com/simctl/simctl/output"
	"github.com/simctl/simctl/output/finding"
	"github.com/simctl/simctl/output/internal/store"
	"github.com/simctl/simctl/output/readback"
)

// A folder is an experiment's results. It is read without a lock.
type folder struct {
	dir, name string
	axes      []output.Axis
	names     []string         // of the axes, in words
	rows      []output.Row     // one or more, of which some have finished
	found     *finding.Finding // by the search that made the folder, if one did
	colours   palette          // of a page with several runs
}

func openFolder(dir string) (*folder, error) {
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return nil, input.Place{File: dir}.Errorf("is a file; want the folder that simctl run wrote, such as results/<name>")
	}
	axes, rows, err := readback.Summary(dir)
	if err != nil {
		return nil, err
	}
	owner, err := store.ReadOwner(dir)
	if err != nil {
		return nil, err
	}
	f := &folder{dir: dir, name: owner.Name, axes: axes, names: axisNames(axes), rows: rows}
	found, err := finding.Read(dir)
	if found != nil && slices.EqualFunc(found.Runs, rows, func(run string, r output.Row) bool { return run == r.Run }) {
		f.found = found
	}
	return f, err
}

// axisNames words each axis, but leaves the keys of those that would read alike.
func axisNames(axes []output.Axis) (names []string) {
	for _, axis := range axes {
		name := keyWords(axis.Key)
		if slices.ContainsFunc(axes, func(other output.Axis) bool { return other.Key != axis.Key && keyWords(other.Key) == name }) {
			name = axis.Key
		}
		names = append(names, name)
	}
	return names
}

// assignments spells a value of each axis as NAME = VALUE.
func (f *folder) assignments(values []output.Value) string {
	var parts []string
	for i, name := range f.names {
		parts = append(parts, name+" = "+values[i].Label)
	}
	return strings.Join(parts, ", ")
}

func (f *folder) aboutRun(row output.Row) string {
	about := fmt.Sprintf("Run %s, with seed %d", row.Run, row.Seed)
	if len(f.axes) > 0 {
		about += " and " + f.assignments(row.Values)
	}
	return about + "."
}

// record reads a finished run's record. A size that a search only tried is not meant to have the recorded waits,
// so its record loses the comparison with them.
func (f *folder) record(row output.Row) (*output.Record, error) {
	record, err := output.ReadRecord(f.dir, row.Run)
	if err == nil && f.found != nil && !slices.Contains(f.found.Present, row.Run) {
		record.Partitions, record.Warnings = nil, slices.DeleteFunc(record.Warnings, isOfRecordedWaits)
	}
	return record, err
}

func isOfRecordedWaits(warning string) bool { return strings.HasPrefix(warning, waits.FarApart) }

func finished(r output.Row) bool { return r.Record != nil }

// read reads columns of a run's table. It leaves them empty if the run did not write that table.
func (f *folder) read(record *output.Record, name string, columns ...pq.Target) error {
	table, written := readback.TableOf(f.dir, record, name)
	if !written {
		return nil
	}
	err := table.Read(columns...)
	if errors.Is(err, readback.ErrUnreadable) {
		return fmt.Errorf("%w; %s", err, forceRepeat)
	}
	return err
}

// forceRepeat is the remedy for damage that simctl run does not notice by itself.
const forceRepeat = "simctl run --force writes it again"

// damaged is the error about such damage to the folder's file of this name.
func (f *folder) damaged(name string, cause error) error {
	return input.Place{File: filepath.Join(f.dir, name)}.Errorf("is damaged (%w); %s", cause, forceRepeat)
}
