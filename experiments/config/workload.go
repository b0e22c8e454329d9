package config

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/simctl/simctl/experiments/internal/settings"
	"github.com/simctl/simctl/experiments/internal/spec"
	"github.com/simctl/simctl/internal/input"
	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/trace"
	"github.com/simctl/simctl/trace/tracefile"
)

// workloadOnly is an experiment without its hosts.
type workloadOnly struct {
	Workload spec.Workload `yaml:"workload"`
}

// LoadWorkload returns the trace at path, or with an empty path a synthetic one, as a run
// with this seed would replay it, and warnings about it. Each of set is workload.KEY=VALUE.
// A synthetic load is a share of 1,000 cores unless workload.generate.capacity says otherwise.
func LoadWorkload(path string, seed int64, set []string) (*trace.Trace, []string, error) {
	file, _, warnings, err := decodeWorkload(path, set)
	if err != nil {
		return nil, nil, err
	}
	tr, more, err := file.Load(seed, units.Resources{Cores: 1000 * units.Core}, new(Library))
	return tr, slices.Concat(warnings, more), err
}

// A TraceFile is a trace as a run with seed 0 would replay it, and how it came to be.
type TraceFile struct {
	tracefile.Loaded
	// Cut counts the file's tasks that settings such as from and sample left out of Trace.
	Cut int
	// Settings are those of the workload but its path, as they were given: texts, lists and maps.
	Settings map[string]any
}

// ReadTrace reads the file or folder at path. Each of set is workload.KEY=VALUE.
func ReadTrace(path string, set []string) (*TraceFile, error) {
	if path == "" {
		return nil, input.Place{}.Errorf("found an empty path, want a trace's file or folder")
	}
	workload, given, warnings, err := decodeWorkload(path, set)
	if err != nil {
		return nil, err
	}
	if workload.Path.Name != filepath.Clean(path) {
		return nil, input.Place{File: "--set"}.Errorf("this replaces the trace %s; want settings for it, such as workload.limit=100", path)
	}
	files := new(Library)
	tr, more, err := workload.Load(0, units.Resources{}, files)
	if err != nil && strings.Contains(err.Error(), "under workload") { // The advice is for a file, and here is none.
		return nil, fmt.Errorf("%w\nthis command takes what goes under workload as --set 'workload.KEY=VALUE'", err)
	} else if err != nil {
		return nil, err
	}
	whole, err := files.Trace(workload.Path.Name, workload.Options())
	if err != nil {
		return nil, err
	}
	file := &TraceFile{Loaded: *whole, Cut: len(whole.Trace.Tasks) - len(tr.Tasks), Settings: plainMap(given)}
	file.Trace, file.Warnings = tr, slices.Concat(warnings, more)
	delete(file.Settings, "path")
	return file, nil
}

// decodeWorkload returns a workload's settings, decoded and as given, and warnings about them.
func decodeWorkload(path string, set []string) (*spec.Workload, *settings.Node, []string, error) {
	source := (&settings.Node{Kind: settings.Map}).Under("generate")
	if path != "" {
		source = (&settings.Node{Kind: settings.Scalar, Text: filepath.Clean(path), Place: input.Place{Field: "workload"}}).Under("path")
	}
	root, err := settings.Set[workloadOnly](source.Under("workload"), set)
	if err != nil {
		return nil, nil, nil, err
	}
	var (
		file    workloadOnly
		decoder settings.Decoder
	)
	if err := decoder.Decode(root, &file); err != nil {
		return nil, nil, nil, err
	}
	return &file.Workload, root.Get("workload"), slices.Concat(decoder.Warnings, settings.Unused(decoder.Effects)), nil
}

func plainMap(n *settings.Node) map[string]any {
	entries := map[string]any{}
	for _, key := range n.Keys {
		if value := n.Get(key); value != nil {
			entries[key] = plainValue(value)
		}
	}
	return entries
}

func plainValue(n *settings.Node) any {
	switch n.Kind {
	case settings.Scalar:
		return n.Text
	case settings.Map:
		return plainMap(n)
	case settings.List:
		items := make([]any, len(n.Items))
		for i, item := range n.Items {
			items[i] = plainValue(item)
		}
		return items
	default:
		return nil
	}
}
