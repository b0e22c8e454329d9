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
