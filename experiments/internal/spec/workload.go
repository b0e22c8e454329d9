package spec

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/simctl/simctl/experiments/internal/settings"
	"github.com/simctl/simctl/internal/input"
	"github.com/simctl/simctl/internal/table"
	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/trace"
	"github.com/simctl/simctl/trace/tracefile"
	"github.com/simctl/simctl/trace/workload"
)

// Workload says which tasks a run replays.
type Workload struct {
	settings.Source
	Path      settings.Path `yaml:"path" shorthand:"true" help:"a trace's file or folder"`
	Format    string        `yaml:"format" help:"the trace's format; by default, told from the file"`
	Generate  *Generate     `yaml:"generate" none:"true" help:"a synthetic workload, drawn from the run's seed, in place of path"`
	Estimates string        `yaml:"estimates" enum:"trace,exact" help:"what the scheduler is told of tasks' lengths: the trace's estimates where it has them, or always the exact durations; by default trace"`
	Jobs      string        `yaml:"jobs" enum:"runs,submitted" help:"what a task is in a log of sacct: each run of a job on the nodes that it got, or each job as it was asked for; by default runs. In a native trace, submitted reads columns such as user and qos"`

	Columns   map[string]string `yaml:"columns" help:"this file's names for native columns, such as {submit: arrival}"`
	Header    []string          `yaml:"header" help:"the names of the columns, for a file that has no header"`
	Units     map[string]string `yaml:"units" help:"the units of columns' bare numbers, such as {memory: GiB}; {submit: date} reads 20240301 as a date"`
	Timezone  string            `yaml:"timezone" help:"the zone of times that carry none, such as Europe/Amsterdam; by default UTC"`
	DateOrder string            `yaml:"date_order" enum:"dmy,mdy" help:"how to read 03/04/2024; by default, told from the file's other dates"`
	Defaults  map[string]string `yaml:"defaults" help:"values for the columns that the file lacks, such as {deferrable: true}"`
	Keep      []string          `yaml:"keep" help:"more of the file's columns, to be copied into the tasks table as text"`

	From     string      `yaml:"from" none:"true" help:"keeps the tasks submitted from this offset or date on"`
	To       string      `yaml:"to" none:"true" help:"keeps the tasks submitted before this offset or date"`
	Window   *units.Time `yaml:"window" none:"true" above:"0" help:"in place of to: keeps the tasks submitted within this long of from"`
	Sample   *float64    `yaml:"sample" none:"true" above:"0" max:"1" help:"keeps this share of the tasks, drawn from the run's seed; workflows stay whole"`
	SampleBy string      `yaml:"sample_by" enum:"tasks,load" help:"what sample is a share of: the tasks, or their usage times their duration; by default tasks"`
	Skip     int         `yaml:"skip" min:"0" help:"leaves out the first so many tasks by submission, before limit counts"`
	Limit    *int        `yaml:"limit" none:"true" min:"1" help:"keeps the first so many tasks by submission"`
	Pace     *float64    `yaml:"load" none:"true" min:"0.000001" max:"1000000" help:"divides the submission times, so that at 2 tasks arrive twice as fast"`
	Start    string      `yaml:"start" none:"true" help:"the date and time of the first submission kept, which carbon traces and dated outages need"`
	Resample *Resample   `yaml:"resample" none:"true" help:"has the tasks arrive one a second in an order that the seed draws, cut short or repeated until their requests reach a share of the hosts' capacity"`
	Stay     bool        `yaml:"stay" help:"has every task last until a second after the last is submitted, whatever the trace says, and so keeps Alibaba's pods that never ran"`

	SplitGPUs      *int               `yaml:"split_gpus" none:"true" min:"1" max:"1024" help:"the most GPUs of a replica; a larger one becomes the fewest equal replicas, for a trace that gives only each job's total"`
	Override       *workload.Override `yaml:"override" none:"true" help:"values that replace every task's own, such as {deferrable: true}"`
	DeadlineFactor *float64           `yaml:"deadline_factor" none:"true" above:"0" max:"1000000" help:"makes every deadline the submission plus this many times the estimate"`

	from, to, start *table.Moment
	paceColumn      string // is read like one more of Keep, but not written
}

// Forms has a trace, and a synthetic workload.
func (*Workload) Forms() [][]string { return [][]string{{"path"}, {"generate"}} }

// Enums lists the formats.
func (*Workload) Enums() map[string][]string {
	return map[string][]string{"format": tracefile.Formats()}
}

