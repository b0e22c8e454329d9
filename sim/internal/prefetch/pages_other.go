//go:build !linux

package prefetch

func adviseHugePages([]byte) {}
