// Package alibaba reads the pod lists of Alibaba's GPU cluster trace of 2023.
package alibaba

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/simctl/simctl/internal/input"
	"github.com/simctl/simctl/internal/table"
	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/trace/internal/build"
)

var (
	nameField      = table.Field{Name: "name", Role: "id"}
	cpuField       = table.Field{Name: "cpu_milli", Role: "cores"}
	memoryField    = table.Field{Name: "memory", Units: table.MemoryUnits, Bare: "mib"}
	devicesField   = table.Field{Name: "num_gpu", Role: "gpus"}
	shareField     = table.Field{Name: "gpu_milli"}
	modelsField    = table.Field{Name: "gpu_spec"}
	createdField   = table.Field{Name: "creation_time", Role: "submit", Units: table.TimeUnits}
	scheduledField = table.Field{Name: "scheduled_time", Units: table.TimeUnits}
	deletedField   = table.Field{Name: "deletion_time", Units: table.TimeUnits}

	fields = []table.Field{nameField, cpuField, memoryField, devicesField, shareField, modelsField, createdField, scheduledField, deletedField}
)

// Detect reports whether path holds a list of pods, by its column names.
func Detect(path string, o build.Options) bool {
	r, err := table.Open(path, table.Options{Fields: fields, Header: o.Header})
	if err != nil {
		return false
	}
	defer r.Close()
	return r.Has(cpuField) && (r.Has(scheduledField) || r.Has(devicesField)) && !r.Has(table.Field{Name: "submit", Units: table.TimeUnits})
}

// Read loads a list of pods. Each lasts from its scheduling to its deletion.
func Read(path string, o build.Options) (*build.Result, error) {
	b, r, err := build.Open(path, o, fields...)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	var (
		name, cpu, memory           = r.Column(nameField), r.Need(cpuField), r.Column(memoryField)
		devices, share, models      = r.Column(devicesField), r.Column(shareField), r.Column(modelsField)
		created, scheduled, deleted = r.Column(createdField), r.Column(scheduledField), r.Column(deletedField)
		times                       = podTimes{created: created, scheduled: scheduled, deleted: deleted}
	)
	if err := cmp.Or(r.Err(), times.check(path, o)); err != nil {
		return nil, err
	}
	for r.Next() {
		if scheduled != nil && !given(scheduled) && !o.Timeless {
			b.Drop("never scheduled", 0)
			continue
		}
		row := b.Blank()
		row.ID = name.Text()
		times.read(&row)
		row.Request.Cores = max(1, units.Millicores(cpu.Whole(0, int64(units.MaxCores))))
		if given(memory) {
			row.Request.Memory = units.RoundUp[units.MiB](memory.Memory())
		}
		if given(devices) {
			row.Request.GPUs = gpus(devices, share)
		}
		if given(models) {
			row.Selector, err = b.Selector("model=" + models.Text())
			models.Check(err)
		}
		if err := b.Add(&row, r.Place().Line); err != nil {
			return nil, r.Place().Wrap(err)
		}
	}
	b.Warn(r.NearMisses()...)
	return b.Result(times.Calendar() && created != nil || b.Calendar())
}

// podTimes are the columns of times. A list that is meant for packing has none.
type podTimes struct {
	table.Timeline
	created, scheduled, deleted *table.Column
}

// check demands that the settings give what the file lacks.
func (t *podTimes) check(path string, o build.Options) error {
	var lacking, settings []string
	need := func(c *table.Column, f table.Field, native, example string) {
		if _, set := o.Defaults[native]; c == nil && !set && o.Columns[native] == "" {
			lacking, settings = append(lacking, strconv.Quote(f.Name)), append(settings, native+": "+example)
		}
	}
	need(t.created, createdField, "submit", "0")
	need(t.scheduled, scheduledField, "duration", "1h")
	need(t.deleted, deletedField, "duration", "1h")
	if len(lacking) == 0 || o.Timeless {
		return nil
	}
	return input.Place{File: path}.Errorf("has no column %s; give all pods the same times under workload, as in defaults: {%s}",
		strings.Join(lacking, " or "), strings.Join(slices.Compact(settings), ", "))
}

// read sets the times that the file gives.
func (t *podTimes) read(row *build.Row) {
	if t.created != nil {
		row.Submit = units.Time(t.Read(t.created).Milli)
	}
	if !given(t.scheduled) {
		return
	}
	start := units.Time(t.Read(t.scheduled).Milli)
	if t.created != nil {
		if row.RecordedWait = start - row.Submit; row.RecordedWait < 0 || row.RecordedWait > units.MaxTime {
			t.scheduled.Want("a time from the pod's creation to 1000 years later")
		}
	}
	if t.deleted != nil {
		if row.Duration = units.Time(t.Read(t.deleted).Milli) - start; row.Duration < 0 || row.Duration > units.MaxTime {
			t.deleted.Want("a time from the pod's scheduling to 1000 years later")
		}
	}
}

// given reports whether a cell has a value. The trace's own description writes none as nan.
func given(c *table.Column) bool { return !c.Empty() && !strings.EqualFold(c.Text(), "nan") }

// gpus returns a pod's request. Only one that asks for a single device may share it.
func gpus(devices, share *table.Column) units.MilliGPUs {
	n := build.GPUs(devices)
	if n == units.GPU && given(share) {
		return units.MilliGPUs(share.Whole(1, int64(units.GPU)))
	}
	return n
}
