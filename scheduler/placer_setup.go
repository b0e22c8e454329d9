package scheduler

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/simctl/simctl/internal/random"
)

func newPlacer(setup *Setup, plugins *instances) *placer {
	placement := setup.Policy.Placement
	p := &placer{subsetSize: max(1, placement.SubsetSize), random: placement.Random, audit: setup.Audit}

	ratios, keepsApart := p.addFilters(setup, plugins)
	p.fleet = newFleet(setup.Topology, ratios)
	p.addCapper(setup)
	if p.dormitory = newDormitory(setup.Topology); setup.judging && p.capper == nil {
		p.dormitory = nil
	} else if p.calendar.dormitory = p.dormitory; p.dormitory != nil {
		p.filters = append(p.filters, namedFilter{p.dormitory, "sleep"})
	}
	p.addWeighers(setup, plugins)
	p.teach(setup)

	p.plain = &scan{hosts: p.hosts, terms: p.decidingTerms()}
	p.search, p.smallest = fastestSearch(p.plain, setup.Smallest), setup.Smallest
	if p.dormitory != nil {
		p.search = p.dormitory.divide(p.search, p)
	}
	p.byRoom, _ = p.search.(*sortedView)
	p.byShape = !p.filtered && !p.random && p.subsetSize == 1 && p.chooser == nil && p.search != p.plain
	p.request = Request{filters: p.filters, keepsApart: keepsApart, seed: random.Seed(setup.Seed).Name("placement")}
	p.addGatherer(setup)
	p.request.pace = setup.Driver.Pace
	p.byShape = p.byShape && (p.request.pace == nil || p.byRoom != nil) // A bound may depend on the task's pace.
	p.request.stream = rand.New(&p.request.source)
	return p
}

// addFilters builds the placement's filters, and the one for windows. It returns how far they overcommit
// hosts, and whether they keep the replicas of every task apart.
func (p *placer) addFilters(setup *Setup, plugins *instances) (ratios Ratios, keepsApart bool) {
	ratios = Ratios{Cores: 1, Memory: 1, GPUs: 1}
	for _, choice := range setup.Policy.Placement.Filters {
		filter := instance[Filter](plugins, choice)
		p.watch(filter)
		if o, ok := filter.(Overcommitter); ok {
			o.Overcommit(&ratios)
			continue
		}
		p.filters = append(p.filters, namedFilter{filter, choice.Plugin.Name})
		if _, ok := filter.(Separator); ok && setup.Ungrouped {
			keepsApart = true
		} else {
			p.filtered = true
		}
	}
	if p.calendar.windows = setup.Policy.Windows; len(p.calendar.windows) > 0 {
		p.filters, p.filtered = append(p.filters, namedFilter{&p.calendar, "reservations"}), true
	}
	p.listsFilters = len(p.filters) > 0
	return ratios, keepsApart
}

// addWeighers builds the placement's weighers, and settles who chooses among a host's devices.
func (p *placer) addWeighers(setup *Setup, plugins *instances) {
	for _, t := range setup.Policy.Placement.Weighers {
		weigher := instance[Weigher](plugins, t.Weigher)
		if _, batch := weigher.(BatchWeigher); batch && setup.judging {
			continue
		}
		p.watch(weigher)
		if p.chooser == nil {
			p.chooser, _ = weigher.(DeviceChooser)
		}
		p.listed = append(p.listed, term{weigher, t})
	}
	if setup.Policy.Placement.RandomDevice {
		p.chooser = anyFittingDevice{}
	}
}

// teach shows each Learner the hosts and the workload.
func (p *placer) teach(setup *Setup) {
	for _, t := range p.listed {
		if learner, ok := t.weigher.(Learner); ok {
			outset := Outset{p.hosts, setup.Requests, random.Seed(setup.Seed).Name("outset").Stream()}
			if outset.Requests == nil {
				outset.Requests = func(func(Resources, *Selector) bool) {}
			}
			learner.Learn(&outset)
		}
	}
}

// decidingTerms returns the weighers that can tell two hosts apart.
func (p *placer) decidingTerms() (terms []term) {
	for _, t := range p.listed {
		if t.Multiplier != 0 && !p.random {
			terms = append(terms, t)
		}
	}
	if len(terms) > 1 {
		classes, _ := classesOf(p.hosts)
		terms = slices.DeleteFunc(terms, func(t term) bool { return t.isVoid(classes) })
	}
	if len(terms) == 1 {
		// Of a lone term only the sign matters. Scaling and multiplying could but round
		// close values into a tie, which a sorted view would not see.
		terms[0].Unscaled, terms[0].Multiplier = true, math.Copysign(1, terms[0].Multiplier)
	}
	return terms
}

// fastestSearch returns the quickest search that the weighers allow.
func fastestSearch(plain *scan, smallest Resources) search {
	switch len(plain.terms) {
	case 0:
		return newSortedView(plain.hosts, smallest, func(*HostView) float64 { return 0 })
	case 1:
		t := plain.terms[0]
		if keyed, ok := t.weigher.(Keyed); ok {
			return newSortedView(plain.hosts, smallest, func(h *HostView) float64 { return t.Multiplier * t.finite(keyed.Key(h), h) })
		}
	}
	if bounded := newBoundedSearch(plain, smallest); bounded != nil {
		return bounded
	}
	return plain
}
