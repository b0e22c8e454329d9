package build

import (
	"slices"
	"strings"

	"github.com/simctl/simctl/internal/units"
)

// A link is a row's mention of a parent or a child.
type link struct {
	id      string
	row     int32
	toChild bool
}

// resolveLinks returns the rows of each row's parents, or nil if no task has any.
func (b *Builder) resolveLinks() ([][]int32, error) {
	if len(b.links) == 0 {
		return nil, nil
	}
	parents := make([][]int32, len(b.tasks))
	for _, l := range b.links {
		child, field := l.row, "parents"
		parent, known := b.rowOf[l.id]
		if l.toChild {
			child, parent, field = parent, child, "children"
		}
		switch {
		case !known:
			return nil, b.place(l.row, field).Errorf("no task has the id %q; want ids separated by spaces", l.id)
		case b.tasks[child].Submit == units.Never: // dropped
		case b.tasks[parent].Submit == units.Never:
			return nil, b.place(child, "parents").Errorf("the parent %q has no fragments, so it never runs", b.tasks[parent].ID)
		default:
			parents[child] = append(parents[child], parent)
		}
	}
	for row := range parents {
		slices.Sort(parents[row])
		parents[row] = slices.Compact(parents[row])
	}
	if cycle := findCycle(parents); cycle != nil {
		return nil, b.place(cycle[0], "parents").Errorf("these tasks form a cycle, each waiting for the next: %s", b.spellCycle(cycle))
	}
	return parents, nil
}

func (b *Builder) spellCycle(cycle []int32) string {
	const most = 10
	var ids []string
	for _, row := range cycle[:min(len(cycle), most)] {
		ids = append(ids, b.tasks[row].ID)
	}
	if len(cycle) > most {
		ids = append(ids, "...")
	}
	return strings.Join(append(ids, ids[0]), " -> ")
}

// findCycle searches depth first, with its own stack since chains can be long.
func findCycle(parents [][]int32) []int32 {
	onPath := make([]bool, len(parents))
	followed := make([]int, len(parents)) // how many of each row's parents
	var path []int32
	for start := range parents {
		for path = append(path, int32(start)); len(path) > 0; {
			row := path[len(path)-1]
			if onPath[row] = followed[row] < len(parents[row]); !onPath[row] {
				path = path[:len(path)-1]
				continue
			}
			parent := parents[row][followed[row]]
			if onPath[parent] {
				return path[slices.Index(path, parent):]
			}
			followed[row]++
			path = append(path, parent)
		}
	}
	return nil
}
