package spec

import (
	"maps"
	"slices"
	"strings"

	"github.com/simctl/simctl/experiments/internal/settings"
	"github.com/simctl/simctl/internal/input"
	"github.com/simctl/simctl/internal/table"
)

// Reading says how to read a table that lies beside the trace: a list of hosts, or a file of carbon or failures.
type Reading struct {
	Columns   map[string]string `yaml:"columns" help:"the file's names for simctl's columns, as {simctl's: the file's}"`
	Header    []string          `yaml:"header" help:"the names of the columns, for a file that has no header"`
	Units     map[string]string `yaml:"units" help:"the units of columns' bare numbers, as {column: unit}"`
	Timezone  string            `yaml:"timezone" help:"the zone of the file's times that carry none; by default the workload's, or UTC for a column with that in its name"`
	DateOrder string            `yaml:"date_order" enum:"dmy,mdy" help:"how to read 03/04/2024; by default, told from the file's other dates, or else the workload's"`
}

var readingKeys = []string{"columns", "header", "units", "timezone", "date_order"}

// check refuses what is wrong with the settings in s for a file of these fields, whose path is under key.
// The settings in used matter even without a file.
func (r *Reading) check(d *settings.Decoder, s settings.Source, key string, fields []table.Field, used ...string) error {
	for _, setting := range readingKeys {
		if s.Has(setting) {
			d.WarnUnless(s.Has(key) || slices.Contains(used, setting), s.At(setting), "this setting has no effect, since there is no %s to read", key)
		}
	}
	if _, err := table.LoadZone(r.Timezone); err != nil {
		return s.At("timezone").Wrap(err)
	}
	at := func(setting, name string) input.Place {
		place := s.At(setting)
		place.Field += "." + name
		return place
	}
	names := make([]string, len(fields))
	for i, f := range fields {
		names[i] = f.Name
	}
	for _, name := range slices.Sorted(maps.Keys(r.Columns)) {
		if !slices.Contains(names, name) {
			return at("columns", name).Errorf("unknown column; %s (simctl's name comes first, then the file's)", input.Suggest(name, names))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(r.Units)) {
		i := slices.Index(names, name)
		switch {
		case i < 0:
			return at("units", name).Errorf("unknown column; %s", input.Suggest(name, names))
		case strings.EqualFold(r.Units[name], table.DateUnit) && slices.Contains([]string{"timestamp", "start", "end"}, name):
			continue
		case fields[i].Units == nil:
			return at("units", name).Errorf("this column has no unit")
		}
		if _, err := fields[i].Units.Size(r.Units[name]); err != nil {
			return at("units", name).Wrap(err)
		}
	}
	return nil
}

// options returns the settings, which stand under section, for a file whose dates are otherwise like assumed.
func (r *Reading) options(section string, assumed table.Dates) table.Options {
	return table.Options{
		Columns: r.Columns, Header: r.Header, Units: r.Units, Dates: dates(r.Timezone, r.DateOrder), Assumed: assumed, Section: section,
	}
}

// dates takes settings that have been checked.
func dates(timezone, order string) table.Dates {
	d := table.Dates{Order: table.DateOrder(order)}
	if timezone != "" {
		d.Zone, _ = table.LoadZone(timezone)
	}
	return d
}
