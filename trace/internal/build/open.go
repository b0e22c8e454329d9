package build

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/simctl/simctl/internal/large"
	"github.com/simctl/simctl/internal/table"
	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/trace"
)

// New returns a Builder for a file of about so many rows, in a format that has no
// named columns. It applies the defaults, and warns of the other options. Such a
// file's reader goes:
//
//	row := b.Blank()         // for each row: set what it gives, and then
//	b.Add(&row, line)        // or b.Drop(reason, coreHours)
//	return b.Result(calendar)
func New(file string, rows int, o Options) (*Builder, error) {
	b := newBuilder(file, rows)
	const noColumns = "this format has no named columns"
	b.ignore(len(o.Columns) > 0, "columns", "", noColumns)
	b.ignore(len(o.Header) > 0, "header", "", noColumns)
	b.ignore(len(o.Keep) > 0, "keep", "", noColumns)
	b.ignore(len(o.Units) > 0, "units", "", "this format fixes its units")
	return b, b.configure(o)
}

// Open is New for a table, which the caller closes. The fields are the format's own,
// and the caller asks the table for them at once.
//
// The user's columns and units reach a field through its Role. Add itself reads the
// columns to keep, and any mapped column for which the caller asks for no field, so
// call it while the table stands on that row.
func Open(path string, o Options, fields ...table.Field) (*Builder, *table.Reader, error) {
	b := newBuilder(path, 0)
	if err := b.configure(o); err != nil {
		return nil, nil, err
	}
	r, err := table.Open(path, o.Table(fields...))
	if err != nil {
		return nil, nil, err
	}
	b.attach(r, o, fields)
	return b, r, nil
}

// OpenRecords is Open for a format that splits its own rows, and heeds o.Header itself.
func OpenRecords(records table.Records, o Options, fields ...table.Field) (*Builder, *table.Reader, error) {
	b := newBuilder(records.Header.File, 0)
	if err := b.configure(o); err != nil {
		return nil, nil, err
	}
	r := table.Over(records, o.Table(fields...))
	b.attach(r, o, fields)
	return b, r, nil
}

// OpenNative is Open for the native format, all of whose columns Add reads.
func OpenNative(path string, o Options) (*Builder, *table.Reader, error) {
	var fields []table.Field
	for _, c := range columns {
		if !indirect(c.name) && !ofJob(c.name) || o.maps(c.name) { // Too many names begin like the others for a near miss to mean anything.
			fields = append(fields, c.field())
		}
	}
	b, r, err := Open(path, o, fields...)
	if err != nil {
		return nil, nil, err
	}
	over := b.passedOver()
	b.native, b.run.ends, b.gives = true, !over["end"], map[string]bool{}
	b.run.totals = !over["total_cores"] || !over["total_gpus"]
	b.run.submits = o.Columns["submit"] == cmp.Or(o.Columns["start"], "start")
	for _, c := range columns {
		property := cmp.Or(standsFor[c.name], c.name)
		if _, ok := o.Defaults[property]; ok && c.presence == required {
			c.presence = optional
		}
		if c.name == "start" && b.run.ends && !r.Has(c.field()) {
			c.presence = required
		}
		if !over[c.name] && b.read(c) {
			b.gives[property] = true
		}
	}
	return b, r, nil
}

func (b *Builder) configure(o Options) error {
	if err := o.Check(b.setting); err != nil {
		return err
	}
	b.options, b.zone = o, o.Table().Dates.Zone
	return b.setDefaults(o, b.setting)
}

func (b *Builder) attach(r *table.Reader, o Options, fields []table.Field) {
	b.table, b.tasks = r, large.Make[trace.Task](r.Limit(units.MaxTasks, "tasks"))[:0]
	for _, c := range columns {
		own := func(f table.Field) bool { return f.Role == c.name || f.Role == "" && f.Name == c.name }
		if _, ok := o.Columns[c.name]; ok && !slices.ContainsFunc(fields, own) {
			times := c.name == "start" || c.name == "end"
			b.ignore(times, "columns", c.name, "this format has its own times; to map them all, set format: native")
			if !times {
				b.read(c)
			}
		}
	}
	for _, name := range o.Keep {
		b.kept, b.keptAs = append(b.kept, r.Named(name, "workload.keep or pace.column names")), append(b.keptAs, name)
	}
}

// cells are a native column that the table has.
type cells struct {
	*table.Column
	optional bool
	read     func(*Builder, *Row, *table.Column)
}

// read has Add read a native column, if the table has it, and reports whether it does.
func (b *Builder) read(c column) bool {
	find := b.table.Column
	if c.presence == required {
		find = b.table.Need
	}
	found := find(c.field())
	if found != nil {
		b.mapped = append(b.mapped, cells{found, c.presence == optional, c.read})
	}
	return found != nil
}

// complete adds to a row what the format's reader has left to Add.
func (b *Builder) complete(row *Row) {
	for _, c := range b.mapped {
		if !c.optional || !c.Empty() {
			c.read(b, row, c.Column)
		}
	}
	if row.ID == "" && b.native {
		row.ID = strconv.Itoa(b.Len() + b.skipped)
	} else if row.ID == "" {
		row.ID = strconv.Itoa(b.Len())
	}
	if len(b.defaults) > 0 {
		b.noteDefaults(row)
	}
}

func (b *Builder) keptCells() []string {
	if len(b.kept) == 0 {
		return nil
	}
	kept := make([]string, len(b.kept))
	for i, c := range b.kept {
		kept[i] = strings.Clone(c.Text()) // The cell is part of its whole line.
	}
	return kept
}

// ignore warns that a setting, if it is given, has no effect.
func (b *Builder) ignore(given bool, setting, key, because string) {
	if given {
		b.Warn(b.setting(setting, key).Errorf("this setting has no effect, since %s", because).Error())
	}
}

// warnOfUnused warns of the options that the rows have made no use of.
func (b *Builder) warnOfUnused() {
	for _, d := range b.defaults {
		b.ignore(b.Len() > 0, "defaults", d.name, "the file gives every task its own")
	}
	if b.table == nil {
		return
	}
	for _, name := range slices.Sorted(maps.Keys(b.options.Units)) {
		_, defaulted := b.options.Defaults[name]
		b.ignore(!b.table.Scales(name) && !defaulted, "units", name, "the file has no such column, or its format fixes the unit")
	}
	b.Warn(slices.Concat(b.table.Warnings(), b.run.waitless.warnings(), b.run.roundedUp.warnings())...)
}
