package report

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/simctl/simctl/internal/input"
	pq "github.com/simctl/simctl/internal/parquetout"
	"github.com/simctl/simctl/output"
	"github.com/simctl/simctl/output/internal/store"
	"github.com/simctl/simctl/output/readback"
)

// A folder is an experiment's results. It is read without a lock.
type folder struct {
	dir, name string
	axes      []output.Axis
	rows      []output.Row // one or more, of which some have finished
	colours   palette      // of a page with several runs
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
	return &folder{dir: dir, name: owner.Name, axes: axes, rows: rows}, nil
}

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
