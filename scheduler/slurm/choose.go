package slurm

import (
	"cmp"
	"slices"

	"github.com/simctl/simctl/scheduler"
)

// A shape is all that decides where a job can go, its time limit aside.
type shape struct {
	pool      *nodeSet
	view      *view
	request   scheduler.Resources // of each replica
	replicas  int
	hosts     int // how many nodes it must take; zero: any number
	exclusive bool
}

// An offer is a node with room for some replicas of a job.
type offer struct {
	node, places int
	cores        scheduler.Millicores // that the job could use there
}

// A share is the replicas that a job has on one node.
type share struct{ node, replicas int }

// places returns how many replicas a node takes when it has so much free.
func (s *shape) places(free scheduler.Resources, n *node) int {
	switch {
	case !free.Covers(s.request) || s.exclusive && free != n.limit:
		return 0
	case s.hosts == s.replicas:
		return 1
	}
	return min(free.Holds(s.request), 1<<20)
}

// A chooser picks nodes for a job as select/cons_tres does on a flat network. What it returns lasts until it is next used.
type chooser struct {
	*cluster
	offers    []offer // by node
	stretches []stretch
	shares    []share
}

// A stretch is offers of consecutive nodes that are preferred alike.
type stretch struct {
	offers []offer
	places int
	cores  scheduler.Millicores
	preference
}

// gather sets the offers to those of the nodes that are in both sets, and returns their places.
func (c *chooser) gather(s *shape, free []scheduler.Resources, among, likely nodeSet) (total int) {
	c.offers = c.offers[:0]
	for n := range among.within(likely) {
		if places := s.places(free[n], &c.nodes[n]); places > 0 {
			cores := free[n].Cores
			if s.hosts != s.replicas {
				cores = s.request.Cores * scheduler.Millicores(places)
			}
			c.offers, total = append(c.offers, offer{n, places, cores}), total+places
		}
	}
	return total
}

// now returns the nodes that a job would take as a view has them, or nil.
func (c *chooser) now(s *shape, v *view, among nodeSet) []share {
	if c.gather(s, v.free, among, v.byCores[coreLevel(s.request.Cores)]) < s.replicas {
		return nil
	}
	return c.choose(s)
}

// fitsIdle reports whether a job would fit some nodes of its pool, were they idle.
func (c *chooser) fitsIdle(s *shape, among nodeSet) bool {
	c.shares = c.shares[:0] // for each size, its nodes and the replicas that each takes
	for _, size := range c.sizes {
		c.shares = append(c.shares, share{among.shared(size.nodes), s.places(size.limit, &node{limit: size.limit})})
	}
	slices.SortFunc(c.shares, func(a, b share) int { return cmp.Compare(b.replicas, a.replicas) })
	left, hosts := s.replicas, cmp.Or(s.hosts, s.replicas)
	for _, size := range c.shares {
		taken := min(size.node, hosts)
		left, hosts = left-taken*size.replicas, hosts-taken
	}
	return left <= 0 && s.hosts <= s.replicas && (s.hosts == 0 || hosts == 0)
}

// choose picks among the offers, or returns nil. A job that must take so many nodes can be led astray by
// those with little room, so these are dropped, the smallest first, until it is not.
func (c *chooser) choose(s *shape) []share {
	for len(c.offers) >= max(s.hosts, 1) {
		if c.fill(s) {
			return c.shares
		}
		if s.hosts == 0 || len(c.offers) == s.hosts {
			break
		}
		least, spare := slices.MinFunc(c.offers, func(a, b offer) int { return cmp.Compare(a.places, b.places) }).places, len(c.offers)-s.hosts
		c.offers = slices.DeleteFunc(c.offers, func(o offer) bool {
			if o.places == least {
				spare--
			}
			return o.places == least && spare >= 0
		})
	}
	return nil
}

// fill takes one stretch after another, and reports whether they held the job.
func (c *chooser) fill(s *shape) bool {
	c.divide()
	c.shares = c.shares[:0]
	for left := s.replicas; len(c.stretches) > 0; {
		hosts := max(s.hosts-len(c.shares), 0)
		best := c.best(left, hosts)
		offers := c.stretches[best].offers
		if hosts <= 1 {
			offers = tightest(offers, left)
		}
		for _, o := range offers {
			if hosts == 1 && o.places < left {
				continue
			}
			taken := min(o.places, left-max(hosts-1, 0)) // Each node to come needs a replica.
			c.shares = append(c.shares, share{o.node, taken})
			if left, hosts = left-taken, hosts-1; left == 0 {
				return true
			}
		}
		c.stretches = slices.Delete(c.stretches, best, best+1)
	}
	return false
}

func (c *chooser) divide() {
	c.stretches = c.stretches[:0]
	for from := 0; from < len(c.offers); {
		s, to := stretch{preference: c.nodes[c.offers[from].node].preference}, from
		for ; to == from || to < len(c.offers) && c.offers[to].node == c.offers[to-1].node+1 && c.nodes[c.offers[to].node].preference == s.preference; to++ {
			s.places, s.cores = s.places+c.offers[to].places, s.cores+c.offers[to].cores
		}
		s.offers, from = c.offers[from:to], to
		c.stretches = append(c.stretches, s)
	}
}

// best returns the stretch to take next: of those preferred most, the smallest that is enough, or else the largest.
func (c *chooser) best(replicas, hosts int) (best int) {
	bestIsEnough := false
	for i := range c.stretches {
		s, b := &c.stretches[i], &c.stretches[best]
		enough := s.places >= replicas && len(s.offers) >= hosts
		if i == 0 || s.before(b.preference) ||
			s.preference == b.preference && (enough && (!bestIsEnough || s.cores < b.cores) || !enough && s.cores > b.cores) {
			best, bestIsEnough = i, enough
		}
	}
	return best
}

// tightest returns the one offer with the fewest cores that takes so many replicas, or all if none does.
func tightest(offers []offer, replicas int) []offer {
	best := -1
	for i, o := range offers {
		if o.places >= replicas && (best < 0 || o.cores < offers[best].cores) {
			best = i
		}
	}
	if best < 0 {
		return offers
	}
	return offers[best : best+1]
}
