package native

import (
	"math"
	"strconv"

	"github.com/simctl/simctl/internal/table"
	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/trace/internal/build"
)

// A taskReader fills one row after another.
type taskReader struct {
	*build.Builder
	row   build.Row
	times table.Timeline
}

// presence says what it means that a column, or a cell of it, is missing.
type presence int

const (
	optional presence = iota // the default holds
	required                 // a fault
	verbatim                 // optional, but every cell is read: NA is a fine name
)

// columns defines the format.
var columns = []struct {
	name     string
	units    table.Units
	presence presence
	read     func(*taskReader, *table.Column)
}{
	{"submit", table.TimeUnits, required, func(t *taskReader, c *table.Column) { t.row.Submit = t.moment(c) }},
	{"duration", table.TimeUnits, required, func(t *taskReader, c *table.Column) { t.row.Duration = c.Duration() }},
	{"cores", nil, required, func(t *taskReader, c *table.Column) { t.row.Request.Cores = build.Cores(c) }},
	{"id", nil, verbatim, (*taskReader).id},
	{"memory", table.MemoryUnits, optional, func(t *taskReader, c *table.Column) {
		t.row.Request.Memory = units.RoundUp[units.MiB](c.Memory())
	}},
	{"gpus", nil, optional, func(t *taskReader, c *table.Column) { t.row.Request.GPUs = build.GPUs(c) }},
	{"replicas", nil, optional, func(t *taskReader, c *table.Column) { t.row.Replicas = int32(c.Whole(1, units.MaxReplicas)) }},
	{"tenant", nil, verbatim, func(t *taskReader, c *table.Column) { t.row.TenantName = c.Text() }},
	{"priority", nil, optional, func(t *taskReader, c *table.Column) { t.row.Priority = c.Whole(-math.MaxInt64, math.MaxInt64) }},
	{"estimate", table.TimeUnits, optional, func(t *taskReader, c *table.Column) { t.row.Estimate = c.Duration() }},
	{"utilization", nil, optional, func(t *taskReader, c *table.Column) { t.row.Utilization = c.Share() }},
	{"parents", nil, verbatim, func(t *taskReader, c *table.Column) { t.row.Parents = c.List() }},
	{"selector", nil, optional, (*taskReader).selector},
	{"affinity_group", nil, verbatim, func(t *taskReader, c *table.Column) { t.row.AffinityGroup = c.Text() }},
	{"speed", table.SpeedUnits, optional, func(t *taskReader, c *table.Column) { t.row.Speed = c.MHz() }},
	{"isolated_hosts", nil, optional, func(t *taskReader, c *table.Column) { t.row.IsolatedHosts = int32(c.Whole(0, units.MaxHosts)) }},
	{"preemptible", nil, optional, func(t *taskReader, c *table.Column) { t.row.Preemptible = c.Bool() }},
	{"deferrable", nil, optional, func(t *taskReader, c *table.Column) { t.row.Deferrable = c.Bool() }},
	{"deadline", table.TimeUnits, optional, func(t *taskReader, c *table.Column) { t.row.Deadline = t.moment(c) }},
	{"recorded_wait", table.TimeUnits, optional, func(t *taskReader, c *table.Column) { t.row.RecordedWait = c.Duration() }},
}

func fields() []table.Field {
	all := make([]table.Field, len(columns))
	for i, c := range columns {
		all[i] = table.Field{Name: c.name, Units: c.units}
	}
	return all
}

func (t *taskReader) moment(c *table.Column) units.Time { return units.Time(t.times.Read(c).Milli) }

func (t *taskReader) id(c *table.Column) { t.row.ID = c.Text() }

func (t *taskReader) selector(c *table.Column) {
	var err error
	t.row.Selector, err = t.Selector(c.Text())
	c.Check(err)
}

func (t *taskReader) read(r *table.Reader) error {
	type present struct {
		cells    *table.Column
		optional bool
		read     func(*taskReader, *table.Column)
	}
	var found []present
	for i, field := range fields() {
		find := r.Column
		if columns[i].presence == required {
			find = r.Need
		}
		if cells := find(field); cells != nil {
			found = append(found, present{cells, columns[i].presence == optional, columns[i].read})
		}
	}
	for r.Next() {
		t.row = build.Blank
		for _, c := range found {
			if !c.optional || !c.cells.Empty() {
				c.read(t, c.cells)
			}
		}
		if t.row.ID == "" {
			t.row.ID = strconv.Itoa(t.Len())
		}
		if err := t.Add(&t.row, r.Place().Line); err != nil {
			return r.Place().Wrap(err)
		}
	}
	return r.Err()
}
