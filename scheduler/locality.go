package scheduler

import (
	"cmp"
	"fmt"
	"slices"
)

// Locality says how close together Plan.Place keeps the replicas of a task.
type Locality uint8

// The kinds of locality.
const (
	LocalityNone    Locality = iota // each replica goes to the best host for it alone
	LocalityPrefer                  // the task takes the fewest racks, and then hosts, that have room now
	LocalityRequire                 // as prefer, but it waits rather than take more of either than on an empty cluster
)

// An extent is how many hosts and racks a task is on.
type extent struct{ hosts, racks int }

func extentOf(t *Task) extent {
	hosts, racks := map[*HostView]bool{}, map[string]bool{}
	for h := range t.Hosts() {
		hosts[h], racks[h.Rack] = true, true
	}
	return extent{len(hosts), len(racks)}
}

func (e extent) String() string {
	count := func(n int, noun string) string {
		if n != 1 {
			noun += "s"
		}
		return fmt.Sprint(n, " ", noun)
	}
	return count(e.hosts, "host") + " in " + count(e.racks, "rack")
}

func (e extent) within(most extent) bool { return e.hosts <= most.hosts && e.racks <= most.racks }

// A gatherer keeps gangs together. It narrows the hosts to those that lead to the smallest extent, and the weighers choose among them.
type gatherer struct {
	*placer
	// allowed returns the largest extent that a task may have. Nil: any.
	allowed func(Time, *Task) extent

	racks   []rack
	rackOf  []int // by host
	places  []int // by host: how many replicas of the task in hand it could take, or 0 once it is out of the running
	order   []*rack
	merged  []int
	oneRack bool // is enough for the task in hand, so its first host decides which
}

// A rack has the places of its hosts that have any, the most first.
type rack struct {
	places []int
	total  int
	chosen bool
}

// addGatherer has the placer keep to a locality, if there is one.
func (p *placer) addGatherer(setup *Setup) {
	if locality := setup.Policy.Placement.Locality; locality != LocalityNone {
		p.gatherer, p.byShape = newGatherer(p), false
		p.filtered = p.filtered || locality == LocalityRequire && !setup.judging
	}
}

// FitsByShape reports whether tasks of one shape all fit or all do not, even if the plan is Filtered.
func (p internalPlan) FitsByShape() bool { return !p.Filtered() || len(p.placer.filters) == 0 }

func newGatherer(p *placer) *gatherer {
	g, known := &gatherer{placer: p, places: make([]int, len(p.hosts))}, map[string]int{}
	for i := range p.hosts {
		name := p.hosts[i].Rack
		if _, ok := known[name]; !ok {
			known[name] = len(known)
		}
		g.rackOf = append(g.rackOf, known[name])
	}
	g.racks = make([]rack, len(known))
	return g
}

// gather is placeEach for a gang.
func (g *gatherer) gather(now Time, t *Task, among HostSet) bool {
	most := extent{t.Replicas, t.Replicas}
	if g.allowed != nil {
		most = g.allowed(now, t)
	}
	if g.survey(g.next(now, t, among)) < t.Replicas && !g.filtered {
		return false
	}
	if least := g.chooseRacks(t.Replicas); !least.within(most) && !g.listsFilters {
		return false
	}
	for found := true; found && len(t.placed) < t.Replicas; {
		found = g.fillNext(now, t, among)
	}
	if len(t.placed) < t.Replicas { // A filter refuses replicas that there is room for.
		if g.takeBack(t, len(t.placed)); !g.placeEach(now, t, among) {
			return false
		}
	}
	if g.allowed != nil && !extentOf(t).within(most) {
		g.takeBack(t, t.Replicas)
	}
	return t.Placed()
}

// survey counts the places of each host and rack, and returns those of all.
func (g *gatherer) survey(r *Request) (total int) {
	for i := range g.racks {
		g.racks[i] = rack{places: g.racks[i].places[:0]}
	}
	clear(g.places)
	for i := range g.hosts {
		h := &g.hosts[i]
		if !r.eligible(h) {
			continue
		}
		n := 1
		if !r.Task.DistinctHosts && !r.keepsApart {
			n = min(h.limit.Minus(h.allocated).Holds(r.Resources), r.Task.Replicas)
		}
		if r.GPUs > 0 {
			n = min(n, h.gpus.roomFor(r.GPUs))
		}
		in := &g.racks[g.rackOf[i]]
		g.places[i], in.places, in.total, total = n, append(in.places, n), in.total+n, total+n
	}
	return total
}

