package table

import "github.com/simctl/simctl/internal/units"

// These methods are shortcuts for files of millions of rows. They look at the rows below
// the current one, and stop at any cell that needs more than a glance, which may be the first.

// RepeatsAhead counts the cells that equal the current one.
func (c *Column) RepeatsAhead() int {
	switch {
	case c.kind == texts:
		return repeats(c.text[c.r.i:])
	case c.kind == integers && len(c.null) == 0:
		return repeats(c.ints[c.r.i:])
	}
	return 0
}

func repeats[T comparable](cells []T) int {
	for n, cell := range cells[1:] {
		if cell != cells[0] {
			return n
		}
	}
	return len(cells) - 1
}

// DurationsAhead returns what Duration would for up to n rows, in milliseconds.
func (c *Column) DurationsAhead(n int) []int64 {
	if c.kind != integers || c.scale != 1 || len(c.null) > 0 {
		return nil
	}
	return within(c.ints[c.r.i+1:], n, int64(units.MaxTime))
}

// MHzAhead returns what MHz would for up to n rows.
func (c *Column) MHzAhead(n int) []float64 {
	if c.kind != reals || c.scale != 0 || len(c.null) > 0 {
		return nil
	}
	return within(c.floats[c.r.i+1:], n, float64(units.MaxMHz))
}

// within returns the first n cells, or those before one that is negative or above most.
func within[T int64 | float64](cells []T, n int, most T) []T {
	cells = cells[:min(n, len(cells))]
	for i, cell := range cells {
		if cell < 0 || cell > most {
			return cells[:i]
		}
	}
	return cells
}

// Skip moves down n rows that the caller has seen ahead.
func (r *Reader) Skip(n int) { r.i += n }
