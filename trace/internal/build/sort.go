package build

import (
	"github.com/simctl/simctl/internal/timesort"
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
	keys := make([]timesort.Item[int32], len(b.tasks)) // of rows
	for i := range b.tasks {
		keys[i] = timesort.Item[int32]{At: b.tasks[i].Submit, Value: int32(i)}
	}
	keys, _ = timesort.Stable(keys, nil)
	for i, k := range keys {
		position[k.Value] = int32(i)
	}
	for start := range keys {
		if b.tasks[start].Row == keys[start].Value {
			continue
		}
		first, i := b.tasks[start], start
		for ; int(keys[i].Value) != start; i = int(keys[i].Value) {
			b.tasks[i] = b.tasks[keys[i].Value]
		}
		b.tasks[i] = first
	}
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
