package build

import (
	"github.com/simctl/simctl/internal/units"
)

// sort orders the tasks by submission, then row, and cuts those that were dropped.
// It returns each row's new position.
func (b *Builder) sort() (position []int32) {
	position = make([]int32, len(b.tasks))
	sorted := true
	for i := range b.tasks {
		position[i] = int32(i)
		sorted = sorted && (i == 0 || b.tasks[i-1].Submit <= b.tasks[i].Submit)
	}
	if !sorted {
		b.reorder(position)
	}
	b.tasks = b.tasks[:len(b.tasks)-b.dropped] // They are submitted Never, so last.
	return position
}

// reorder sorts small keys, and then moves each task once, in place.
func (b *Builder) reorder(position []int32) {
	keys := make([]key, len(b.tasks))
	for i := range b.tasks {
		keys[i] = key{b.tasks[i].Submit, int32(i)}
	}
	keys = bySubmit(keys)
	for i, k := range keys {
		position[k.row] = int32(i)
	}
	for start := range keys {
		if b.tasks[start].Row == keys[start].row {
			continue
		}
		first, i := b.tasks[start], start
		for ; int(keys[i].row) != start; i = int(keys[i].row) {
			b.tasks[i] = b.tasks[keys[i].row]
		}
		b.tasks[i] = first
	}
}

type key struct {
	submit units.Time
	row    int32
}

// bySubmit is a stable radix sort, several times as fast as one that compares. It reuses keys.
func bySubmit(keys []key) []key {
	const digitBits, digits = 11, 1 << 11
	first, last := keys[0].submit, keys[0].submit
	for _, k := range keys {
		first, last = min(first, k.submit), max(last, k.submit)
	}
	sorted := make([]key, len(keys))
	for shift := 0; uint64(last-first)>>shift > 0; shift += digitBits {
		digit := func(k key) uint64 { return uint64(k.submit-first) >> shift % digits }
		var next [digits + 1]int32 // where each digit's next key goes
		for _, k := range keys {
			next[digit(k)+1]++
		}
		for d := range digits {
			next[d+1] += next[d]
		}
		for _, k := range keys {
			sorted[next[digit(k)]] = k
			next[digit(k)]++
		}
		keys, sorted = sorted, keys
	}
	return keys
}

// renumber closes the gaps that dropped tasks have left among the rows.
func (b *Builder) renumber(position []int32) {
	if b.dropped == 0 {
		return
	}
	var row int32
	for _, i := range position {
		if int(i) < len(b.tasks) {
			b.tasks[i].Row = row
			row++
		}
	}
}
