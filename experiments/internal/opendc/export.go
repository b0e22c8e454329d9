package opendc

import (
	"slices"
	"strings"

	"github.com/simctl/simctl/experiments/internal/settings"
	"github.com/simctl/simctl/internal/units"
)

var exportFiles = []string{"host", "task", "powerSource", "service", "battery"}

// tables has simctl's tables, each with the files of OpenDC's that call for it. One with none is small, and always written.
var tables = []struct {
	name  string
	files []string
}{
	{"tasks", []string{"task"}}, {"attempts", []string{"task"}}, {"hosts", nil}, {"outages", nil},
	{"cluster_samples", []string{"powerSource", "service"}}, {"host_samples", []string{"host"}},
}

func (t *translator) export(entry *settings.Node) variant {
	o := t.object(entry)
	o.skip("printFrequency")
	if key := o.spelled("computeExportConfig", "columns"); o.has(key) {
		o.warn(o.at(key), "simctl's tables have columns of their own, and it writes them all")
	}
	files := exportFiles
	if o.has("filesToExport") {
		files = nil
		for _, item := range o.entries("filesToExport") {
			file, err := settings.OneOf(item.String(), exportFiles)
			o.fail(item.Place.Wrap(err))
			files = append(files, file)
		}
	}
	bare := units.Second
	if t.sdk {
		bare = units.Millisecond
	}
	interval := units.MaxTime // Studies give a longer one, to have a single sample at the end.
	if n, err := units.ParseNumber(o.text("exportInterval", "")); err != nil || n*float64(bare) < float64(interval) {
		interval = o.duration("exportInterval", 5*units.Minute, bare)
	}
	label := "every " + interval.String()
	if interval == units.MaxTime {
		label = "at the end"
	}
	longLabel := label + " " + strings.Join(files, "+")
	if t.batteries && slices.Contains(files, "battery") { // A cluster's samples have its battery.
		files = append(slices.Clip(files), "powerSource")
	}
	output, wanted := mapping(entry.Place), list(o.at("filesToExport"))
	for _, table := range tables {
		if table.files != nil && !slices.ContainsFunc(table.files, func(file string) bool { return slices.Contains(files, file) }) {
			continue
		}
		if wanted.Items = append(wanted.Items, scalar(wanted.Place, table.name)); strings.HasSuffix(table.name, "_samples") {
			output = output.With("interval", scalar(o.at("exportInterval"), interval))
		}
	}
	return variant{label: label, longLabel: longLabel, settings: output.With("tables", wanted).Under("output")}
}
