package meter

import (
	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/sim/internal/pace"
	"github.com/simctl/simctl/trace"
)

// An Attempt is a task's stay on its hosts. It must not move in memory while it runs.
type Attempt struct {
	Task  *trace.Task
	Loads []Load // one for each of its hosts
	pace.Progress

	stale bool // a load's share has changed since the attempt's was set
}

// A Load is the replicas that one attempt has on one host.
type Load struct {
	Host     int32
	Replicas int32

	attempt *Attempt
	demand  demand     // of all its replicas
	until   units.Time // when demand changes next
	start   Energy     // the host's running total for a millicore, when the load came
	share   float64    // of its demand that it is supplied
	peak    demand

	// Where its work will stand at until. Times are by the attempt's clock.
	edge           units.Time // Never in the last stretch
	fragment, last uint32
	through        units.Time // the task's work up to the fragment's end, at a speed of 1
	ofFragment     units.Time // work left
	untilSaving    units.Time // work left before the next checkpoint
	interval       units.Time // the work between the last checkpoint and the next
}

// A demand is indexed by processor.
type demand [processors]units.MHz

// The kinds of processor.
const (
	cpu = iota
	gpu
	processors
)

// A script is what every load plays from.
type script struct {
	*trace.Trace
	checkpoints Checkpoints
	curve       *Curve // hears of each change of power; nil unless the meter follows that
}

// play sets a load's demand to that of a fragment.
func (l *Load) play(s *script, fragment uint32) {
	l.demand[cpu], l.demand[gpu] = s.Fragments[fragment].CPU*units.MHz(l.Replicas), 0
	if s.GPUUsage != nil {
		l.demand[gpu] = s.GPUUsage[fragment] * units.MHz(l.Replicas)
	}
}

func (l *Load) request() units.Resources { return l.attempt.Task.Request.Times(int(l.Replicas)) }

// varies reports whether the load's demand changes while it runs.
func (l *Load) varies() bool { return l.attempt.Task.Fragments.Len() > 1 }

// begin sets the demand of a load that starts on a host. It finds the peak only if that is needed.
func (l *Load) begin(h *host, s *script, needPeak bool) {
	task := l.attempt.Task
	switch own := task.Fragments; own.Len() {
	case 0:
		request := l.request()
		l.demand = demand{
			cpu: units.MHz(request.Cores.Float()*task.Utilization) * h.Speed,
			gpu: units.MHz(request.GPUs.Float()*task.Utilization) * h.GPUSpeed,
		}
		l.peak = l.demand
	case 1:
		l.play(s, own.From)
		l.peak = l.demand
	default:
		l.untilSaving, l.interval = units.Never, s.checkpoints.Interval
		if l.interval > 0 {
			l.untilSaving, needPeak = l.interval, true
		}
		for i := own.From; needPeak && i < own.To; i++ {
			l.play(s, i)
			l.peak[cpu], l.peak[gpu] = max(l.peak[cpu], l.demand[cpu]), max(l.peak[gpu], l.demand[gpu])
		}
		l.fragment, l.last, l.through = own.From, own.To-1, s.Fragments[own.From].Duration
		for l.attempt.Working(l.through) <= 0 && l.fragment < l.last {
			l.nextFragment(s)
		}
		l.edge, l.ofFragment = l.attempt.Lead(), max(l.attempt.Working(l.through), 0)
		l.step(s)
	}
}

// step moves on to the next stretch of steady demand: a checkpoint, or work up to the end of
// a fragment or the next checkpoint. The last one holds until the load is removed.
func (l *Load) step(s *script) {
	if l.untilSaving == 0 {
		coming := s.checkpoints
		coming.Interval = l.interval
		l.demand, l.edge, l.interval = l.peak, l.edge+coming.Duration, coming.next().Interval
		l.untilSaving, l.until = l.interval, l.attempt.When(l.edge)
		return
	}
	for l.ofFragment == 0 && l.fragment < l.last { // At speed, a fragment can take no time.
		l.nextFragment(s)
	}
	work := min(l.ofFragment, l.untilSaving)
	l.play(s, l.fragment)
	l.edge, l.ofFragment, l.untilSaving = l.edge+work, l.ofFragment-work, l.untilSaving-work
	l.until = l.attempt.When(l.edge)
	if l.ofFragment == 0 && l.fragment == l.last {
		l.edge, l.until = units.Never, units.Never
	}
}

func (l *Load) nextFragment(s *script) {
	from := l.through
	l.fragment++
	l.through += s.Fragments[l.fragment].Duration
	l.ofFragment = l.attempt.Working(l.through) - l.attempt.Working(from)
}
