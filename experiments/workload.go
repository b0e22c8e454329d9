package experiments

import (
	"slices"

	"github.com/simctl/simctl/experiments/internal/settings"
	"github.com/simctl/simctl/experiments/internal/spec"
	"github.com/simctl/simctl/internal/input"
	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/trace"
)

// workloadOnly is an experiment without its hosts.
type workloadOnly struct {
	Workload spec.Workload `yaml:"workload"`
}

// LoadWorkload returns the trace at path, or with an empty path a synthetic one, as a run
// with this seed would replay it, and warnings about it. Each of set is workload.KEY=VALUE.
// A synthetic load is a share of 1,000 cores unless workload.generate.capacity says otherwise.
func LoadWorkload(path string, seed int64, set []string) (*trace.Trace, []string, error) {
	source := (&settings.Node{Kind: settings.Map}).Under("generate")
	if path != "" {
		source = (&settings.Node{Kind: settings.Scalar, Text: path, Place: input.Place{Field: "workload"}}).Under("path")
	}
	root, err := settings.Set[workloadOnly](source.Under("workload"), set)
	if err != nil {
		return nil, nil, err
	}
	var (
		file    workloadOnly
		decoder settings.Decoder
	)
	if err := decoder.Decode(root, &file); err != nil {
		return nil, nil, err
	}
	tr, warnings, err := file.Workload.Load(seed, units.Resources{Cores: 1000 * units.Core}, new(library))
	return tr, slices.Concat(decoder.Warnings, settings.Unused(decoder.Effects), warnings), err
}
