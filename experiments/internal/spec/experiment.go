// Package spec defines every setting of an experiment, as the tagged structs of
// package settings, and turns them into the parts of a run's configuration.
package spec

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/simctl/simctl/experiments/internal/settings"
	"github.com/simctl/simctl/internal/format"
	"github.com/simctl/simctl/internal/input"
	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/output"
)

// Experiment is the whole of an experiment file.
type Experiment struct {
	settings.Source
	Name string `yaml:"name" help:"names the results folder; by default, the file's name"`
	Run
	// Package sweep reads these two.
	Seeds *settings.Node `yaml:"seeds" help:"N for the seeds 0 to N-1, or a list or range of seeds; by default 1"`
	Sweep *settings.Node `yaml:"sweep" none:"true" help:"the settings to vary: dotted keys, each with the values to try"`
}

// Run is the settings that decide a run.
type Run struct {
	Topology     Topology      `yaml:"topology" required:"true" file:"true" help:"the clusters and their hosts, or the path of a file that lists them"`
	Workload     Workload      `yaml:"workload" required:"true" help:"the trace of tasks to replay, or just its path"`
	Scheduler    Scheduler     `yaml:"scheduler" id:"always" help:"how tasks are ordered and placed, or just a preset's name"`
	Tenants      Tenants       `yaml:"tenants" none:"true" help:"tenants' weights, guarantees and limits, by their names in the trace"`
	Reservations []Reservation `yaml:"reservations" none:"true" help:"hosts that are kept free for a while, as for maintenance"`

	Failures       []Failure   `yaml:"failures" none:"true" help:"the sources of host outages"`
	MaxFailures    int         `yaml:"max_failures" id:"always" default:"10" min:"1" max:"1000000000" help:"a task fails once outages have interrupted it this often"`
	MaxPreemptions *int        `yaml:"max_preemptions" min:"0" max:"1000000000" help:"a task is safe from preemption once it has been preempted this often; by default 100, and no limit under srtf and las"`
	Suspend        *Suspend    `yaml:"suspend" help:"has a preempted task keep its work; true costs nothing, and is the default under srtf and las"`
	Checkpoint     *Checkpoint `yaml:"checkpoint" none:"true" help:"has every task save its work at intervals, so that an interruption undoes less"`

	Pace       *Pace       `yaml:"pace" none:"true" help:"how fast tasks work by their kind and their hosts', and when a gang is spread; or just the path of the table"`
	Contention string      `yaml:"contention" id:"always" default:"ignore" enum:"ignore,slow" help:"whether the tasks of an overloaded host take their recorded time, or slow down"`
	Until      *units.Time `yaml:"until" none:"true" above:"0" help:"ends the run at exactly this time, work done or not, in place of when its last task ends"`
	Output     Output      `yaml:"output" id:"always" help:"what is recorded"`

	contentionAt input.Place
}

// Checkpoint says how tasks save their work.
type Checkpoint struct {
	settings.Source
	Interval units.Time `yaml:"interval" required:"true" min:"1ms" help:"the work between checkpoints"`
	Duration units.Time `yaml:"duration" id:"always" help:"how long a task stops working to save a checkpoint"`
	Scaling  *float64   `yaml:"scaling" above:"0" max:"1000000" help:"multiplies the interval after each checkpoint of an attempt; by default 1"`
}

// Complete drops a scaling that changes nothing, so that the same run has the same id.
func (c *Checkpoint) Complete(d *settings.Decoder) error {
	switch scaling := valueOr(c.Scaling, 1); {
	case scaling == 1:
		c.Scaling = nil
	case scaling < 1:
		d.Warn(c.At("scaling"), "intervals that shrink hold about %s of work in all, and an attempt with more then saves all the time",
			format.Span(min(c.Interval.Seconds()/(1-scaling), units.MaxTime.Seconds())))
	}
	return nil
}

const (
	defaultMaxPreemptions = 100
	mostPreemptions       = 1_000_000_000
)

