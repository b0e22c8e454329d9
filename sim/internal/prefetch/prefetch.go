// Package prefetch draws memory into the processor's cache by reading it. Reads that do not
// depend on each other wait for main memory together, so a batch costs little more than one.
//
// Value and Slice return a sum of what they read, which the caller must store somewhere, or the
// compiler drops the reads.
package prefetch

import "unsafe"

const cacheLine = 64

func bytesOf[T any](s []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(&s[0])), len(s)*int(unsafe.Sizeof(s[0])))
}

// Value reads a byte of each cache line that *p lies in.
func Value[T any](p *T) byte { return Slice(unsafe.Slice(p, 1)) }

// Slice reads a byte of each cache line that the elements of s lie in.
func Slice[T any](s []T) (sum byte) {
	if len(s) == 0 {
		return 0
	}
	bytes := bytesOf(s)
	for i := 0; i < len(bytes); i += cacheLine {
		sum += bytes[i]
	}
	return sum + bytes[len(bytes)-1]
}
