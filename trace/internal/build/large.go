package build

import "unsafe"

// hugePage is the size of one on the usual processors.
const hugePage = 2 << 20

// large returns an empty slice with room for n items. Filling hundreds of megabytes
// costs more in page faults than in writing, so it asks for huge pages.
func large[T any](n int) []T {
	items := make([]T, 0, n)
	if size := n * int(unsafe.Sizeof(*new(T))); size >= 2*hugePage {
		preferHugePages(unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(items))), size))
	}
	return items
}
