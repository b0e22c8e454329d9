package report

import (
	"cmp"
	"math"
	"slices"
)

// A claim is a tenant, or an account with others below it. Its figures are shares of the cluster.
type claim struct {
	terms     string  // in words
	promise   float64 // what it is due if all ask for more than theirs
	weight    float64
	guarantee bundle
	hosts     *float64 // that it may have to itself
	limit     quota    // of a tenant
	most      *float64 // the limit of an account
	below     []*claim

	wants, due float64 // at one moment
}

func (c *claim) weightBelow() (weights float64) {
	for _, b := range c.below {
		weights += b.weight
	}
	return weights
}

// promiseAll divides a share down the tree by weight alone.
func (c *claim) promiseAll(share float64) {
	c.promise = share
	weights := c.weightBelow()
	for _, b := range c.below {
		b.promiseAll(share * b.weight / weights)
	}
}

// prune drops the claims below c that lead to no tenant, and reports whether c is one such. Only tenants have terms.
func (c *claim) prune() bool {
	c.below = slices.DeleteFunc(c.below, (*claim).prune)
	return len(c.below) == 0 && c.terms == ""
}

// gather has each account want what those below it do.
func (c *claim) gather() float64 {
	if len(c.below) > 0 {
		c.wants = 0
		for _, b := range c.below {
			c.wants += b.gather()
		}
	}
	if c.most != nil {
		c.wants = min(c.wants, *c.most)
	}
	return c.wants
}

// divide hands a share down the tree by weight. None gets more than it wants, and the others get what that leaves.
func (c *claim) divide(share float64) {
	c.due = min(share, c.wants)
	slices.SortStableFunc(c.below, func(a, b *claim) int { return cmp.Compare(a.wants/a.weight, b.wants/b.weight) })
	left, weights := c.due, c.weightBelow()
	for _, b := range c.below {
		b.divide(left * b.weight / max(weights, b.weight))
		left, weights = max(left-b.due, 0), weights-b.weight
	}
}

// A change is a moment at which some replicas of a task, or a host, come or go.
type change struct {
	at         float64
	kind       changeKind
	task, host int32
	count      int32 // negative as they go
}

type changeKind uint8

const (
	asked changeKind = iota // the task runs or waits
	placed
	down
)

// changes lists a run's in order. Their times are rounded to grain, in ms.
func (r *run) changes(grain float64) (all []change) {
	add := func(from, to float64, c change) {
		if math.IsNaN(to) {
			to = r.clock.end
		}
		round := func(ms float64) float64 { return min(math.Round(ms/grain)*grain, r.clock.end) }
		if from, to = round(from), round(to); from >= 0 && from < to {
			all = append(all, change{from, c.kind, c.task, c.host, c.count}, change{to, c.kind, c.task, c.host, -c.count})
		}
	}
	for task, ready := range r.tasks.ready {
		add(ready, r.tasks.finish[task], change{kind: asked, task: int32(task), count: int32(r.tasks.replicas[task])})
	}
	for i, task := range r.attempts.task {
		add(r.attempts.start[i], r.attempts.end[i], change{kind: placed, task: task, host: r.attempts.host[i], count: int32(r.attempts.replicas[i])})
	}
	for i, host := range r.outages.host {
		add(r.outages.start[i], r.outages.end[i], change{kind: down, host: host, count: 1})
	}
	slices.SortFunc(all, func(a, b change) int { return cmp.Compare(a.at, b.at) })
	return all
}

// A holding is what a tenant's tasks have, and ask for, at one moment.
type holding struct {
	held, asked              bundle
	tasks                    float64 // that run or wait
	hostsHeld, hostsAskedFor float64
}

// A ledger follows all tenants' holdings through a run.
type ledger struct {
	*run
	*entitlement
	holdings []holding
	up       bundle
	// These are kept only if hosts are counted.
	replicasOn map[[2]int32]int32 // by tenant and host
	hostsOf    []float64          // by task: those of its first attempt
}

func (r *run) newLedger(e *entitlement) *ledger {
	l := &ledger{run: r, entitlement: e, holdings: make([]holding, len(e.claims)), up: r.capacity()}
	if e.measure == nil {
		l.replicasOn, l.hostsOf = map[[2]int32]int32{}, make([]float64, len(r.tasks.task))
		for i, task := range r.attempts.task {
			if r.attempts.start[i] == r.tasks.start[task] {
				l.hostsOf[task]++
			}
		}
	}
	return l
}

