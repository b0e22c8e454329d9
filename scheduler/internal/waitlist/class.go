// Package waitlist groups waiting tasks by what they need, and tells of a whole group that it cannot start.
package waitlist

import (
	"math/bits"

	"github.com/simctl/simctl/scheduler"
	"github.com/simctl/simctl/scheduler/internal/tasktree"
)

// NeedOf returns what a task needs.
func NeedOf(t *scheduler.Task) tasktree.Need {
	shortest, _ := t.ExpectedRange()
	return tasktree.Need{Request: t.Request, Replicas: t.Replicas, Expected: shortest}
}

// A Class is tasks with one selector whose requests and numbers of replicas are equal, or within a factor of two.
type Class struct {
	Index int // from 0, without gaps
	size  *size
}

// A size is the classes that differ only in their numbers of replicas.
type size struct {
	sizeKey
	least, most scheduler.Resources // of the requests seen
	widest      int                 // of the replicas seen
	classes     map[int]*Class      // by replicas, or by minus their bits
	survey
}

type sizeKey struct {
	request  scheduler.Resources // or the bits of each part
	exact    bool
	distinct bool
	selector *scheduler.Selector
}

// So many requests, and numbers of replicas for each, get classes of their own. A workload with
// few shapes is then dealt with by the shape, and one whose tasks all differ still has few classes.
const (
	exactRequests = 48
	exactWidths   = 12
)

// Classes sorts the tasks of one queue. The zero value is ready to use.
type Classes struct {
	sizes map[sizeKey]*size
	count int
}

// Of returns the class of a task that is to wait. Call Room.Changed before asking about it.
func (cs *Classes) Of(t *scheduler.Task) *Class {
	key := sizeKey{t.Request, true, t.DistinctHosts, t.Selector}
	s := cs.sizes[key]
	if s == nil && len(cs.sizes) >= exactRequests {
		key.request, key.exact = scheduler.Resources{Cores: bitsOf(t.Request.Cores), Memory: bitsOf(t.Request.Memory), GPUs: bitsOf(t.Request.GPUs)}, false
		s = cs.sizes[key]
	}
	if s == nil {
		if cs.sizes == nil {
			cs.sizes = map[sizeKey]*size{}
		}
		s = &size{sizeKey: key, least: t.Request, classes: map[int]*Class{}}
		cs.sizes[key] = s
	}
	s.least, s.most, s.widest = s.least.Min(t.Request), s.most.Max(t.Request), max(s.widest, t.Replicas)

	width := t.Replicas
	if s.classes[width] == nil && len(s.classes) >= exactWidths {
		width = -bits.Len(uint(width))
	}
	if s.classes[width] == nil {
		s.classes[width] = &Class{Index: cs.count, size: s}
		cs.count++
	}
	return s.classes[width]
}

func bitsOf[Q ~int64](amount Q) Q { return Q(bits.Len64(uint64(amount))) }
