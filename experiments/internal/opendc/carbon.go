package opendc

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/simctl/simctl/internal/table"
	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/topology/signalfile"
	"github.com/simctl/simctl/trace/tracefile"
)

// A stretch is from a workload's first submission to its last, in ms since 1970.
type stretch struct{ first, last int64 }

// unknown overlaps every carbon trace.
var unknown = stretch{math.MinInt64, math.MaxInt64}

// submissions reads just the submission times of an OpenDC workload. Its faults are left for the trace's reader.
func submissions(path string) stretch {
	files, err := tracefile.Files(path, tracefile.Options{Format: "opendc"})
	if err != nil {
		return unknown
	}
	field := table.Field{Name: "submission_time", Aliases: []string{"start_time"}, Units: table.TimeUnits, Bare: "ms"}
	r, err := table.Open(files[0], table.Options{Fields: []table.Field{field}})
	if err != nil {
		return unknown
	}
	defer r.Close()
	s := stretch{math.MaxInt64, math.MinInt64}
	for column := r.Need(field); r.Next(); {
		at := column.Moment().Milli
		s = stretch{min(s.first, at), max(s.last, at)}
	}
	if r.Err() != nil || s.first > s.last {
		return unknown
	}
	return s
}

// from slides the stretch to begin at a workload's submissionTime, if it has one.
func (s stretch) from(start string) stretch {
	if start == "" || s == unknown {
		return s
	}
	at, err := table.Dates{Zone: time.UTC}.Parse(start)
	if err != nil {
		return unknown
	}
	return stretch{at.Milli, at.Milli + s.last - s.first}
}

// holdCarbon replaces each carbon trace that all the workloads miss by the value that OpenDC holds
// for them, since simctl refuses such a trace. A run is taken to end within a year of its last submission.
func (t *translator) holdCarbon() {
	const year = int64(365 * units.Day)
	held := map[string]string{} // by path; empty if the trace stays
	for _, setting := range t.carbon {
		value, seen := held[setting.Text]
		if !seen {
			if c, err := signalfile.Carbon.Read(t.opened(setting), table.Options{}); err == nil && len(c.UnixMilli) > 0 { // The loader reports a fault.
				switch last := len(c.UnixMilli) - 1; {
				case !slices.ContainsFunc(t.stretches, func(s stretch) bool { return s.first < c.UnixMilli[last] }):
					value = strconv.FormatFloat(c.Intensity[last], 'g', -1, 64)
				case !slices.ContainsFunc(t.stretches, func(s stretch) bool { return s.last >= c.UnixMilli[0]-year }):
					value = strconv.FormatFloat(c.Intensity[0], 'g', -1, 64)
				}
			}
			held[setting.Text] = value
		}
		if value != "" {
			t.warn(setting.Place, "%s lies outside the workload's dates, so as in OpenDC its nearest value, %s g/kWh, holds throughout; "+
				"submissionTime moves the workload", setting.Text, value)
			t.notes = append(t.notes, fmt.Sprintf("carbon: %s is the nearest value of %q, which lies outside the workload's dates", value, setting.Text))
			setting.Text = value
		}
	}
	t.notes = slices.Compact(t.notes)
}
