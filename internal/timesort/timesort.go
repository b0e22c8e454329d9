// Package timesort puts values in the order of their times, several times as fast as a sort that compares.
package timesort

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/simctl/simctl/internal/units"
)

// An Item is a value at a time.
type Item[V any] struct {
	At    units.Time
	Value V
}

const (
	widest = 11 // digit, in bits
	few    = 64 // items, which are sooner compared than the digits are counted
)

// Stable is a radix sort that keeps the order of equal times. It overwrites both slices, of which spare may be
// nil, and returns the items in one of them, and the other to be the next call's spare.
func Stable[V any](items, spare []Item[V]) (sorted, other []Item[V]) {
	if len(items) <= few {
		slices.SortStableFunc(items, func(a, b Item[V]) int { return cmp.Compare(a.At, b.At) })
		return items, spare
	}
	first, last := items[0].At, items[0].At
	for _, item := range items {
		first, last = min(first, item.At), max(last, item.At)
	}
	spare = slices.Grow(spare[:0], len(items))[:len(items)]
	span := bits.Len64(uint64(last - first))
	width := digitWidth(span, len(items))
	var counts [1 << widest]int32
	for shift := 0; shift < span; shift += width {
		next := counts[:1<<width] // where each digit's next item goes
		digit := func(at units.Time) uint64 { return uint64(at-first) >> shift & uint64(len(next)-1) }
		clear(next)
		for _, item := range items {
			next[digit(item.At)]++
		}
		before := int32(0)
		for d, count := range next {
			next[d], before = before, before+count
		}
		for _, item := range items {
			d := digit(item.At)
			spare[next[d]] = item
			next[d]++
		}
		items, spare = spare, items
	}
	return items, spare
}

// digitWidth splits a span of bits evenly. A pass visits every digit, so there should be few more of them than items.
func digitWidth(span, items int) int {
	most := min(bits.Len(uint(items))+1, widest)
	passes := max(1, (span+most-1)/most)
	return (span + passes - 1) / passes
}
