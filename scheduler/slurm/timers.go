package slurm

import "github.com/simctl/simctl/scheduler"

const (
	tick        = scheduler.Second     // the controller and an idle backfill thread look for work this often
	submitDelay = 3 * scheduler.Second // batch_sched_delay: the least time between passes that submissions bring about
	cleanup     = 2 * scheduler.Second // within which the nodes of a job that has ended report back
	minJobAge   = 5 * scheduler.Minute // after which the record of a job that has ended is purged
	purgePeriod = scheduler.Minute
)

// events are what has happened since the timers were last set.
type events uint8

const (
	submitted events = 1 << iota
	freed            // a job has ended, or a node has changed its state
	changed          // anything else that wakes an idle backfill thread
	reordered        // the order has changed, and nobody is told
)

// timers say when Slurm's schedulers run. Those passes that could only repeat the last one are left out, but their times are kept.
type timers struct {
	events events

	mainAt, fullAt, cycleAt scheduler.Time // the next of each, or Never; a full pass has no bound on its depth
	lastMain, lastCycle     scheduler.Time
	// Of the full passes, of bf_resolution's grid, and of the purges.
	fullPhase, gridPhase, purgePhase scheduler.Time
	purges                           []scheduler.Time // to come; each wakes an idle backfill thread, and so shifts its phase

	// rolling is whether the last cycle had jobs to look at. Its plans then count as a change, so one cycle follows another.
	rolling bool
	asleep  bool // no job waited after the last pass
}

// drawPhases draws what no log shows.
func (q *queue) drawPhases() {
	q.mainAt, q.fullAt, q.cycleAt = scheduler.Never, scheduler.Never, scheduler.Never
	q.fullPhase, q.gridPhase, q.purgePhase = q.within(q.SchedInterval), q.within(q.Resolution), q.within(purgePeriod)
	q.lastMain, q.lastCycle = -submitDelay, -q.Interval
}

func (q *queue) within(span scheduler.Time) scheduler.Time {
	return scheduler.Time(q.plan.Rand().Int64N(int64(span)))
}

// floor returns the last time, not after this one, that is a whole number of periods from the phase.
func floor(at, phase, period scheduler.Time) scheduler.Time {
	return at - ((at-phase)%period+period)%period
}

func ceil(at, phase, period scheduler.Time) scheduler.Time { return floor(at+period-1, phase, period) }

// catchUp lets the passes go by that fell due while no job waited.
func (q *queue) catchUp() {
	now := q.plan.Now()
	for ; len(q.purges) > 0 && q.purges[0] < now; q.purges = q.purges[1:] {
		if q.asleep && q.rules.Backfill != scheduler.BackfillNone {
			q.skipCycle(q.purges[0])
			q.callCycle(q.purges[0])
		}
	}
	if !q.asleep {
		return
	}
	q.skipCycle(now)
	if q.mainAt < now {
		q.mainAt = scheduler.Never
	}
	if q.fullAt < now {
		q.fullAt = scheduler.Never
	}
}

// skipCycle lets a cycle that was due before a time find no jobs.
func (q *queue) skipCycle(before scheduler.Time) {
	if q.cycleAt < before {
		q.lastCycle, q.cycleAt, q.rolling = q.cycleAt, scheduler.Never, false
	}
}

// callCycle has a cycle follow a change. The pause counts from a cycle's end, so each comes a little late.
func (q *queue) callCycle(from scheduler.Time) {
	switch {
	case q.cycleAt != scheduler.Never:
	case q.rolling:
		q.cycleAt = ceil(max(from, q.lastCycle+1), q.lastCycle, q.Interval+q.within(tick))
	default:
		q.cycleAt = max(from, q.lastCycle+q.Interval) + q.within(tick)
	}
}

// runTimers runs the schedulers that are due.
func (q *queue) runTimers() {
	now := q.plan.Now()
	if q.passWindows() {
		q.events |= changed
	}
	if q.gainedPower() {
		q.events |= changed
	}
	q.setTimers(now)
	if full := q.fullAt <= now; full || q.mainAt <= now {
		if q.mainAt, q.lastMain = scheduler.Never, now; full {
			q.fullAt = scheduler.Never
		}
		if q.schedule(full); q.waiting > 0 && !q.rolling && q.rules.Backfill != scheduler.BackfillNone {
			q.events |= changed
		}
		q.setTimers(now + 1)
	}
	if q.cycleAt <= now {
		q.cycleAt, q.lastCycle, q.rolling = scheduler.Never, now, q.waiting > 0
		q.backfill()
		q.setTimers(now + 1)
	}
}

// setTimers has the schedulers see to the events, from this time on.
func (q *queue) setTimers(from scheduler.Time) {
	events := q.events
	if q.events = 0; events == 0 {
		return
	}
	q.fullAt = min(q.fullAt, ceil(from, q.fullPhase, q.SchedInterval))
	if events&submitted != 0 { // No job is turned away unseen.
		q.mainAt = min(q.mainAt, max(from, q.lastMain+submitDelay)+q.within(tick), from+min(q.plan.MaxWait(), scheduler.Day))
	}
	if events&freed != 0 {
		q.mainAt = min(q.mainAt, from+q.within(cleanup))
		q.purges = append(q.purges, ceil(from+minJobAge, q.purgePhase, purgePeriod))
	}
	if q.rules.Backfill != scheduler.BackfillNone && (q.rolling || events != reordered) {
		q.callCycle(from)
	}
}

// wake returns when a pass can next start a job, if nothing happens until then.
func (q *queue) wake() scheduler.Time {
	wake := scheduler.Never
	if len(q.arrived) > 0 {
		wake = q.arrived[0].begin
	}
	if q.asleep = q.waiting == 0; q.asleep {
		return wake
	}
	if len(q.releases) > 0 && (q.hopeful || q.bound != "" || q.rules.Backfill == scheduler.BackfillNone) {
		wake = min(wake, q.site.NextRefresh())
		if q.windowAhead() { // As it draws near, it takes nodes from one job after another.
			q.events |= reordered
			q.setTimers(q.plan.Now() + 1)
		}
	}
	return min(wake, q.mainAt, q.fullAt, q.cycleAt)
}
