//go:build !linux

package large

func preferHugePages([]byte) {}