// chooseRacks takes the roomiest racks until one more is enough, and as that one the rack which makes for the fewest hosts.
// Where one rack is enough, all that are as good stay in the running. It returns the extent that results.
func (g *gatherer) chooseRacks(replicas int) (least extent) {
	g.order = g.order[:0]
	for i := range g.racks {
		if g.racks[i].total > 0 {
			g.order = append(g.order, &g.racks[i])
		}
	}
	slices.SortStableFunc(g.order, func(a, b *rack) int { return cmp.Compare(b.total, a.total) })
	var taken []int
	rest, left := g.order, replicas
	for ; len(rest) > 0 && rest[0].total < left; rest = rest[1:] {
		rest[0].chosen, taken, left = true, append(taken, rest[0].places...), left-rest[0].total
	}
	least = extent{hosts: replicas + 1, racks: len(g.order) - len(rest) + 1}
	var best []*rack
	for _, last := range rest {
		if last.total < left {
			break
		}
		g.merged = append(append(g.merged[:0], taken...), last.places...)
		if hosts := fewestHosts(g.merged, replicas); hosts < least.hosts {
			least.hosts, best = hosts, append(best[:0], last)
		} else if hosts == least.hosts && least.racks == 1 {
			best = append(best, last)
		}
	}
	for _, last := range best {
		last.chosen = true
	}
	g.keep(func(rack int) bool { return g.racks[rack].chosen })
	g.oneRack = least.racks == 1
	return least
}

// fewestHosts returns how many of the hosts, whose places add up to enough, the replicas need. It sorts them.
func fewestHosts(places []int, replicas int) (hosts int) {
	slices.Sort(places)
	for ; replicas > 0; hosts++ {
		replicas -= places[len(places)-1-hosts]
	}
	return hosts
}

// keep takes the hosts of other racks out of the running.
func (g *gatherer) keep(wanted func(rack int) bool) {
	for i, rack := range g.rackOf {
		if !wanted(rack) {
			g.places[i] = 0
		}
	}
}

// fillNext fills a host that has room for all the replicas that are left, or else for the most. It reports false if it found none.
func (g *gatherer) fillNext(now Time, t *Task, among HostSet) bool {
	enough := max(1, min(t.Replicas-len(t.placed), slices.Max(g.places)))
	r := g.next(now, t, func(h *HostView) bool { return g.places[h.index] >= enough })
	r.gathered = true
	h := g.choose(r)
	if r.gathered = false; h == nil {
		return false
	}
	if g.oneRack && !t.Placed() {
		g.keep(func(rack int) bool { return rack == g.rackOf[h.index] })
	}
	for n := g.places[h.index]; n > 0 && len(t.placed) < t.Replicas && g.next(now, t, among).eligible(h); n-- {
		g.add(t, replica{h, g.device(now, t, h)})
	}
	g.places[h.index] = 0
	return true
}

// extent returns that of a task on the empty hosts. One that does not fit them may have any.
func (a *admission) extent(now Time, t *Task) extent {
	key := t.shapeKey()
	least, known := a.extents[key]
	if known {
		return least
	}
	if least = (extent{t.Replicas, t.Replicas}); a.empty.place(now, t, nil) {
		least = extentOf(t)
		a.empty.release(t)
	}
	if !a.empty.filtered {
		a.extents[key] = least
	}
	return least
}

// Scattered returns the hold of a waiting task that only LocalityRequire keeps from the hosts, or else the zero Hold.
func (i inspector) Scattered(t *Task) Hold {
	g, p := i.s.placer.gatherer, &i.s.plan
	if g == nil || g.allowed == nil || p.Fits(t) {
		return Hold{}
	}
	allowed := g.allowed
	g.allowed = nil
	defer func() { g.allowed = allowed }()
	wanted := allowed(p.now, t)
	if !g.place(p.now, t, nil) {
		return Hold{}
	}
	defer g.takeBack(t, t.Replicas)
	return Hold{Cause: "locality", Reason: "there was room, but not close enough together",
		Detail: fmt.Sprintf("It would have been on %v, and waited for %v", extentOf(t), wanted)}
}
