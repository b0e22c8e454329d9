// Package timesort puts values in the order of their times, several times as fast as a sort that compares.
package timesort

import (
	"cmp"
	"slices"

	"github.com/simctl/simctl/internal/units"
)

// An Item is a value at a time.
type Item[V any] struct {
	At    units.Time
	Value V
}

const (
	digitBits = 11
	digits    = 1 << digitBits
	few       = 64 // items, which are sooner compared than the digits are counted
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
	for shift := 0; uint64(last-first)>>shift > 0; shift += digitBits {
		digit := func(at units.Time) uint64 { return uint64(at-first) >> shift % digits }
		var next [digits + 1]int32 // where each digit's next item goes
		for _, item := range items {
			next[digit(item.At)+1]++
		}
		for d := range digits {
			next[d+1] += next[d]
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
