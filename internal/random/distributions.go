package random

import (
	"errors"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/stat/distuv"
)

// Quantity is what a distribution draws, such as units.Time. Draws are in its unit,
// unrounded. The tags on the distributions' fields make them settings.
type Quantity interface{ ~int64 | ~float64 }

// Constant always draws the same.
type Constant[Q Quantity] struct {
	Value Q `yaml:"value" required:"true" min:"0" help:"the value of every draw"`
}

// Mean implements Distribution.
func (d Constant[Q]) Mean() float64 { return float64(d.Value) }

// Draw implements Distribution.
func (d Constant[Q]) Draw(*rand.Rand) float64 { return float64(d.Value) }

// Exponential is the memoryless distribution.
type Exponential[Q Quantity] struct {
	Average Q `yaml:"mean" required:"true" above:"0" help:"the mean"`
}

// Mean implements Distribution.
func (d Exponential[Q]) Mean() float64 { return float64(d.Average) }

// Draw implements Distribution.
func (d Exponential[Q]) Draw(r *rand.Rand) float64 {
	return distuv.Exponential{Rate: 1 / d.Mean(), Src: r}.Rand()
}

// Weibull has a hazard that falls with age if Shape is below 1, and rises if above.
type Weibull[Q Quantity] struct {
	Shape float64 `yaml:"shape" required:"true" min:"0.01" help:"below 1 the hazard falls with age, above 1 it rises"`
	Scale Q       `yaml:"scale" required:"true" above:"0" help:"the value that 63% of draws stay under"`
}

// Mean implements Distribution.
func (d Weibull[Q]) Mean() float64 {
	return distuv.Weibull{K: d.Shape, Lambda: float64(d.Scale)}.Mean()
}

// Draw implements Distribution.
func (d Weibull[Q]) Draw(r *rand.Rand) float64 {
	return distuv.Weibull{K: d.Shape, Lambda: float64(d.Scale), Src: r}.Rand()
}

// Gamma is, for a whole Shape, the sum of that many exponentials with mean Scale.
type Gamma[Q Quantity] struct {
	Shape float64 `yaml:"shape" required:"true" above:"0" max:"1e9" help:"the larger, the less spread"`
	Scale Q       `yaml:"scale" required:"true" above:"0" help:"the mean divided by the shape"`
}

// Mean implements Distribution.
func (d Gamma[Q]) Mean() float64 { return d.Shape * float64(d.Scale) }

// Draw implements Distribution.
func (d Gamma[Q]) Draw(r *rand.Rand) float64 {
	return distuv.Gamma{Alpha: d.Shape, Beta: 1 / float64(d.Scale), Src: r}.Rand()
}

// LogNormal draws values whose logarithm is normal.
type LogNormal[Q Quantity] struct {
	Median Q       `yaml:"median" required:"true" above:"0" help:"the median"`
	Sigma  float64 `yaml:"sigma" required:"true" min:"0" max:"20" help:"the standard deviation of the natural logarithm"`
}

// Mean implements Distribution.
func (d LogNormal[Q]) Mean() float64 { return float64(d.Median) * math.Exp(d.Sigma*d.Sigma/2) }

// Draw implements Distribution.
func (d LogNormal[Q]) Draw(r *rand.Rand) float64 {
	return float64(d.Median) * distuv.LogNormal{Sigma: d.Sigma, Src: r}.Rand()
}

// Normal can draw values below zero, which callers raise to the least that they allow.
type Normal[Q Quantity] struct {
	Average Q `yaml:"mean" required:"true" above:"0" help:"the mean"`
	Std     Q `yaml:"std" required:"true" min:"0" help:"the standard deviation"`
}

// Mean implements Distribution.
func (d Normal[Q]) Mean() float64 { return float64(d.Average) }

// Draw implements Distribution.
func (d Normal[Q]) Draw(r *rand.Rand) float64 {
	return distuv.Normal{Mu: d.Mean(), Sigma: float64(d.Std), Src: r}.Rand()
}

// Pareto has a heavy tail. Its Shape is above 1, so that it has a mean.
type Pareto[Q Quantity] struct {
	Shape float64 `yaml:"shape" required:"true" above:"1" help:"the nearer to 1, the heavier the tail"`
	Scale Q       `yaml:"scale" required:"true" above:"0" help:"the least value"`
}

// Mean implements Distribution.
func (d Pareto[Q]) Mean() float64 { return float64(d.Scale) * (d.Shape / (d.Shape - 1)) }

// Draw implements Distribution.
func (d Pareto[Q]) Draw(r *rand.Rand) float64 {
	return distuv.Pareto{Xm: float64(d.Scale), Alpha: d.Shape, Src: r}.Rand()
}

// Uniform draws evenly between two values.
type Uniform[Q Quantity] struct {
	Min Q `yaml:"min" required:"true" min:"0" help:"the least value"`
	Max Q `yaml:"max" required:"true" min:"0" help:"the greatest value"`
}

// Validate refuses bounds in the wrong order.
func (d Uniform[Q]) Validate() error {
	if d.Max < d.Min {
		return errors.New("max is below min; swap them")
	}
	return nil
}

// Mean implements Distribution.
func (d Uniform[Q]) Mean() float64 { return (float64(d.Min) + float64(d.Max)) / 2 }

// Draw implements Distribution.
func (d Uniform[Q]) Draw(r *rand.Rand) float64 {
	return distuv.Uniform{Min: float64(d.Min), Max: float64(d.Max), Src: r}.Rand()
}
