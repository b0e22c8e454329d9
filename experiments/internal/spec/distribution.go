package spec

import (
	"github.com/simctl/simctl/experiments/internal/settings"
	"github.com/simctl/simctl/internal/random"
	"github.com/simctl/simctl/scheduler"
)

// Distribution is a random quantity of the kind Q.
type Distribution[Q random.Quantity] struct {
	Name settings.Choice `yaml:"distribution" default:"exponential" help:"the kind of distribution"`
}

// Family lists the distributions.
func (*Distribution[Q]) Family(*scheduler.Registry) settings.Family {
	return settings.Family{Noun: "distribution", Variants: []settings.Choice{
		{Name: "choice", Options: new(random.Choice[Q])},
		{Name: "constant", Options: new(random.Constant[Q])},
		{Name: "exponential", Options: new(random.Exponential[Q])},
		{Name: "weibull", Options: new(random.Weibull[Q])},
		{Name: "gamma", Options: new(random.Gamma[Q])},
		{Name: "lognormal", Options: new(random.LogNormal[Q])},
		{Name: "normal", Options: new(random.Normal[Q])},
		{Name: "pareto", Options: new(random.Pareto[Q])},
		{Name: "uniform", Options: new(random.Uniform[Q])},
	}}
}

// Expand makes a plain quantity the mean of the default distribution.
func (*Distribution[Q]) Expand(scalar *settings.Node) *settings.Node { return scalar.Under("mean") }

func (d *Distribution[Q]) build() random.Distribution { return d.Name.Options.(random.Distribution) }

// A Draw is a Distribution whose shorthand is a value, or a list of them to choose among.
type Draw[Q ~int64] struct {
	Name settings.Choice `yaml:"distribution" default:"choice" help:"the kind of distribution"`
}

// Family lists the distributions.
func (*Draw[Q]) Family(r *scheduler.Registry) settings.Family { return new(Distribution[Q]).Family(r) }

// Expand makes a value or a list the values of a choice.
func (*Draw[Q]) Expand(short *settings.Node) *settings.Node { return short.Under("values") }

// or returns the distribution, or a constant if the setting is absent.
func (d *Draw[Q]) or(absent Q) random.Distribution {
	if d == nil {
		return random.Constant[Q]{Value: absent}
	}
	return d.Name.Options.(random.Distribution)
}

// listed returns the values that the user spelled out, if the distribution has any.
func (d *Draw[Q]) listed() []Q {
	if d != nil {
		switch options := d.Name.Options.(type) {
		case *random.Choice[Q]:
			return options.Values
		case *random.Constant[Q]:
			return []Q{options.Value}
		}
	}
	return nil
}

// whole is like or, but rounds a continuous distribution to whole units, and to at least the default.
func (d *Draw[Q]) whole(unit, absent Q) random.Distribution {
	if d == nil || d.listed() != nil {
		return d.or(absent)
	}
	return random.Rounded{Distribution: d.or(absent), Step: float64(unit), Least: float64(absent)}
}
