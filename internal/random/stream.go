// Package random derives independent random streams from a run's seed, so that
// one use of chance never shifts the draws of another.
package random

import (
	"hash/fnv"
	"math/rand/v2"
)

// A Key identifies one stream.
type Key uint64

// Seed returns the key from which all of a run's streams derive.
func Seed(seed int64) Key { return Key(0).Int(seed) }

// Int derives a key from k and a number, by SplitMix64's mixing function.
func (k Key) Int(n int64) Key {
	z := uint64(k) + (uint64(n)+1)*0x9e3779b97f4a7c15
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return Key(z ^ z>>31)
}

// Name derives a key from k and a name.
func (k Key) Name(name string) Key {
	h := fnv.New64a()
	_, _ = h.Write([]byte(name)) // A hash never fails to write.
	return k.Int(int64(h.Sum64()))
}

// Reset moves source to the start of k's stream.
func (k Key) Reset(source *rand.PCG) { source.Seed(uint64(k), uint64(k.Int(0))) }

// Stream returns k's stream.
func (k Key) Stream() *rand.Rand {
	source := new(rand.PCG)
	k.Reset(source)
	return rand.New(source)
}

// A Distribution is immutable, and may be shared among runs.
type Distribution interface {
	// Mean is finite, and in the unit of the draws.
	Mean() float64
	Draw(*rand.Rand) float64
}
