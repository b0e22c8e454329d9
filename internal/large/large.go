// Package large makes slices that may run to hundreds of megabytes.
package large

import "unsafe"

// hugePage is the size of one on the usual processors.
const hugePage = 2 << 20

// Make returns a slice of n items. It asks the system for huge pages, with which filling
// the slice takes fewer page faults, and reading it at random fewer look-ups.
func Make[T any](n int) []T {
	items := make([]T, n)
	if size := n * int(unsafe.Sizeof(*new(T))); size >= 2*hugePage {
		preferHugePages(unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(items))), size))
	}
	return items
}
