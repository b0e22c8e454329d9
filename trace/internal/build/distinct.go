package build

import (
	"hash/maphash"
	"math/bits"

	"github.com/simctl/simctl/trace"
)

// surelyDistinct reports whether no two ids even hash alike. That is several times quicker to
// find out than a map of them is to fill, which is then needed only to name a duplicate.
func surelyDistinct(tasks []trace.Task) bool {
	seed, hashes := maphash.MakeSeed(), make([]uint64, len(tasks))
	for i := range tasks {
		hashes[i] = maphash.String(seed, tasks[i].ID) | 1<<63 // Zero marks a free slot.
	}
	slots := make([]uint64, 2<<bits.Len(uint(len(tasks))))
	mask := uint64(len(slots) - 1)
	for _, hash := range hashes {
		i := hash & mask
		for ; slots[i] != 0; i = (i + 1) & mask {
			if slots[i] == hash {
				return false
			}
		}
		slots[i] = hash
	}
	return true
}
