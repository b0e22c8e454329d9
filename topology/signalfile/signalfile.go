// Package signalfile reads the traces of a grid: its carbon value, its price and its power cap.
//
// This package is not part of the compatibility promise.
package signalfile

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/simctl/simctl/internal/input"
	"github.com/simctl/simctl/internal/table"
	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/topology"
)

var timeField = table.Field{Name: "timestamp", Foreign: []string{"Datetime (UTC)", "point_time"}, Units: table.TimeUnits}

// A File is the trace of a signal, and what was doubtful in it.
type File struct {
	*topology.Carbon
	Warnings []string
	unitless bool // its times are numbers with no stated unit
}

// For returns the trace for a run that begins at origin. Times with no unit are milliseconds since
// 1970, as in OpenDC's files, unless only seconds bring them into the run's era.
func (f *File) For(origin time.Time) *topology.Carbon {
	const era = int64(units.LeastUnixTime)
	last := f.UnixMilli[len(f.UnixMilli)-1]
	if !f.unitless || origin.UnixMilli() < era || last >= era || f.UnixMilli[0] < era/1000 {
		return f.Carbon
	}
	inSeconds := *f.Carbon
	inSeconds.UnixMilli = make([]int64, len(f.UnixMilli))
	for i, seconds := range f.UnixMilli {
		inSeconds.UnixMilli[i] = seconds * 1000
	}
	return &inSeconds
}

type sample struct {
	unixMilli int64
	value     float64
	place     input.Place
}

// Read loads a CSV or Parquet file. Its rows may be in any order.
func (s Signal) Read(path string, o table.Options) (*File, error) {
	f := &File{Carbon: &topology.Carbon{Source: path}}
	samples, err := f.readSamples(s, o)
	if err != nil {
		return nil, err
	}
	if len(samples) == 0 {
		return nil, input.Place{File: path}.Errorf("has no rows with a value, want at least one")
	}
	slices.SortStableFunc(samples, func(a, b sample) int { return cmp.Compare(a.unixMilli, b.unixMilli) })
	for i, row := range samples {
		if i == 0 || row.unixMilli != samples[i-1].unixMilli {
			f.UnixMilli, f.Intensity = append(f.UnixMilli, row.unixMilli), append(f.Intensity, row.value)
		} else if other := samples[i-1]; row.value != other.value {
			return nil, row.place.Errorf("gives %g %s for the same time as %s, which gives %g; keep one, or add the times' zones",
				row.value, s.Unit, other.place, other.value)
		}
	}
	return f, nil
}

func (f *File) readSamples(signal Signal, o table.Options) ([]sample, error) {
	o.Fields, o.Example = signal.Fields(), "timestamp, "+signal.Field.Name
	r, err := table.Open(f.Source, o)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	at, value := r.Need(timeField), r.Need(signal.Field)
	samples := make([]sample, 0, r.Limit(units.MaxSeriesRows, "for a "+signal.Noun+" trace"))
	if r.Err() != nil {
		return nil, r.Err()
	}
	if signal.Noun == PowerCap.Noun && strings.Contains(value.Name(), "mW") { // Headers are matched in any letter case.
		return nil, input.Place{File: f.Source}.Errorf("the column %q is in milliwatts, want W, kW or MW", value.Name())
	}
	f.unitless = at.Assume(table.TimeUnits["ms"])
	var (
		times table.Timeline
		gaps  int
		gap   input.Place // the first
	)
	for r.Next() {
		if moment := times.Read(at); !value.Empty() {
			samples = append(samples, sample{moment.Milli, value.ScaledBetween(signal.Least, signal.Most), r.Place()})
		} else if gaps++; gaps == 1 {
			gap = value.Place()
		}
	}
	f.unitless = f.unitless && !times.Calendar()
	f.Warnings = slices.Concat(r.Warnings(), r.Unused())
	warn := func(place input.Place, format string, args ...any) {
		f.Warnings = append(f.Warnings, place.Errorf(format, args...).Error())
	}
	if gaps > 0 {
		warn(gap, "this row has no value, and is passed over; such rows in the file: %d", gaps)
	}
	file := input.Place{File: f.Source}
	if zone := r.LocalZone(); zone != nil && zone != time.UTC && o.Dates.Zone == nil {
		warn(file, "its times name no zone, and are read in the workload's; to be sure, add under %s timezone: %s or timezone: UTC", o.Section, zone)
	}
	wattTime := strings.Contains(input.Fold(value.Name()), "moer") || input.Fold(at.Name()) == "pointtime"
	if signal.Noun == Carbon.Noun && value.Assume(1) && wattTime {
		warn(file, "%q is read as g/kWh, but WattTime gives lb/MWh; if it is theirs, add under %s units: {carbon_intensity: lb/MWh}", value.Name(), o.Section)
	}
	return samples, r.Err()
}
