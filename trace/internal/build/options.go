package build

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/simctl/simctl/internal/input"
	"github.com/simctl/simctl/internal/table"
)

// Options are the user's settings for reading a file; see tracefile.Options.
type Options struct {
	Columns   map[string]string
	Header    []string
	Units     map[string]string
	Timezone  string
	DateOrder string
	Defaults  map[string]string
	Keep      []string
	Submitted bool
	// Timeless keeps the tasks for which the file gives no times.
	Timeless bool
}

// Table returns how to open a table that may have these fields, as a Detect needs.
// It leaves it to Check to refuse bad options.
func (o Options) Table(fields ...table.Field) table.Options {
	zone, _ := table.LoadZone(o.Timezone)
	return table.Options{
		Fields: fields, Header: o.Header, Columns: o.Columns, Units: o.Units, Section: "workload", Example: "submit, duration, cores",
		Dates: table.Dates{Zone: zone, Order: table.DateOrder(o.DateOrder)},
	}
}

// Check returns the first fault that shows without the file.
func (o Options) Check(at func(setting, key string) input.Place) error {
	if _, err := table.LoadZone(o.Timezone); err != nil {
		return at("timezone", "").Wrap(err)
	}
	if order := table.DateOrder(o.DateOrder); order != "" && order != table.DayFirst && order != table.MonthFirst {
		return at("date_order", "").Errorf("found %q, want dmy or mdy", order)
	}
	for _, name := range slices.Sorted(maps.Keys(o.Columns)) {
		if _, err := columnNamed(name); err != nil {
			return at("columns", name).Errorf("%w (simctl's name comes first, then the file's: {submit: arrival})", err)
		}
		if direct := standsFor[name]; o.maps(direct) {
			return at("columns", name).Errorf("found both %s and %s, which give the same; keep one", direct, name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(o.Units)) {
		if err := checkUnit(name, o.Units[name]); err != nil {
			return at("units", name).Wrap(err)
		}
	}
	for i, name := range o.Keep {
		if strings.TrimSpace(name) == "" {
			return at("keep", "").Errorf("found an empty name, want that of a column")
		}
		if slices.ContainsFunc(o.Keep[:i], func(other string) bool { return strings.EqualFold(name, other) }) {
			return at("keep", "").Errorf("names %q twice", name)
		}
	}
	return newBuilder("", 0).setDefaults(o, at)
}

func checkUnit(name, unit string) error {
	c, err := columnNamed(name)
	switch {
	case err != nil:
		return err
	case strings.EqualFold(unit, table.DateUnit) && slices.Contains([]string{"submit", "start", "end", "deadline", "begin"}, name):
		return nil
	case c.units == nil:
		return errors.New("this column has no unit; only times, memory and speed do")
	}
	_, err = c.units.Size(unit)
	return err
}

// setting returns the place of a setting, where only the file being read is known.
func (b *Builder) setting(name, key string) input.Place {
	return input.Place{File: b.file, Field: strings.TrimSuffix("workload."+name+"."+key, ".")}
}

// An unusedDefault is one that no task has had so far.
type unusedDefault struct {
	column
	value *table.Column
}

func (b *Builder) setDefaults(o Options, at func(setting, key string) input.Place) error {
	for _, name := range slices.Sorted(maps.Keys(o.Defaults)) {
		c, err := columnNamed(name)
		if name == "id" || name == "parents" || name == "begin" || name == "hosts" {
			err = errors.New("this column differs from task to task, so it can have no default")
		} else if indirect(name) {
			err = fmt.Errorf("this column can have no default; give one for %s", cmp.Or(standsFor[name], "recorded_wait"))
		}
		if err != nil {
			return at("defaults", name).Wrap(err)
		}
		r, value := table.Literal(at("defaults", name), c.field(), o.Defaults[name], o.Table())
		if c.read(b, &b.blank, value); r.Err() != nil {
			return r.Err()
		}
		b.defaults = append(b.defaults, unusedDefault{c, value})
	}
	return nil
}

// Blank returns the row to start from: the user's defaults over the native format's.
// A reader sets only what its file gives.
func (b *Builder) Blank() Row { return b.blank }

// noteDefaults strikes off the defaults that a row has.
func (b *Builder) noteDefaults(row *Row) {
	b.defaults = slices.DeleteFunc(b.defaults, func(d unusedDefault) bool {
		with := *row
		d.read(b, &with, d.value)
		return with.Task == row.Task && with.Extras == row.Extras && with.TenantName == row.TenantName
	})
}