// Complete checks what can be checked without the trace.
func (w *Workload) Complete(d *settings.Decoder) (err error) {
	switch {
	case w.Has("path") && w.Has("generate"):
		return w.At("generate").Errorf("found both path and generate; keep one")
	case !w.Has("path") && !w.Has("generate"):
		return w.At("path").Errorf("this setting is required: a trace's file or folder, or else generate")
	case w.Has("generate"):
		for _, key := range []string{"format", "columns", "header", "units", "defaults", "keep", "estimates", "jobs"} {
			if w.Has(key) {
				d.Warn(w.At(key), "this setting has no effect, since the workload is generated")
			}
		}
	case w.Has("format"):
		if w.Format, err = settings.OneOf(w.Format, w.Enums()["format"]); err != nil {
			return w.At("format").Wrap(err)
		}
	}
	if err := w.Options().Check(); err != nil {
		return w.locate(err)
	}
	if w.Estimates == "trace" {
		w.Estimates = "" // The same run has the same id.
	}
	if w.Jobs == "runs" {
		w.Jobs = ""
	}
	if w.Has("sample_by") {
		d.WarnUnless(valueOr(w.Sample, 1) < 1, w.At("sample_by"), "this setting has no effect, since there is no sample below 1")
	}
	if w.SampleBy == "tasks" || valueOr(w.Sample, 1) == 1 {
		w.SampleBy = ""
	}
	if w.from, err = w.moment("from", &w.From); err != nil {
		return err
	}
	if w.to, err = w.moment("to", &w.To); err != nil {
		return err
	}
	if err := w.closeWindow(); err != nil {
		return err
	}
	if w.start, err = w.moment("start", &w.Start); err != nil {
		return err
	}
	switch {
	case w.start != nil && !w.start.Calendar:
		return w.At("start").Errorf("found %s, want a date such as 2024-03-01T00:00:00Z", w.Start)
	case w.from != nil && w.to != nil && w.from.Calendar == w.to.Calendar && w.to.Milli <= w.from.Milli:
		return w.At("to").Errorf("found %s, want a time after from, which is %s", w.To, w.From)
	}
	return nil
}

// moment parses an offset or date, if it is given, and spells it the one canonical way.
func (w *Workload) moment(key string, text *string) (*table.Moment, error) {
	if !w.Has(key) {
		return nil, nil
	}
	zone, _ := table.LoadZone(w.Timezone) // It has been checked.
	m, err := table.Dates{Zone: zone, Order: table.DateOrder(w.DateOrder)}.Parse(*text)
	*text = spellMoment(m)
	return &m, w.At(key).Wrap(err)
}

func spellMoment(m table.Moment) string {
	if m.Calendar {
		return time.UnixMilli(m.Milli).UTC().Format(time.RFC3339Nano)
	}
	return units.Time(m.Milli).String()
}

// closeWindow turns window into to, so that the same run has the same id.
func (w *Workload) closeWindow() error {
	if w.Window == nil {
		return nil
	}
	if w.to != nil {
		return w.At("window").Errorf("found both to and window; keep one")
	}
	end := valueOr(w.from, table.Moment{})
	end.Milli += int64(*w.Window)
	w.to, w.To, w.Window = &end, spellMoment(end), nil
	return nil
}

// Options returns what the trace's reader needs to know.
func (w *Workload) Options() tracefile.Options {
	keep := w.Keep
	if w.paceColumn != "" {
		keep = append(slices.Clip(keep), w.paceColumn)
	}
	return tracefile.Options{
		Format: w.Format, Columns: w.Columns, Header: w.Header, Units: w.Units,
		Timezone: w.Timezone, DateOrder: w.DateOrder, Defaults: w.Defaults, Keep: keep, Submitted: w.Jobs == "submitted",
		Timeless: w.Stay,
	}
}

// locate adds the file and line to an error that names a setting, or a key in one.
func (w *Workload) locate(err error) error {
	bad, ok := errors.AsType[*input.Error](err)
	if !ok {
		return err
	}
	setting, key, hasKey := strings.Cut(bad.Place.Field, ".")
	place := w.At(setting)
	if hasKey {
		place.Field += "." + key
	}
	return &input.Error{Place: place, Cause: bad.Cause}
}

// Key is equal for two calls of Load only if they give equal traces.
func (w *Workload) Key(seed int64, capacity units.Resources) string {
	if w.Generate == nil && valueOr(w.Sample, 1) == 1 && w.Resample == nil {
		seed = 0
	}
	if w.Resample == nil {
		capacity = units.Resources{Cores: capacity.Cores}
		if w.Generate == nil || !w.Generate.followsTopology() {
			capacity.Cores = 0
		}
	}
	text, _ := json.Marshal(settings.Encode(w, func(p settings.Path) any { return p.Name })) // Encode's results marshal.
	return fmt.Sprintf("%s %d %d%s", text, seed, capacity, w.paceColumn)
}

