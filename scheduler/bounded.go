package scheduler

import (
	"cmp"
	"math"
	"slices"

	"github.com/simctl/simctl/scheduler/internal/statetree"
	"github.com/simctl/simctl/topology"
)

// Bounded is optional for a Weigher whose value follows from the host's Spec, what is allocated
// on it, its number of replicas, and the request's Resources and Pace, and from nothing else. If every
// weigher is, simctl passes over the hosts that cannot be the best, and scans none.
type Bounded interface {
	// Bound returns a value that Weigh does not exceed on any host in the range, or if upper is
	// false, one that it does not fall below. The search is fast if that is tight.
	Bound(hosts *HostRange, request *Resources, upper bool) float64
}

// JointlyBounded is optional for a Bounded weigher that is high where another is low, so that the sum of their bounds
// is loose. It is asked if it is one of just two weighers, both unscaled and with the multiplier 1.
type JointlyBounded interface {
	// BoundWith returns an upper bound for the sum of its value and the other's, or nil if it knows none.
	// The search then uses that in place of the two.
	BoundWith(other Weigher) func(hosts *HostRange, request *Resources) float64
}

// A HostRange describes hosts of one Spec by the bounds of their state.
type HostRange struct {
	*topology.Spec
	Least, Most                  Resources // allocated
	FewestReplicas, MostReplicas int

	pace float64
}

// Pace returns Request.Pace for these hosts.
func (r *HostRange) Pace() float64 { return cmp.Or(r.pace, 1) }

// Allocated returns Most or Least.
func (r *HostRange) Allocated(most bool) *Resources {
	if most {
		return &r.Most
	}
	return &r.Least
}

// A hostClass is the hosts of one Spec.
type hostClass struct {
	spec  *topology.Spec
	limit Resources
}

// whole returns the range of every state that the hosts can be in.
func (c *hostClass) whole() *HostRange {
	return &HostRange{Spec: c.spec, Most: c.limit, MostReplicas: math.MaxInt32}
}

func classesOf(hosts []HostView) (classes []hostClass, classOf []int32) {
	known := map[*topology.Spec]int32{}
	for i := range hosts {
		h := &hosts[i]
		if _, ok := known[h.Spec]; !ok {
			known[h.Spec], classes = int32(len(classes)), append(classes, hostClass{h.Spec, h.limit})
		}
		classOf = append(classOf, known[h.Spec])
	}
	return classes, classOf
}

// varies reports whether a weigher can differ within ranges or among them, for one small request.
func varies(w Bounded, ranges ...*HostRange) bool {
	request := &Resources{Cores: 1}
	return slices.ContainsFunc(ranges, func(r *HostRange) bool {
		value := w.Bound(ranges[0], request, true)
		return w.Bound(r, request, true) != value || w.Bound(r, request, false) != value
	})
}

// isVoid reports whether a term is zero for every host in every state, as a scaled weigher of GPUs is where there are none.
func (t *term) isVoid(classes []hostClass) bool {
	bounded, ok := t.weigher.(Bounded)
	if _, keyed := t.weigher.(Keyed); !ok || !keyed || t.Unscaled {
		return false
	}
	var ranges []*HostRange
	for i := range classes {
		ranges = append(ranges, classes[i].whole())
	}
	return !varies(bounded, ranges...)
}

// boundedSearch finds the best hosts by branch and bound. Like the sorted view, it holds only the
// hosts that have room for the workload's smallest request.
type boundedSearch struct {
	hosts    []HostView
	smallest Resources
	classes  []hostClass
	classOf  []int32
	forest   *statetree.Forest
	counted  bool // the number of replicas matters to a weigher
	terms    []boundedTerm
	joint    func(*HostRange, *Resources) float64 // nil, or a bound on the sum of terms

	// Of the present query.
	request *Request
	goal    []boundedTerm
	k       int
	anyTie  bool // only the best score is wanted, and not the first host that has it
	ranked  []candidate
	ceiling Resources      // the most that may be allocated on a host of the present class, if it is to fit
	below   HostRange      // the hosts below the node that is being bounded
	lone    [1]boundedTerm // the goal, in a search for one term's extreme
}

type boundedTerm struct {
	term
	bounded Bounded
	span    span
}

// newBoundedSearch returns nil unless every weigher is Bounded.
func newBoundedSearch(plain *scan, smallest Resources) *boundedSearch {
	s := &boundedSearch{hosts: plain.hosts, smallest: smallest}
	s.classes, s.classOf = classesOf(s.hosts)
	for _, t := range plain.terms {
		bounded, ok := t.weigher.(Bounded)
		if !ok {
			return nil
		}
		s.terms = append(s.terms, boundedTerm{term: t, bounded: bounded})
		s.counted = s.counted || len(s.classes) > 0 && varies(bounded, &HostRange{Spec: s.classes[0].spec, MostReplicas: math.MaxInt32})
	}
	s.forest, s.joint = statetree.New(len(s.hosts), len(s.classes)), jointBound(plain.terms)
	return s
}

func jointBound(terms []term) func(*HostRange, *Resources) float64 {
	if len(terms) != 2 || slices.ContainsFunc(terms, func(t term) bool { return !t.Unscaled || t.Multiplier != 1 }) {
		return nil
	}
	for i, t := range terms {
		if w, ok := t.weigher.(JointlyBounded); ok {
			if bound := w.BoundWith(terms[1-i].weigher); bound != nil {
				return bound
			}
		}
	}
	return nil
}

