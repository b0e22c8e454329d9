// Package hosttree keeps hosts in order of a key, and finds those with room for a request
// without visiting the rest.
//
// It is a B+ tree in which each branch knows the most room, in each resource, of any host
// below it. Nodes are wide, so that a step scans adjoining memory, and are freed when
// empty rather than merged.
package hosttree

import (
	"slices"

	"github.com/simctl/simctl/internal/units"
)

const fanout = 32

// A Tree orders hosts by key, highest first, and equal keys by index.
type Tree struct {
	nodes  [][]entry
	spare  []int32 // nodes that are not in use
	root   int32
	height int     // of the root above the leaves
	filed  []entry // by host: its entry in a leaf
}

// In a leaf, an entry is a host. In a branch it is a child, with the child's most room and,
// except in the first entry, a key and host that are ahead of or equal to all in the child.
type entry struct {
	key   float64
	host  int32
	child int32
	room  units.Resources
}

const absent = -1 // in entry.host of Tree.filed

// New returns an empty tree for the hosts 0 to n-1.
func New(n int) *Tree {
	t := &Tree{filed: make([]entry, n)}
	for i := range t.filed {
		t.filed[i].host = absent
	}
	t.root = t.newNode()
	return t
}

// Set adds a host, or moves it.
func (t *Tree) Set(host int32, key float64, room units.Resources) {
	e := entry{key: key, host: host, room: room}
	if t.filed[host] == e {
		return
	}
	t.Delete(host)
	t.filed[host] = e
	if right, split := t.insert(t.root, t.height, &e); split {
		left := t.branchTo(t.root)
		t.root = t.newNode()
		t.nodes[t.root] = append(t.nodes[t.root], left, right)
		t.height++
	}
}

// Delete removes a host, if it is there.
func (t *Tree) Delete(host int32) {
	e := &t.filed[host]
	if e.host == absent {
		return
	}
	t.remove(t.root, t.height, e)
	e.host = absent
	for t.height > 0 && len(t.nodes[t.root]) == 1 {
		t.spare = append(t.spare, t.root)
		t.root = t.nodes[t.root][0].child
		t.height--
	}
}

// Walk visits in order the hosts whose room covers the request, until visit returns false.
func (t *Tree) Walk(request units.Resources, visit func(host int32) bool) {
	t.walk(t.root, t.height, request, visit)
}

func (t *Tree) walk(node int32, height int, request units.Resources, visit func(int32) bool) bool {
	entries := t.nodes[node]
	for i := range entries {
		switch e := &entries[i]; {
		case !e.room.Covers(request):
		case height == 0:
			if !visit(e.host) {
				return false
			}
		case !t.walk(e.child, height-1, request, visit):
			return false
		}
	}
	return true
}

// insert adds e below node. If the node had to split, it returns the branch to its right half.
func (t *Tree) insert(node int32, height int, e *entry) (right entry, split bool) {
	added, i := *e, after(t.nodes[node], height, e)
	if height > 0 {
		branch := &t.nodes[node][i-1]
		branch.room = branch.room.Max(e.room)
		if added, split = t.insert(branch.child, height-1, e); !split {
			return right, false
		}
		branch.room = mostRoom(t.nodes[branch.child])
	}
	entries := slices.Insert(t.nodes[node], i, added)
	t.nodes[node] = entries
	if len(entries) < fanout {
		return right, false
	}
	half := t.newNode()
	t.nodes[node], t.nodes[half] = entries[:fanout/2], append(t.nodes[half], entries[fanout/2:]...)
	return t.branchTo(half), true
}

// remove deletes e from below node, and reports whether the node's most room may have shrunk.
func (t *Tree) remove(node int32, height int, e *entry) (shrunk bool) {
	entries := t.nodes[node]
	i := after(entries, height, e) - 1
	if height > 0 {
		branch := &entries[i]
		if !t.remove(branch.child, height-1, e) {
			return false
		}
		if below := t.nodes[branch.child]; len(below) > 0 {
			before := branch.room
			branch.room = mostRoom(below)
			return branch.room != before
		}
		t.spare = append(t.spare, branch.child)
	}
	t.nodes[node] = slices.Delete(entries, i, i+1)
	return true
}

// after returns the index of the first entry that comes after e. In a branch it is at least 1.
func after(entries []entry, height int, e *entry) int {
	low, high := min(height, 1), len(entries)
	for low < high {
		mid := (low + high) / 2
		if m := &entries[mid]; m.key > e.key || m.key == e.key && m.host <= e.host {
			low = mid + 1
		} else {
			high = mid
		}
	}
	return low
}

func (t *Tree) branchTo(node int32) entry {
	entries := t.nodes[node]
	return entry{key: entries[0].key, host: entries[0].host, child: node, room: mostRoom(entries)}
}

func mostRoom(entries []entry) units.Resources {
	var most units.Resources
	for i := range entries {
		most = most.Max(entries[i].room)
	}
	return most
}

func (t *Tree) newNode() int32 {
	if n := len(t.spare); n > 0 {
		node := t.spare[n-1]
		t.spare, t.nodes[node] = t.spare[:n-1], t.nodes[node][:0]
		return node
	}
	t.nodes = append(t.nodes, make([]entry, 0, fanout))
	return int32(len(t.nodes) - 1)
}
