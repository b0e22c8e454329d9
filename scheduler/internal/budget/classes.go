package budget

import (
	"slices"
	"sort"

	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/topology"
)

// classes groups the hosts on which a replica would cost the same, so that a task which
// none has the power for is ruled out without a look at each.
type classes struct {
	all     []*class
	known   map[account]*class
	changed []*host

	question question   // the one in hand
	answers  []question // since the classes last changed
}

const mostAnswers = 32

type class struct {
	account
	hosts int
	at    int // in all
}

// MayAfford reports whether so many replicas, or more, of at least this need may cost no more than the slack of
// each cluster. It is never false if they do.
func (b *Budget) MayAfford(need *Need, replicas int, slack func(cluster int) float64) bool {
	b.catchUp()
	q := &b.question
	q.replicas, q.gpus, q.slack, q.inAll = replicas, need.Request.GPUs, q.slack[:0], 0
	for i := range b.Clusters {
		q.slack = append(q.slack, slack(i))
		q.inAll += max(q.slack[i], 0)
	}
	known := slices.IndexFunc(b.answers, q.same)
	if known >= 0 && (need.Peak == Peak{} || need.Request.Cores > b.answers[known].most) {
		return need.Request.Cores <= b.answers[known].most
	}
	may := slices.ContainsFunc(b.all, func(c *class) bool { return c.affords(need, q) })
	if !may && known < 0 && len(b.all) > 2 && len(b.answers) < mostAnswers {
		b.answer(q)
	}
	return may
}

// A question is MayAfford's, but for the cores. Its answer is the most of those.
type question struct {
	replicas int
	gpus     units.MilliGPUs
	slack    []float64
	inAll    float64
	most     units.Millicores
}

func (q *question) same(other question) bool {
	return q.replicas == other.replicas && q.gpus == other.gpus && slices.Equal(q.slack, other.slack)
}

// answer settles a question for any cores, which takes little more than ruling out one task.
func (s *classes) answer(q *question) {
	known := *q
	known.slack, known.most = slices.Clone(q.slack), 0
	for _, c := range s.all {
		tooMany := func(more int) bool {
			return !c.affords(&Need{Request: units.Resources{Cores: known.most + 1 + units.Millicores(more), GPUs: q.gpus}}, q)
		}
		if !tooMany(0) {
			known.most += units.Millicores(sort.Search(int(c.free.cores-known.most), tooMany))
		}
	}
	s.answers = append(s.answers, known)
}

// affords goes by this: if replicas are within the slack, then on some host their mean cost is.
func (c *class) affords(need *Need, q *question) bool {
	each := need.on(c.Spec)
	for n := 1; n <= q.replicas && c.holds(need.Request, n); n++ {
		cost := c.with(each, n) - c.draw - 2*grain
		if cost > q.slack[c.cluster] {
			break
		}
		if cost*float64(q.replicas) <= q.inAll*float64(n) {
			return true
		}
	}
	return false
}

func (a *account) holds(request units.Resources, replicas int) bool {
	return request.Cores*units.Millicores(replicas) <= a.free.cores && request.GPUs*units.MilliGPUs(replicas) <= a.free.gpus
}

func (s *classes) catchUp() {
	for _, h := range s.changed {
		h.changed = false
		key, open := h.plain(), h.state.TakesWork() && h.free.cores > 0
		if open && h.class != nil && h.class.account == key {
			continue
		}
		s.leave(h)
		s.answers = s.answers[:0]
		if open {
			s.join(h, key)
		}
	}
	s.changed = s.changed[:0]
}

// plain returns the host's account, less the load if the cost of more does not depend on it.
func (h *host) plain() account {
	a := h.account
	most, idle := a.busy.plus(a.free, 1), account{Spec: a.Spec, cluster: a.cluster}
	if idle.draw = idle.with(load{}, 0); h.replicas == 0 || a.floor > idle.draw ||
		!straight(&a.Power) || most.cores > a.Capacity.Cores || !straight(&a.GPUPower) || most.gpus > a.Capacity.GPUs {
		return a
	}
	idle.free = load{roughly(a.free.cores, units.Core), roughly(a.free.gpus, units.GPU)}
	return idle
}

// roughly rounds room up to a power of four, in whole cores or GPUs, which makes for few classes.
func roughly[T ~int64](room, whole T) T {
	if room <= 0 {
		return 0
	}
	for whole < room {
		whole *= 4
	}
	return whole
}

func straight(p *topology.Power) bool {
	return p.Curve == topology.Linear || p.Curve == topology.Constant
}

func (s *classes) join(h *host, key account) {
	if h.class = s.known[key]; h.class == nil {
		if s.known == nil {
			s.known = map[account]*class{}
		}
		h.class = &class{account: key, at: len(s.all)}
		s.known[key], s.all = h.class, append(s.all, h.class)
	}
	h.class.hosts++
}

func (s *classes) leave(h *host) {
	c := h.class
	if h.class = nil; c == nil {
		return
	}
	if c.hosts--; c.hosts == 0 {
		last := s.all[len(s.all)-1]
		last.at, s.all[c.at], s.all = c.at, last, s.all[:len(s.all)-1]
		delete(s.known, c.account)
	}
}