// Load returns the trace of a run on hosts of this capacity, and warnings about it.
func (w *Workload) Load(seed int64, capacity units.Resources, files Files) (*trace.Trace, []string, error) {
	whole, warnings, err := w.source(seed, capacity, files)
	if err != nil {
		return nil, nil, err
	}
	for _, key := range []string{"timezone", "date_order"} {
		if w.Has(key) && whole.Origin.IsZero() && w.start == nil {
			warnings = append(slices.Clip(warnings), w.undated(key))
		}
	}
	shape, err := w.shape(whole)
	if err != nil {
		return nil, nil, err
	}
	tr, orphans, err := shape.Apply(whole, seed)
	switch {
	case err != nil:
		return nil, nil, w.At("load").Wrap(err)
	case len(tr.Tasks) == 0 && len(whole.Tasks) > 0:
		return nil, nil, w.Place().Errorf("these settings keep none of the %d tasks, which are submitted %s", len(whole.Tasks), submissions(whole))
	case orphans > 0:
		warnings = append(slices.Clip(warnings), w.Place().Errorf("tasks left out because a parent of theirs was: %d", orphans).Error())
	}
	if w.SplitGPUs != nil {
		if tr, err = workload.Split(tr, *w.SplitGPUs); err != nil {
			return nil, nil, w.At("split_gpus").Wrap(err)
		}
	}
	if tr, err = w.Resample.apply(tr, seed, capacity); err != nil {
		return nil, nil, err
	}
	if w.start != nil {
		dated := *tr
		dated.Origin, tr = time.UnixMilli(w.start.Milli).UTC(), &dated
	}
	revision := workload.Revision{
		Stay: w.Stay, Override: valueOr(w.Override, workload.Override{}), ExactEstimates: w.Estimates == "exact", DeadlineFactor: valueOr(w.DeadlineFactor, 0),
	}
	return revision.Apply(tr), warnings, nil
}

// undated is the warning about a setting for dates, where there are none.
func (w *Workload) undated(key string) string {
	return w.At(key).Errorf("this setting has no effect, since the workload has no dates").Error()
}

func (w *Workload) source(seed int64, capacity units.Resources, files Files) (*trace.Trace, []string, error) {
	if w.Generate == nil {
		loaded, err := files.Trace(w.Path.Name, w.Options())
		if err != nil {
			return nil, nil, err
		}
		tr := *loaded.Trace
		tr.KeptColumns = tr.KeptColumns[:min(len(tr.KeptColumns), len(w.Keep))]
		return &tr, loaded.Warnings, nil
	}
	if w.Generate.followsTopology() && capacity.Cores == 0 {
		return nil, nil, w.Generate.At("load").Errorf("there are no hosts of whose cores this could be a share; set capacity or rate")
	}
	tr, err := w.Generate.recipe(capacity.Cores).Generate(seed)
	return tr, nil, w.Generate.Place().Wrap(err)
}

func (w *Workload) shape(tr *trace.Trace) (s workload.Shape, err error) {
	s = workload.Whole
	s.ByLoad, s.Skip = w.SampleBy == "load", w.Skip
	s.Sample, s.Limit, s.Load = valueOr(w.Sample, s.Sample), valueOr(w.Limit, s.Limit), valueOr(w.Pace, s.Load)
	if s.From, err = w.offset("from", w.from, s.From, tr); err == nil {
		s.To, err = w.offset("to", w.to, s.To, tr)
	}
	return s, err
}

// offset returns an edge of the window, counted from the trace's first submission.
func (w *Workload) offset(key string, m *table.Moment, absent units.Time, tr *trace.Trace) (units.Time, error) {
	switch {
	case m == nil:
		return absent, nil
	case !m.Calendar:
		return units.Time(m.Milli), nil
	case tr.Origin.IsZero():
		return 0, w.At(key).Errorf("found a date, but the trace has no calendar times; want an offset from its first submission, such as 7d")
	}
	return units.Time(m.Milli - tr.Origin.UnixMilli()), nil
}

// submissions says when the tasks of a trace that has some are submitted.
func submissions(tr *trace.Trace) string {
	text := fmt.Sprintf("from 0s to %v", tr.Tasks[len(tr.Tasks)-1].Submit)
	if !tr.Origin.IsZero() {
		text += " after " + tr.Origin.Format(time.RFC3339)
	}
	return text
}
