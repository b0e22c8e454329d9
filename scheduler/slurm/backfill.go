package slurm

import (
	"slices"

	"github.com/simctl/simctl/scheduler"
)

// arrayPlans is bf_max_job_array_resv: the most jobs of one array that a cycle plans.
const arrayPlans = 20

// cycle is the state of the backfill cycle, which stays as the last one left it.
type cycle struct {
	chart
	plans    []plan
	promised []share // the nodes of all plans, end to end

	line   []*entry // the jobs that it looks at
	looked map[tally]int
	bound  string // the setting that kept the cycle from some job, if any did

	// The cycle goes on only while a job that it has yet to reach could start, since only then do its plans matter.
	hope       int  // the index in the line of the first such job
	doubt      bool // a plan or a start may have dashed it
	round      int
	hopeful    bool // before any plan, there was such a job
	exhaustive bool // tests have it go on regardless
}

// A plan is a start that a cycle has promised.
type plan struct {
	*entry
	start  scheduler.Time
	shares []share
}

// A tally is one of the counts that the bf_max_job settings bound.
type tally struct {
	setting string
	a, b    int
}

// An outcome is what a cycle made of a job.
type outcome uint8

const (
	passedOver outcome = iota
	planned
	started
)

// backfill is one cycle. It gives each job in turn the earliest start that is in the way of no plan so far.
func (q *queue) backfill() {
	now := q.plan.Now()
	q.reset(q.onGrid(now), max(q.onGrid(now+q.Window), now+1), len(q.up))
	q.plans, q.promised, q.bound = q.plans[:0], q.promised[:0], ""
	q.hope, q.doubt, q.hopeful = 0, true, false
	q.round++
	q.awaitsPower = nil
	defer q.sweep(q.lineUp())

	var last *entry // with its outcome, and the plans that its array has
	result, plans, starts := started, 0, 0
	for i := 0; q.mayStartFrom(i) && !q.spent(starts); i++ {
		e := q.line[i]
		if e.job.left {
			continue
		}
		if !e.sameArray(last) {
			plans = 0
		} else if result == passedOver || plans == arrayPlans {
			q.bound = "bf_max_job_array_resv"
			continue
		}
		if last, result = e, passedOver; !e.held() {
			result = q.consider(e)
		}
		switch result {
		case planned:
			plans++
		case started:
			starts++
		}
	}
}

// lineUp picks the jobs that the cycle looks at, and returns how far into the order they reach.
func (q *queue) lineUp() (reach int) {
	q.sort()
	clear(q.looked)
	q.line = q.line[:0]
	var last *entry
	counted, ofArray := 0, 0
	for ; reach < len(q.order); reach++ {
		e := q.order[reach]
		if e.job.left || e.held() || !q.withinBounds(e) {
			continue
		}
		if ofArray++; !e.sameArray(last) {
			ofArray = 1
		}
		if ofArray <= arrayPlans {
			counted++
		}
		if q.rules.Depth > 0 && counted > q.rules.Depth {
			q.bound = "depth"
			break
		}
		q.line, last = append(q.line, e), e
	}
	return reach
}

func (q *queue) onGrid(at scheduler.Time) scheduler.Time { return floor(at, q.gridPhase, q.Resolution) }

// spent reports whether the cycle has done as much as it may. Slurm gives the chart as many slots as it tests jobs.
func (q *queue) spent(starts int) bool {
	switch {
	case q.rules.Depth > 0 && len(q.slots) > max(q.rules.Depth, 3):
		q.bound = "depth"
	case q.MaxStart > 0 && starts >= q.MaxStart:
		q.bound = "bf_max_job_start"
	default:
		return false
	}
	return true
}

