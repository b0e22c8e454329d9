package random

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/stat"
)

// The means and deviations are the textbook formulas'.
func TestDistributionsDrawWhatTheyState(t *testing.T) {
	for _, c := range []struct {
		d         Distribution
		mean, std float64
	}{
		{Constant[float64]{Value: 7}, 7, 0},
		{Exponential[float64]{Average: 5}, 5, 5},
		{Weibull[float64]{Shape: 0.5, Scale: 3}, 6, 3 * math.Sqrt(20)},
		{Gamma[float64]{Shape: 4, Scale: 3}, 12, 6},
		{LogNormal[float64]{Median: 10, Sigma: 0.5}, 10 * math.Exp(0.125), 10 * math.Sqrt(math.Exp(0.5)-math.Exp(0.25))},
		{Normal[float64]{Average: 10, Std: 2}, 10, 2},
		{Pareto[float64]{Shape: 6, Scale: 5}, 6, math.Sqrt(1.5)},
		{Uniform[float64]{Min: 2, Max: 8}, 5, math.Sqrt(3)},
	} {
		stream, draws := Seed(1).Stream(), make([]float64, 100_000)
		for i := range draws {
			draws[i] = c.d.Draw(stream)
		}
		mean, std := stat.MeanStdDev(draws, nil)
		if math.Abs(c.d.Mean()-c.mean) > 1e-9 || math.Abs(mean-c.mean) > 0.02*c.std || math.Abs(std-c.std) > 0.08*c.std {
			t.Errorf("%#v states a mean of %g and draws %g ± %g, want %g ± %g", c.d, c.d.Mean(), mean, std, c.mean, c.std)
		}
	}
}