func (l *ledger) apply(c change) {
	n := float64(c.count)
	if c.kind == down {
		l.up = l.up.plus(bundle{l.hosts.cores[c.host], l.hosts.memory[c.host], l.hosts.gpus[c.host]}, -n)
		return
	}
	tenant, sign := l.tasks.tenant[c.task], math.Copysign(1, n)
	h, request := &l.holdings[tenant], bundle{l.tasks.cores[c.task], l.tasks.memory[c.task], l.tasks.gpus[c.task]}
	switch {
	case c.kind == asked:
		h.asked, h.tasks = h.asked.plus(request, n), h.tasks+sign
		if l.measure == nil {
			h.hostsAskedFor += sign * max(l.hostsOf[c.task], 1)
		}
	case l.measure == nil:
		key := [2]int32{tenant, c.host}
		before := l.replicasOn[key]
		l.replicasOn[key] += c.count
		h.hostsHeld += float64(min(l.replicasOn[key], 1) - min(before, 1))
	default:
		h.held = h.held.plus(request, n)
	}
}

// shares returns what a tenant holds, and what it asks for as far as its limit allows.
func (l *ledger) shares(tenant int) (held, wants float64) {
	h, limit := &l.holdings[tenant], &l.claims[tenant].limit
	if h.tasks == 0 {
		return 0, 0
	}
	allowed := 1.0
	if limit.Tasks != nil {
		allowed = min(*limit.Tasks/h.tasks, 1) // as if its tasks were alike
	}
	if limit.Cores != nil || limit.GPUs != nil || limit.Memory != "" {
		allowed = min(allowed, 1/h.asked.over(limit.bundle(0)))
	}
	if l.measure == nil {
		hosts := float64(len(l.hosts.host))
		held, wants = h.hostsHeld/hosts, allowed*h.hostsAskedFor/hosts
	} else {
		held, wants = l.measure(tenant, h.held), allowed*l.measure(tenant, h.asked)
	}
	return held, max(held, wants)
}

// settle works out what is due to each claim now, and fills in what each holds.
func (l *ledger) settle(held []float64) {
	for tenant, c := range l.claims {
		held[tenant], c.wants = l.shares(tenant)
		c.due = min(c.wants, c.promise)
	}
	if l.pie != nil {
		l.pie.gather()
		l.pie.divide(l.measure(0, l.up))
	}
}

// A due is what a tenant held, what it was due, and the part of that which it did hold: shares of the
// cluster, as means over the time after the warm-up.
type due struct{ held, due, got float64 }

// A course is what a group of tenants held and was due, over time.
type course struct{ held, due load }

// exactDues bounds the tenants times the attempts of a run that is followed from moment to moment.
// A larger one is looked at in so many moments.
const exactDues, dueMoments = 2e6, 10 * columns

// dues returns each tenant's, and the course of each group.
func (r *run) dues(e *entitlement, tenants ranking) ([]due, []course) {
	grain := 1.0
	if len(e.claims)*(len(r.attempts.task)+len(r.tasks.task)) > exactDues {
		grain = r.clock.end / dueMoments
	}
	l, changes := r.newLedger(e), r.changes(grain)
	dues, courses, held := make([]due, len(e.claims)), make([]course, len(tenants.labels)), make([]float64, len(e.claims))
	for i, c := range changes {
		if l.apply(c); i+1 == len(changes) || changes[i+1].at == c.at {
			continue
		}
		l.settle(held)
		until := changes[i+1].at
		part := max(until-max(c.at, r.warmup), 0) / (r.clock.end - r.warmup)
		for tenant, claim := range e.claims {
			if claim.wants > 0 {
				d, course := &dues[tenant], &courses[tenants.group[tenant]]
				d.held, d.due, d.got = d.held+part*held[tenant], d.due+part*claim.due, d.got+part*min(held[tenant], claim.due)
				course.held.add(r.clock, c.at, until, held[tenant])
				course.due.add(r.clock, c.at, until, claim.due)
			}
		}
	}
	return dues, courses
}
