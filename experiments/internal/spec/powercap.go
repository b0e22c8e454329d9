package spec

import (
	"regexp"

	"github.com/simctl/simctl/experiments/internal/settings"
	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/topology"
	"github.com/simctl/simctl/topology/signalfile"
)

// PowerCap is one of a constant and a trace.
type PowerCap struct {
	settings.Source
	Constant *units.Watts  `yaml:"constant" help:"the cap at all times"`
	Path     settings.Path `yaml:"path" help:"a file with the columns timestamp and power_cap, for a workload that has dates"`
	Reading
}

// quantity matches a number with any unit, so that a wrong unit is not reported as a missing file.
var quantity = regexp.MustCompile(`^[-+]?[\d.,_]*\d(e[-+]?\d+)?\s*[a-zA-Z%]*$`)

// Expand tells a constant from a path.
func (*PowerCap) Expand(scalar *settings.Node) *settings.Node {
	if quantity.MatchString(scalar.Text) {
		return scalar.Under("constant")
	}
	return scalar.Under("path")
}

// Forms has a constant, and a trace.
func (*PowerCap) Forms() [][]string { return [][]string{{"constant"}, {"path"}} }

// Complete wants exactly one form.
func (c *PowerCap) Complete(d *settings.Decoder) error {
	if c.Has("constant") == c.Has("path") {
		return c.Place().Errorf("want either a constant such as 50kW or the path of a trace")
	}
	return c.check(d, c.Source, "path", signalfile.PowerCap.Fields())
}

// varies reports whether the cap, which may be nil, depends on the time.
func (c *PowerCap) varies() bool { return c != nil && c.Constant == nil }

// build returns the cap for a run on this clock, and warnings about it.
func (c *PowerCap) build(files Files, clock clock) (*topology.PowerCap, []string, error) {
	switch {
	case c == nil:
		return nil, nil, nil
	case c.Constant != nil:
		return &topology.PowerCap{Watts: []float64{float64(*c.Constant)}}, nil, nil
	}
	file, err := files.Signal(signalfile.PowerCap, c.Path.Name, c.options("power_cap", clock.dates))
	if err != nil {
		return nil, nil, err
	}
	rows := file.For(clock.origin)
	return &topology.PowerCap{Source: rows.Source, UnixMilli: rows.UnixMilli, Watts: rows.Intensity}, file.Warnings, nil
}
