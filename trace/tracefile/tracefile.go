// Package tracefile loads a trace in any format that simctl knows.
package tracefile

import (
	"github.com/simctl/simctl/internal/input"
	"github.com/simctl/simctl/trace"
	"github.com/simctl/simctl/trace/native"
	"github.com/simctl/simctl/trace/opendc"
)

// Options says how to read a trace.
type Options struct {
	Format string // one of Formats, in any letter case; empty: told from the file
}

// Loaded is a trace, and what its user should know about the reading of it.
type Loaded struct {
	Trace    *trace.Trace
	Format   string
	Warnings []string
}

type format struct {
	name   string
	detect func(path string) bool // nil for the first, which takes what no other claims
	files  func(path string) ([]string, error)
	read   func(path string) (*trace.Trace, []string, error)
}

var formats = []format{
	{"native", nil, native.Files, native.Read},
	{"opendc", opendc.Detect, opendc.Files, opendc.Read},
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
		if input.Fold(o.Format) == input.Fold(f.name) || o.Format == "" && f.detect != nil && f.detect(path) {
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
	t, warnings, err := f.read(path)
	if err != nil {
		return nil, err
	}
	return &Loaded{Trace: t, Format: f.name, Warnings: warnings}, nil
}

// Files returns, in a fixed order, the files whose contents decide the trace at
// path. It reads no rows.
func Files(path string, o Options) ([]string, error) {
	f, err := choose(path, o)
	if err != nil {
		return nil, err
	}
	return f.files(path)
}
