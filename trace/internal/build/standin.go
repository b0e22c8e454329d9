package build

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/simctl/simctl/internal/table"
	"github.com/simctl/simctl/internal/units"
)

// standsFor gives, for each column that can take another's place, that other.
var standsFor = map[string]string{"end": "duration", "total_cores": "cores", "total_memory": "memory", "total_gpus": "gpus"}

// indirect reports whether a column is no property of a task, but serves to work one out.
func indirect(name string) bool { return name == "start" || standsFor[name] != "" }

func (o Options) maps(name string) bool {
	_, ok := o.Columns[name]
	return ok
}

// passedOver returns the native columns that a table is not read for. Of two that give the
// same, that is the one which the user has not mapped, or else the stand-in.
func (b *Builder) passedOver() map[string]bool {
	o, over := b.options, map[string]bool{}
	has := func(name string) bool {
		c, _ := columnNamed(name)
		return o.maps(name) || b.table.Has(c.field())
	}
	// A column that the user has given another meaning keeps that alone.
	offers := func(name string) bool {
		return o.maps(name) || has(name) && !slices.Contains(slices.Collect(maps.Values(o.Columns)), name)
	}
	for standIn, direct := range standsFor {
		stands := o.maps(standIn) || offers(standIn) && !has(direct)
		if standIn == "end" { // Without a start it gives nothing.
			stands = stands && (o.maps("end") || has("start"))
		}
		over[standIn], over[direct] = !stands, stands
	}
	over["start"] = over["end"] && !o.maps("start") && (!offers("start") || has("recorded_wait"))
	b.passOverJob(over, has)
	return over
}

// A run is what the columns start and end have given.
type run struct {
	ends      bool       // the table's end gives durations, so that a task needs both
	totals    bool       // requests are totals, so that replicas counts the nodes that a job got
	submits   bool       // the start is also the submission, which says nothing of a wait
	start     units.Time // of the current row
	unfit     string     // why the current row is no task, if it is none
	waitless  tally      // starts that give no wait
	roundedUp tally      // totals of GPUs
}

// A tally counts the tasks that one warning is about.
type tally struct {
	first error
	n     int
}

func (t *tally) add(err error) {
	if t.n++; t.first == nil {
		t.first = err
	}
}

func (t tally) warnings() []string {
	if t.n == 0 {
		return nil
	}
	return []string{fmt.Sprintf("%v; such tasks: %d", t.first, t.n)}
}

// noTime also knows how Python and pandas write a time that never came.
func noTime(c *table.Column) bool {
	return c.Empty() || c.Is("None") || c.Is("NaT")
}

// start gives the recorded wait. Where it gives no more than that, a bad one stops no run.
func (b *Builder) start(row *Row, c *table.Column) {
	if noTime(c) {
		if b.run.ends {
			b.run.unfit = "never started"
		}
		return
	}
	read := func() { b.run.start = b.notBefore(row.Submit, b.moment(c)) }
	if b.run.ends {
		read()
	} else if err := c.Try(read); err != nil {
		b.run.waitless.add(fmt.Errorf("%w; the task has no recorded wait", err))
		return
	}
	if b.run.submits {
		return
	}
	if wait := b.run.start - row.Submit; wait < 0 || wait > units.MaxTime {
		b.run.waitless.add(c.Place().Errorf("this is before the submission, or ages after it, so the task has no recorded wait"))
	} else {
		row.RecordedWait = wait
	}
}

func (b *Builder) end(row *Row, c *table.Column) {
	switch {
	case b.run.unfit != "":
	case noTime(c):
		b.run.unfit = "never ended"
	default:
		row.Duration = b.notBefore(b.run.start, b.moment(c)) - b.run.start
		if row.Duration < 0 || row.Duration > units.MaxTime {
			c.Want("a time from the task's start to 1000 years after it")
		}
	}
}

// notBefore returns t, unless that is before earliest and the clocks showed it again an hour later.
func (b *Builder) notBefore(earliest, t units.Time) units.Time {
	if t >= earliest || b.zone == nil || !b.Calendar() {
		return t
	}
	clock := func(t units.Time) string { return time.UnixMilli(int64(t)).In(b.zone).Format(time.DateTime) }
	if clock(t) == clock(t+units.Hour) {
		return t + units.Hour
	}
	return t
}

func (b *Builder) replicas(row *Row, c *table.Column) {
	if b.run.totals && c.Whole(0, units.MaxReplicas) == 0 {
		b.run.unfit = "never started"
		return
	}
	row.Replicas = int32(c.Whole(1, units.MaxReplicas))
}

// Replicas are alike, so each takes its share of a total, rounded up.

func (*Builder) totalCores(row *Row, c *table.Column) {
	n := float64(row.Replicas)
	row.Request.Cores = max(1, units.RoundUp[units.Millicores](c.Between(0, n*units.MaxCores.Float())*float64(units.Core)/n))
}

func (*Builder) totalMemory(row *Row, c *table.Column) {
	row.Request.Memory = units.RoundUp[units.MiB](c.Memory() / float64(row.Replicas))
}

// totalGPUs keeps whole GPUs whole: only a total with a fraction gives replicas fractions.
func (b *Builder) totalGPUs(row *Row, c *table.Column) {
	n := units.MilliGPUs(row.Replicas)
	total := units.RoundUp[units.MilliGPUs](c.Between(0, float64(n)*units.MaxGPUs.Float()) * float64(units.GPU))
	each := (total + n - 1) / n
	if total%units.GPU == 0 || each > units.GPU {
		if each = (each + units.GPU - 1) / units.GPU * units.GPU; each*n != total {
			b.run.roundedUp.add(c.Place().Errorf("%g GPUs do not divide among %d replicas, so each gets %g", total.Float(), n, each.Float()))
		}
	}
	row.Request.GPUs = each
}
