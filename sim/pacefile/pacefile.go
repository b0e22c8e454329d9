// Package pacefile reads a table of how fast each kind of task works on each kind of host.
//
// This package is not part of the compatibility promise.
package pacefile

import (
	"cmp"
	"slices"

	"github.com/simctl/simctl/internal/input"
	"github.com/simctl/simctl/internal/table"
	"github.com/simctl/simctl/internal/units"
)

// A Table has a row for each kind of task, or several for different numbers of GPUs.
type Table struct {
	rows  map[string][]row // by rising GPUs
	known []bool           // whether each kind of host has a column
}

type row struct {
	gpus  units.MilliGPUs
	cells []cell // by kind of host
	place input.Place
}

// A cell has zero for a blank.
type cell struct{ pace, spread float64 }

// Read loads a CSV or Parquet file that names kinds of tasks in the column key, or else in model. Of the
// other columns it reads gpus, and for each of the kinds of hosts, KIND and KIND_spread.
func Read(path, key string, hosts []string) (*Table, error) {
	fields := []table.Field{{Name: key, Foreign: []string{"model"}}, {Name: "gpus"}}
	for _, kind := range hosts {
		fields = append(fields, table.Field{Name: kind}, table.Field{Name: kind + "_spread"})
	}
	r, err := table.Open(path, table.Options{Fields: fields, Example: key + ", k80, v100"})
	if err != nil {
		return nil, err
	}
	defer r.Close()
	r.Limit(units.MaxSeriesRows, "for a table of paces")
	name, gpus := r.Need(fields[0]), r.Column(fields[1])
	t := &Table{rows: map[string][]row{}}
	var columns [][2]*table.Column
	for pair := range slices.Chunk(fields[2:], 2) {
		pace, spread := r.Column(pair[0]), r.Column(pair[1])
		columns, t.known = append(columns, [2]*table.Column{pace, spread}), append(t.known, pace != nil || spread != nil)
	}
	for r.Next() {
		next := row{place: r.Place()}
		if !gpus.Empty() {
			next.gpus = units.MilliGPUs(gpus.Whole(0, int64(units.MaxGPUs/units.GPU))) * units.GPU
		}
		for _, c := range columns {
			next.cells = append(next.cells, cell{factor(c[0]), factor(c[1])})
		}
		if err := t.add(name.Text(), next); err != nil && r.Err() == nil {
			return nil, err
		}
	}
	return t, r.Err()
}

func factor(c *table.Column) float64 {
	if c.Empty() {
		return 0
	}
	return c.Between(units.MinPace, units.MaxPace)
}

func (t *Table) add(kind string, next row) error {
	at, taken := slices.BinarySearchFunc(t.rows[kind], next, func(a, b row) int { return cmp.Compare(a.gpus, b.gpus) })
	if taken {
		return next.place.Errorf("there is already a row for %q, at %s; keep one, or tell them apart in a column gpus", kind, t.rows[kind][at].place)
	}
	t.rows[kind] = slices.Insert(t.rows[kind], at, next)
	return nil
}

// HasTask reports whether a kind of task has a row.
func (t *Table) HasTask(kind string) bool { return t.rows[kind] != nil }

// HasHost reports whether a kind of host has a column. It goes by the index among those that Read was given.
func (t *Table) HasHost(kind int) bool { return t.known[kind] }

// Lookup returns the pace of a task with so many GPUs in all, and its factor when it is on several hosts. Each is from the row with
// the most GPUs, up to the task's, that gives one; a task with fewer than any row takes the first. Zero: the table does not say.
func (t *Table) Lookup(task string, gpus units.MilliGPUs, host int) (pace, spread float64) {
	for i, r := range t.rows[task] {
		if i > 0 && r.gpus > gpus {
			break
		}
		pace, spread = cmp.Or(r.cells[host].pace, pace), cmp.Or(r.cells[host].spread, spread)
	}
	return pace, spread
}