func (s *boundedSearch) update(h *HostView) {
	class := int(s.classOf[h.index])
	if !h.Fits(s.smallest) {
		s.forest.Delete(class, h.index)
		return
	}
	state := statetree.Range{Least: h.allocated, Most: h.allocated, MostReplicas: math.MaxInt32}
	// The shares only say where the host is filed. A ratio may be infinite, which would make them all zero.
	scale := h.limit.Min(h.Capacity.Times(16)).Max(Resources{Cores: 1, Memory: 1, GPUs: 1})
	shares := [4]float64{
		float64(h.allocated.Cores) / float64(scale.Cores),
		float64(h.allocated.Memory) / float64(scale.Memory),
		float64(h.allocated.GPUs) / float64(scale.GPUs),
	}
	if n := int32(len(h.Replicas())); s.counted {
		state.FewestReplicas, state.MostReplicas, shares[3] = n, n, float64(n)/scale.Cores.Float()
	}
	s.forest.Set(class, h.index, state, shares)
}

func (s *boundedSearch) best(r *Request, k int, found []*HostView) []*HostView {
	s.request = r
	for i := range s.terms {
		if t := &s.terms[i]; !t.Unscaled {
			high, ok := s.extreme(t, 1)
			if !ok {
				return found
			}
			t.span.high = high
			t.span.low, _ = s.extreme(t, -1)
		}
	}
	s.find(s.terms, k, false)
	for _, c := range s.ranked {
		found = append(found, c.host)
	}
	return found
}

// extreme returns a weigher's highest raw value on an eligible host, or with a sign of -1 its lowest.
func (s *boundedSearch) extreme(t *boundedTerm, sign float64) (raw float64, ok bool) {
	s.lone[0] = *t
	s.lone[0].Unscaled, s.lone[0].Multiplier = true, sign
	s.find(s.lone[:], 1, true)
	if len(s.ranked) == 0 {
		return 0, false
	}
	return sign * s.ranked[0].score, true
}

// find ranks the k eligible hosts whose terms have the highest sum.
func (s *boundedSearch) find(goal []boundedTerm, k int, anyTie bool) {
	s.goal, s.k, s.anyTie, s.ranked = goal, k, anyTie, s.ranked[:0]
	for class, root := range s.forest.Roots {
		c := &s.classes[class]
		if root == statetree.None || !c.spec.Capacity.Covers(s.request.Resources) || !s.request.Task.Selector.Matches(c.spec.Labels) {
			continue
		}
		s.below.Spec, s.ceiling = c.spec, c.limit.Minus(s.request.Resources)
		s.below.pace = s.request.paceOn(c.spec)
		n := &s.forest.Nodes[root]
		s.visit(n, s.bound(n))
	}
}

// bound returns a score that no host below a node exceeds, or minus infinity if none has room.
// Rounding keeps order, so adding the terms' bounds as the scan adds the terms gives a true bound.
func (s *boundedSearch) bound(n *statetree.Node) (score float64) {
	if !s.ceiling.Covers(n.Least) {
		return math.Inf(-1)
	}
	s.below.Least, s.below.Most = n.Least, n.Most.Min(s.ceiling)
	s.below.FewestReplicas, s.below.MostReplicas = int(n.FewestReplicas), int(n.MostReplicas)
	if s.joint != nil {
		return s.joint(&s.below, &s.request.Resources)
	}
	for i := range s.goal {
		t := &s.goal[i]
		raw := t.bounded.Bound(&s.below, &s.request.Resources, t.Multiplier > 0)
		if !t.Unscaled {
			raw = min(max(raw, t.span.low), t.span.high)
		}
		score += t.score(raw, t.span)
	}
	return score
}

// mayRank reports whether a host with this score and index would be among the best so far.
func (s *boundedSearch) mayRank(score float64, index int32) bool {
	if len(s.ranked) < s.k {
		return !math.IsInf(score, -1)
	}
	worst := &s.ranked[s.k-1]
	return score > worst.score || score == worst.score && index < worst.host.index && !s.anyTie
}

func (s *boundedSearch) visit(n *statetree.Node, bound float64) {
	if !s.mayRank(bound, n.First) {
		return
	}
	if n.IsHost() {
		s.consider(&s.hosts[n.First])
		return
	}
	a, b := &s.forest.Nodes[n.Children[0]], &s.forest.Nodes[n.Children[1]]
	ofA, ofB := bound, bound
	if n.Least != n.Most || s.counted { // Otherwise the hosts below differ only in their index.
		ofA, ofB = s.bound(a), s.bound(b)
	}
	if ofB > ofA || ofB == ofA && b.First < a.First {
		a, b, ofA, ofB = b, a, ofB, ofA
	}
	s.visit(a, ofA)
	s.visit(b, ofB)
}

func (s *boundedSearch) consider(h *HostView) {
	if !s.request.eligible(h) {
		return
	}
	c := candidate{host: h}
	for i := range s.goal {
		t := &s.goal[i]
		c.score += t.score(t.weigh(h, s.request), t.span)
	}
	if s.mayRank(c.score, h.index) {
		s.ranked = s.ranked[:min(len(s.ranked), s.k-1)]
		at, _ := slices.BinarySearchFunc(s.ranked, c, byRank)
		s.ranked = slices.Insert(s.ranked, at, c)
	}
}