// withinBounds counts a job among those that the cycle looks at, unless it is one too many.
func (q *queue) withinBounds(e *entry) bool {
	if q.MaxUserPart|q.MaxPart|q.MaxAssoc|q.MaxUser == 0 {
		return true
	}
	bounds := [...]struct {
		tally
		most int
	}{
		{tally{"bf_max_job_user_part", e.User, e.Part.Index}, q.MaxUserPart}, {tally{"bf_max_job_part", e.Part.Index, 0}, q.MaxPart},
		{tally{"bf_max_job_assoc", e.Association, 0}, q.MaxAssoc}, {tally{"bf_max_job_user", e.User, 0}, q.MaxUser},
	}
	for _, b := range bounds {
		if b.most > 0 && q.looked[b.tally] >= b.most {
			q.bound = b.setting
			return false
		}
	}
	if q.looked == nil {
		q.looked = map[tally]int{}
	}
	for _, b := range bounds {
		if b.most > 0 {
			q.looked[b.tally]++
		}
	}
	return true
}

// consider starts a job or plans its start. It tries from now, and then from each time at which more nodes may be had.
func (q *queue) consider(e *entry) outcome {
	now := q.plan.Now()
	for from := now; from != scheduler.Never; {
		among, later := q.usable(e, q.up, from)
		later = min(later, q.relief(among, from, from+e.limit))
		if q.narrow(among, from, from+e.limit); among.count() < max(e.hosts, 1) {
			from = later
			continue
		}
		start, shares := q.forecast(&e.shape, among, min(later, now+q.Window))
		if start = max(start, from); shares != nil && start == now {
			if q.start(e, among, &q.chart) {
				q.doubt = true
				return started
			}
			if q.profile != nil && q.awaitsPower == nil && q.plan.Internal().HeldByPower(e.Task) {
				q.keepPowerFor(e)
			}
			return passedOver // A filter, a power cap, a shared GPU or the time to wake is in its way.
		}
		switch {
		case shares == nil || start > later:
			from = later
		case start > now+q.Window:
			return passedOver
		case start > from && q.collides(shares, q.onGrid(start), q.onGrid(start+e.limit)):
			from = start
		default:
			q.book(e, start, shares)
			q.keepPowerFor(e)
			return planned
		}
	}
	return passedOver
}

func (q *queue) book(e *entry, start scheduler.Time, shares []share) {
	from := q.onGrid(start)
	q.promise(shares, from, max(q.onGrid(start+e.limit), from+q.Resolution))
	q.promised = append(q.promised, shares...)
	q.plans = append(q.plans, plan{e, start, q.promised[len(q.promised)-len(shares):]})
	q.doubt = q.doubt || q.hope < len(q.line) && from <= q.plan.Now()+q.line[q.hope].limit
}

// mayStartFrom reports whether any job from this index of the line on could start, as the cycle stands.
// Plans and starts only ever take room away, so a job that could not is not asked again.
func (q *queue) mayStartFrom(index int) bool {
	if q.exhaustive {
		q.hopeful = q.hopeful || slices.ContainsFunc(q.line[index:], func(e *entry) bool { return !e.job.left && !e.held() && q.couldStart(e) })
		return index < len(q.line)
	}
	if q.hope < index {
		q.hope, q.doubt = index, true
	}
	for ; q.doubt && q.hope < len(q.line); q.hope++ {
		e := q.line[q.hope]
		if e.round == q.round && e.limit >= e.tooLong || e.job.left || e.held() {
			continue
		}
		if q.couldStart(e) {
			q.doubt, q.hopeful = false, true
			break
		}
		if len(q.windows) == 0 { // They tell jobs of one kind apart.
			e.round, e.tooLong = q.round, e.limit
		}
	}
	return q.hope < len(q.line)
}

// couldStart reports whether a job has room now, beside the plans so far.
func (q *queue) couldStart(e *entry) bool {
	if e.view.preempts == nil && !q.plan.Internal().MayAfford(e.Task.Request, e.Task.Replicas) {
		return false
	}
	now := q.plan.Now()
	among, _ := q.usable(e, e.view.byCores[coreLevel(e.request.Cores)], now)
	if among.count() < max(e.hosts, 1) {
		return false
	}
	q.narrow(among, now, now+e.limit)
	return q.now(&e.shape, e.view, among) != nil
}
