package build

import (
	"cmp"
	"fmt"
	"math"

	"github.com/simctl/simctl/internal/input"
	"github.com/simctl/simctl/internal/table"
	"github.com/simctl/simctl/internal/units"
)

// presence says what it means that a column, or a cell of it, is missing.
type presence int

const (
	optional presence = iota // the default holds
	required                 // a fault
	verbatim                 // optional, but every cell is read: NA is a fine name
)

type column struct {
	name     string
	units    table.Units
	presence presence
	read     func(*Builder, *Row, *table.Column)
}

// columns defines the native format. They are read in this order, which those that stand for
// others rely on; see standsFor.
var columns = append([]column{
	{"submit", table.TimeUnits, required, func(b *Builder, row *Row, c *table.Column) { row.Submit = b.moment(c) }},
	{"duration", table.TimeUnits, required, func(_ *Builder, row *Row, c *table.Column) { row.Duration = c.Duration() }},
	{"cores", nil, required, func(_ *Builder, row *Row, c *table.Column) { row.Request.Cores = Cores(c) }},
	{"start", table.TimeUnits, verbatim, (*Builder).start},
	{"end", table.TimeUnits, verbatim, (*Builder).end},
	{"id", nil, verbatim, func(_ *Builder, row *Row, c *table.Column) { row.ID = cmp.Or(c.Text(), row.ID) }},
	{"memory", table.MemoryUnits, optional, func(_ *Builder, row *Row, c *table.Column) {
		row.Request.Memory = units.RoundUp[units.MiB](c.Memory())
	}},
	{"gpus", nil, optional, func(_ *Builder, row *Row, c *table.Column) { row.Request.GPUs = GPUs(c) }},
	{"replicas", nil, optional, (*Builder).replicas},
	{"total_cores", nil, required, (*Builder).totalCores},
	{"total_memory", table.MemoryUnits, optional, (*Builder).totalMemory},
	{"total_gpus", nil, optional, (*Builder).totalGPUs},
	{"distinct_hosts", nil, optional, func(_ *Builder, row *Row, c *table.Column) { row.DistinctHosts = c.Bool() }},
	{"tenant", nil, verbatim, func(_ *Builder, row *Row, c *table.Column) { row.TenantName = cmp.Or(c.Text(), row.TenantName) }},
	{"priority", nil, optional, func(_ *Builder, row *Row, c *table.Column) { row.Priority = c.Whole(-math.MaxInt64, math.MaxInt64) }},
	{"estimate", table.TimeUnits, optional, func(_ *Builder, row *Row, c *table.Column) { row.Estimate = c.Duration() }},
	{"utilization", nil, optional, func(_ *Builder, row *Row, c *table.Column) { row.Utilization = c.Share() }},
	{"parents", nil, verbatim, func(_ *Builder, row *Row, c *table.Column) { row.Parents = c.List() }},
	{"selector", nil, optional, (*Builder).selector},
	{"affinity_group", nil, verbatim, func(_ *Builder, row *Row, c *table.Column) { row.AffinityGroup = cmp.Or(c.Text(), row.AffinityGroup) }},
	{"speed", table.SpeedUnits, optional, func(_ *Builder, row *Row, c *table.Column) { row.Speed = c.MHz() }},
	{"isolated_hosts", nil, optional, func(_ *Builder, row *Row, c *table.Column) { row.IsolatedHosts = int32(c.Whole(0, units.MaxHosts)) }},
	{"preemptible", nil, optional, func(_ *Builder, row *Row, c *table.Column) { row.Preemptible = c.Bool() }},
	{"deferrable", nil, optional, func(_ *Builder, row *Row, c *table.Column) { row.Deferrable = c.Bool() }},
	{"deadline", table.TimeUnits, optional, func(b *Builder, row *Row, c *table.Column) { row.Deadline = b.moment(c) }},
	{"recorded_wait", table.TimeUnits, optional, func(_ *Builder, row *Row, c *table.Column) { row.RecordedWait = c.Duration() }},
}, jobColumns...)

func (c column) field() table.Field { return table.Field{Name: c.name, Units: c.units} }

func columnNamed(name string) (column, error) {
	names := make([]string, len(columns))
	for i, c := range columns {
		if names[i] = c.name; c.name == name {
			return c, nil
		}
	}
	return column{}, fmt.Errorf("unknown column; %s", input.Suggest(name, names))
}

func (b *Builder) moment(c *table.Column) units.Time { return units.Time(b.times.Read(c).Milli) }

// Calendar reports whether the times in native columns are dates.
func (b *Builder) Calendar() bool { return b.times.Calendar() }

func (b *Builder) selector(row *Row, c *table.Column) {
	var err error
	row.Selector, err = b.Selector(c.Text())
	c.Check(err)
}