// Complete names the experiment after its file, unless it has a name, and checks the
// settings that depend on each other.
func (e *Experiment) Complete(d *settings.Decoder) error {
	if !e.Has("name") {
		file := filepath.Base(e.Place().File)
		e.Name = strings.TrimSuffix(file, filepath.Ext(file))
	}
	if strings.Trim(e.Name, ". ") == "" || strings.ContainsAny(e.Name, "/\\\x00") {
		return e.At("name").Errorf("found %q, want a name that a folder can have, without slashes", e.Name)
	}
	if warmup := e.Output.Warmup; warmup != nil && e.Until != nil && *warmup >= *e.Until {
		return e.Output.At("warmup").Errorf("found %s, want less than until (%s), or nothing is left to measure", *warmup, *e.Until)
	}
	if e.Has("max_failures") {
		d.WarnUnless(len(e.Failures) > 0, e.At("max_failures"), "this setting has no effect, since there are no failures")
	}
	e.completeSuspend(d, e.Source)
	if c := e.Checkpoint; c != nil {
		undoes := e.Scheduler.Preemption && (e.Suspend == nil || e.Suspend.Stop > 0)
		d.WarnUnless(c.Duration > 0 || len(e.Failures) > 0 || undoes, e.At("checkpoint"),
			"this setting has no effect, since checkpoints take no time and there are no failures or preemptions that undo work")
	}
	if e.Has("max_preemptions") {
		d.WarnUnless(e.Scheduler.Preemption, e.At("max_preemptions"), "this setting has no effect, since scheduler.preemption is false")
	}
	if e.Scheduler.Queue.choice.Plugin.Traits.Suspends {
		e.MaxPreemptions = cmp.Or(e.MaxPreemptions, new(mostPreemptions))
	}
	if e.MaxPreemptions = cmp.Or(e.MaxPreemptions, new(defaultMaxPreemptions)); !e.Scheduler.Preemption {
		e.MaxPreemptions = nil
	}
	e.contentionAt = e.At("contention")
	e.Topology.checkDown(d, len(e.Failures) > 0)
	e.Scheduler.checkPartitions(d, e.Topology.labels())
	e.Scheduler.checkCarbon(d, e.Topology.Clusters)
	e.Tenants.checkTerms(d, e.Scheduler.Queue.choice.Plugin)
	return e.Pace.complete(&e.Workload)
}

// Output says what a run records.
type Output struct {
	settings.Source
	Interval units.Time  `yaml:"interval" id:"always" default:"5m" min:"1ms" help:"the time between samples"`
	Warmup   *units.Time `yaml:"warmup" none:"true" help:"the first stretch of a run, which the summary's waits and means over time leave out"`
	Tables   []string    `yaml:"tables" empty:"true" help:"the tables to write besides the summary; by default, all but host_samples and tenant_samples"`
}

const alwaysWritten = "summary"

// Enums lists the tables.
func (*Output) Enums() map[string][]string {
	return map[string][]string{"tables": slices.Concat(output.Tables(), []string{alwaysWritten})}
}

// Complete checks the tables' names, and sorts them.
func (o *Output) Complete(d *settings.Decoder) (err error) {
	if o.Warmup != nil && *o.Warmup == 0 {
		o.Warmup = nil // The same run has the same id.
	}
	if !o.Has("tables") {
		o.Tables = slices.Clone(output.DefaultTables())
	}
	for i, table := range o.Tables {
		if o.Tables[i], err = settings.OneOf(table, o.Enums()["tables"]); err != nil {
			return o.At("tables").Wrap(err)
		}
	}
	slices.Sort(o.Tables)
	o.Tables = slices.DeleteFunc(slices.Compact(o.Tables), func(table string) bool { return table == alwaysWritten })
	if o.Has("interval") && !slices.ContainsFunc(o.Tables, func(table string) bool { return strings.HasSuffix(table, "_samples") }) {
		d.Warn(o.At("interval"), "this setting has no effect, since output.tables lists no samples")
	}
	return nil
}
