package weighers

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"sort"

	"github.com/simctl/simctl/scheduler"
)

// typicalShare is how many of a workload's tasks the commonest demands must cover.
const typicalShare = 0.95

// A demand is what FGD sees of a task. Memory plays no part.
type demand struct {
	cores    scheduler.Millicores
	gpus     scheduler.MilliGPUs
	selector *scheduler.Selector
}

// A census counts the typical tasks of one selector that ask for GPUs, by the room that they fit in.
type census struct {
	selector *scheduler.Selector
	gpus     []scheduler.MilliGPUs // distinct, ascending
	// byGPUs is a Fenwick tree over gpus, from 1. A node has its tasks' cores, ascending.
	byGPUs [][]coresCount
}

type coresCount struct {
	cores scheduler.Millicores
	tasks int // of the node, that ask for no more
}

// typicalTasks returns a census for each selector of the commonest demands, and how many tasks those cover.
func typicalTasks(requests iter.Seq2[scheduler.Resources, *scheduler.Selector]) (censuses []*census, covered int) {
	counts, total := map[demand]int{}, 0
	for request, selector := range requests {
		counts[demand{request.Cores, request.GPUs, selector}]++
		total++
	}
	commonest := slices.SortedFunc(maps.Keys(counts), func(a, b demand) int {
		return cmp.Or(cmp.Compare(counts[b], counts[a]), cmp.Compare(b.cores, a.cores), cmp.Compare(b.gpus, a.gpus),
			cmp.Compare(b.selector.String(), a.selector.String()))
	})
	bySelector := map[*scheduler.Selector][]demand{}
	for i := 0; float64(covered) < typicalShare*float64(total); i++ {
		d := commonest[i]
		if covered += counts[d]; d.gpus > 0 {
			bySelector[d.selector] = append(bySelector[d.selector], d)
		}
	}
	for _, demands := range bySelector { // Their order is of no account, since all sums over them are of integers.
		censuses = append(censuses, newCensus(demands, counts))
	}
	return censuses, covered
}

func newCensus(demands []demand, counts map[demand]int) *census {
	c := &census{selector: demands[0].selector}
	for _, d := range demands {
		c.gpus = append(c.gpus, d.gpus)
	}
	slices.Sort(c.gpus)
	c.gpus = slices.Compact(c.gpus)
	c.byGPUs = make([][]coresCount, len(c.gpus)+1)
	totals := make([]int, len(c.byGPUs))
	slices.SortFunc(demands, func(a, b demand) int { return cmp.Compare(a.cores, b.cores) })
	for _, d := range demands {
		rank, _ := slices.BinarySearch(c.gpus, d.gpus)
		for node := rank + 1; node < len(c.byGPUs); node += node & -node {
			totals[node] += counts[d]
			c.byGPUs[node] = append(c.byGPUs[node], coresCount{d.cores, totals[node]})
		}
	}
	return c
}

// within returns how many tasks ask for no more than this.
func (c *census) within(cores scheduler.Millicores, gpus scheduler.MilliGPUs) (tasks int) {
	for node, _ := slices.BinarySearch(c.gpus, gpus+1); node > 0; node &= node - 1 {
		list := c.byGPUs[node]
		if n := sort.Search(len(list), func(i int) bool { return list[i].cores > cores }); n > 0 {
			tasks += list[n-1].tasks
		}
	}
	return tasks
}

// usable adds up, over the tasks, the free capacity of the devices that each could use on a host with so much free.
func (c *census) usable(cores scheduler.Millicores, free []scheduler.MilliGPUs) (sum int64) {
	var idle scheduler.MilliGPUs
	for _, room := range free {
		if room == scheduler.GPU {
			idle += room
		} else if room > 0 {
			sum += int64(room) * int64(c.within(cores, room))
		}
	}
	return sum + int64(idle)*int64(c.within(cores, idle))
}
