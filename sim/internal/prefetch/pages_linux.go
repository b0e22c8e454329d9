package prefetch

import "syscall"

const hugePage = 2 << 20

func adviseHugePages(memory []byte) {
	if len(memory) >= 2*hugePage {
		_ = syscall.Madvise(memory, syscall.MADV_HUGEPAGE) // If the system will not, the run is only slower.
	}
}
