// Package tracefile loads a trace in any format that simctl knows.
package tracefile

import (
	"fmt"
	"os"
	"strings"

	"github.com/simctl/simctl/internal/input"
	"github.com/simctl/simctl/internal/table"
	"github.com/simctl/simctl/trace"
	"github.com/simctl/simctl/trace/internal/alibaba"
	"github.com/simctl/simctl/trace/internal/azure"
	"github.com/simctl/simctl/trace/internal/batsim"
	"github.com/simctl/simctl/trace/internal/build"
	"github.com/simctl/simctl/trace/internal/native"
	"github.com/simctl/simctl/trace/internal/opendc"
	"github.com/simctl/simctl/trace/internal/sacct"
	"github.com/simctl/simctl/trace/internal/swf"
	"github.com/simctl/simctl/trace/internal/wtf"
)

// Options says how to read a trace. The keys of its maps are native columns.
type Options struct {
	Format    string            // one of Formats, in any letter case; empty: told from the file
	Columns   map[string]string // the file's names for them
	Header    []string          // for a file that has none
	Units     map[string]string // of bare numbers
	Timezone  string            // of times that name none, such as Europe/Amsterdam; empty: UTC
	DateOrder string            // "dmy" or "mdy", for 03/04/2024; empty: told from the file's other dates
	Defaults  map[string]string // for what the file lacks, written like a cell
	Keep      []string          // more of the file's columns, copied as text
	Submitted bool              // of a sacct log: a task for each job, as it was asked for, and not for each run; of a native table: read the columns of jobs
	Timeless  bool              // the tasks' durations will not be used: keep Alibaba's pods that never ran, and lists without times
}

func (o Options) forReader() build.Options {
	return build.Options{
		Columns: o.Columns, Header: o.Header, Units: o.Units, Timezone: o.Timezone, DateOrder: o.DateOrder,
		Defaults: o.Defaults, Keep: o.Keep, Submitted: o.Submitted, Timeless: o.Timeless,
	}
}

// Check returns the first fault that shows without the file. Read calls it too.
func (o Options) Check() error {
	return o.forReader().Check(func(setting, key string) input.Place {
		return input.Place{Field: strings.TrimSuffix(setting+"."+key, ".")}
	})
}

// Loaded is a trace, and what its user should know about the reading of it.
type Loaded struct {
	Trace      *trace.Trace
	Format     string
	Rows       int    // in the file: the tasks and the rows dropped
	Dropped    []Drop // by reason, in the order met
	Partitions []Partition
	Warnings   []string

	// Nodes and Processors are the size of the whole machine, as an SWF header gives it, or zero.
	Nodes, Processors int
}

// A Drop counts the rows left out for one reason, and the core-hours that they asked for.
type Drop = build.Drop

// A Partition is a part of the recorded cluster, with the nodes that its jobs ran on.
type Partition = build.Partition

type format struct {
	name   string
	detect func(path string, o build.Options) bool // nil for the first, which takes what no other claims
	files  func(path string) ([]string, error)     // nil: the path alone
	read   func(path string, o build.Options) (*build.Result, error)
}

var formats = []format{
	{"native", nil, native.Files, native.Read},
	{"opendc", byPath(opendc.Detect), opendc.Files, opendc.Read},
	{"swf", ifText(byPath(swf.Detect)), nil, swf.Read},
	{"batsim", ifText(byPath(isBatsim)), nil, batsim.Read},
	{"sacct", ifText(sacct.Detect), nil, sacct.Read},
	{"alibaba-gpu", alibaba.Detect, nil, alibaba.Read},
	{"azure", azure.Detect, nil, azure.Read},
	{"wtf", byPath(wtf.Detect), wtf.Files, wtf.Read},
}

func isBatsim(path string) bool { return batsim.Detect(path) && !sacct.IsJSON(path) }

// byPath adapts the Detect of a format that no setting helps to recognize.
func byPath(detect func(path string) bool) func(string, build.Options) bool {
	return func(path string, _ build.Options) bool { return detect(path) }
}

// ifText spares a format that is always text from searching the bytes of a Parquet file.
func ifText(detect func(string, build.Options) bool) func(string, build.Options) bool {
	return func(path string, o build.Options) bool { return !table.IsParquet(path) && detect(path, o) }
}

// Formats returns the names that Options.Format takes.
func Formats() []string {
	names := make([]string, len(formats))
	for i, f := range formats {
		names[i] = f.name
	}
	return names
}

func choose(path string, o Options) (format, error) {
	for _, f := range formats {
		if input.Fold(o.Format) == input.Fold(f.name) || o.Format == "" && f.detect != nil && f.detect(path, o.forReader()) {
			return f, nil
		}
	}
	if o.Format != "" {
		return format{}, input.Place{File: path}.Errorf("unknown format %q; %s", o.Format, input.Suggest(o.Format, Formats()))
	}
	return formats[0], nil
}

// Read loads the trace in a file or folder.
func Read(path string, o Options) (*Loaded, error) {
	f, err := choose(path, o)
	if err != nil {
		return nil, err
	}
	r, err := f.read(path, o.forReader())
	if err != nil {
		return nil, err
	}
	loaded := &Loaded{Trace: r.Trace, Format: f.name, Rows: r.Rows, Dropped: r.Dropped, Partitions: r.Partitions}
	loaded.Nodes, loaded.Processors = r.Nodes, r.Processors
	loaded.Warnings = append(dropWarning(path, r), r.Warnings...)
	if o.Submitted && f.name != "sacct" && f.name != "native" {
		unused := input.Place{File: path, Field: "workload.jobs"}.Errorf("this setting has no effect, since the trace is neither a log of sacct nor native")
		loaded.Warnings = append(loaded.Warnings, unused.Error())
	}
	return loaded, nil
}

// dropWarning returns the one warning that counts the rows dropped, if any were.
func dropWarning(path string, r *build.Result) []string {
	if len(r.Dropped) == 0 || len(r.Dropped) == 1 && r.Dropped[0].Reason == build.FurtherRun {
		return nil
	}
	total, reasons := 0, make([]string, len(r.Dropped))
	for i, d := range r.Dropped {
		total += d.Rows
		if reasons[i] = fmt.Sprintf("%s: %d", d.Reason, d.Rows); d.CoreHours > 0 {
			reasons[i] += fmt.Sprintf(", asking for %.1f core-hours", d.CoreHours)
		}
	}
	return []string{fmt.Sprintf("%s: dropped %d of %d rows (%s)", path, total, r.Rows, strings.Join(reasons, "; "))}
}

// Files returns, in a fixed order, the files whose contents decide the trace at
// path. A table that is a folder of parts may stand for them. It reads no rows.
func Files(path string, o Options) ([]string, error) {
	f, err := choose(path, o)
	if err != nil {
		return nil, err
	}
	if f.files == nil {
		_, err := os.Stat(path)
		return []string{path}, input.Place{File: path}.Wrap(err)
	}
	return f.files(path)
}
