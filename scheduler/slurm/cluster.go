package slurm

import (
	"fmt"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/simctl/simctl/internal/label"
	"github.com/simctl/simctl/scheduler"
	"github.com/simctl/simctl/scheduler/slurm/internal/priority"
)

// weightLabel is the hosts' label for Slurm's Weight.
const weightLabel = "weight"

// A cluster is the hosts as sets of nodes.
type cluster struct {
	nodes     []node
	sizes     []size
	mostCores scheduler.Millicores // of any node
	levels    int                  // the coreLevels that a node can have
	up        nodeSet
	// views has first what is free, and then what would be for each rank of jobs that preempt.
	views []*view

	pools map[poolKey]*nodeSet
	key   []byte

	err error // about the first label that makes no sense
}

type node struct {
	limit scheduler.Resources
	preference
}

// A preference orders the nodes for a job: the lower weight first, and then the one that is sooner awake.
type preference struct {
	weight float64
	sleep  uint8 // 1 while it wakes, and 2 while it sleeps
}

func (p preference) before(other preference) bool {
	return p.weight < other.weight || p.weight == other.weight && p.sleep < other.sleep
}

// A size is the nodes that are alike in their resources.
type size struct {
	capacity, limit scheduler.Resources
	nodes           nodeSet
}

func newCluster(hosts []scheduler.HostView) *cluster {
	c := &cluster{nodes: make([]node, len(hosts)), up: newNodeSet(len(hosts)), pools: map[poolKey]*nodeSet{}}
	sizes := map[[2]scheduler.Resources]int{}
	for n := range hosts {
		h := &hosts[n]
		c.nodes[n] = node{h.Limit(), preference{weight: 1}}
		if values := h.Labels[weightLabel]; len(values) > 0 {
			if weight, err := strconv.ParseFloat(values[0], 64); err == nil && len(values) == 1 {
				c.nodes[n].weight = weight
			} else if c.err == nil {
				c.err = fmt.Errorf("host %s has the label weight: %s, but a node's Weight is one number", h.Name, strings.Join(values, ", "))
			}
		}
		c.mostCores = max(c.mostCores, h.Limit().Cores)
		key := [2]scheduler.Resources{h.Capacity, h.Limit()}
		if _, known := sizes[key]; !known {
			sizes[key], c.sizes = len(c.sizes), append(c.sizes, size{h.Capacity, h.Limit(), c.newSet()})
		}
		c.sizes[sizes[key]].nodes.add(n)
	}
	c.levels = coreLevel(c.mostCores) + 1
	c.addView(hosts, nil)
	return c
}

func (c *cluster) newSet() nodeSet { return newNodeSet(len(c.nodes)) }

type poolKey struct {
	selector  *scheduler.Selector
	partition string
	sizes     string // a byte for each size: whether it is large enough
}

// pool returns the nodes of a partition that match a selector and are large enough for a request. Equal pools are one.
func (c *cluster) pool(hosts []scheduler.HostView, partition string, selector *scheduler.Selector, request scheduler.Resources) *nodeSet {
	c.key = c.key[:0]
	for _, s := range c.sizes {
		if c.key = append(c.key, 0); s.capacity.Covers(request) && s.limit.Covers(request) {
			c.key[len(c.key)-1] = 1
		}
	}
	key := poolKey{selector, partition, string(c.key)}
	if c.pools[key] == nil {
		pool := c.newSet()
		for n := range hosts {
			h := &hosts[n]
			pool.put(n, h.Capacity.Covers(request) && h.Limit().Covers(request) && selector.Matches(h.Labels) &&
				(partition == "" || slices.Contains(h.Labels[label.Partition], partition)))
		}
		c.pools[key] = &pool
	}
	return c.pools[key]
}

// A view is what each node has free for some jobs, to which those that they may preempt are as good as gone.
type view struct {
	preempts func(*priority.Class) bool // nil: none
	free     []scheduler.Resources
	// byCores has at each coreLevel the nodes that are up and have at least that level free.
	byCores [coreLevels]nodeSet
	outlook
}

const coreLevels = 12

// coreLevel is 0 below one core, and one more with each doubling.
func coreLevel(cores scheduler.Millicores) int {
	return min(bits.Len64(uint64(cores/scheduler.Core)), coreLevels-1)
}

func (c *cluster) addView(hosts []scheduler.HostView, preempts func(*priority.Class) bool) *view {
	v := &view{preempts: preempts, free: make([]scheduler.Resources, len(hosts))}
	for level := range v.byCores {
		v.byCores[level] = c.newSet()
	}
	for n := range hosts {
		v.read(&hosts[n])
	}
	c.views = append(c.views, v)
	return v
}

// read takes in the present state of a host.
func (c *cluster) read(h *scheduler.HostView) {
	c.up.put(h.Index(), h.Up())
	switch n := &c.nodes[h.Index()]; {
	case h.Asleep():
		n.sleep = 2
	case h.Waking():
		n.sleep = 1
	default:
		n.sleep = 0
	}
	for _, v := range c.views {
		v.read(h)
	}
}

func (v *view) read(h *scheduler.HostView) {
	free, tasks := h.Limit().Minus(h.Allocated()), h.Replicas()
	if len(tasks) > 0 && jobOf(tasks[0]).ran.exclusive && !v.ignores(jobOf(tasks[0])) {
		free = h.Limit().Minus(wholeNode(h.Limit()))
	} else if v.preempts != nil {
		for _, t := range tasks {
			if v.ignores(jobOf(t)) {
				free = free.Plus(t.Request)
			}
		}
	}
	v.free[h.Index()] = free
	top := coreLevel(free.Cores)
	for level, nodes := range v.byCores {
		nodes.put(h.Index(), level <= top && free.Cores >= 0 && h.Up())
	}
}

// ignores reports whether the view's jobs may preempt one that runs.
func (v *view) ignores(j *job) bool {
	return v.preempts != nil && j.task.Preemptible && v.preempts(j.ran.Class)
}

// wholeNode is what an exclusive job holds of a node: so much that not even a request for nothing fits beside it.
func wholeNode(limit scheduler.Resources) scheduler.Resources {
	limit.Cores++
	return limit
}
