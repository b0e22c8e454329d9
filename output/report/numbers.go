package report

import (
	"cmp"
	"slices"
)

// largest returns the largest number in the columns, or zero.
func largest(columns ...[]float64) (most float64) {
	for _, column := range columns {
		for _, x := range column {
			if x > most {
				most = x
			}
		}
	}
	return most
}

func sum(column []float64) (total float64) {
	for _, x := range column {
		total += x
	}
	return total
}

// descending returns the indexes of values, from the largest's.
func descending(values []float64) []int {
	order := make([]int, len(values))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(values[b], values[a]) })
	return order
}

// coarsen replaces each run of so many values with their mean.
func coarsen(values []float64, n int) []float64 {
	for chunk := range slices.Chunk(values, n) {
		level := mean(chunk)
		for i := range chunk {
			chunk[i] = level
		}
	}
	return values
}

func mean(column []float64) float64 { return sum(column) / float64(len(column)) }

// rounded drops the last bits of a sum, so that they do not put one of two equal settings ahead.
func rounded(x float64) float64 { return float64(float32(x)) }
