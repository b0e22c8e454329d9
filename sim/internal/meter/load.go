package meter

import (
	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/trace"
)

// A Load is the replicas that one attempt has on one host. It must not move in memory
// between Meter.Add and Meter.Remove.
type Load struct {
	Task     *trace.Task
	Saved    units.Time // the work that was done before this attempt
	Host     int32
	Replicas int32

	demand units.MHz  // of all its replicas
	until  units.Time // when demand changes next
	start  Energy     // the host's running total for a millicore, when the load came

	// Where its work will stand at until.
	fragment    uint32
	ofFragment  units.Time // work left
	untilSaving units.Time // work left before the next checkpoint
	peak        units.MHz  // what a replica demands during one
}

// A script is what every load plays from.
type script struct {
	fragments   []trace.Fragment
	checkpoints Checkpoints
}

func (l *Load) request() units.Resources { return l.Task.Request.Times(int(l.Replicas)) }

// begin sets the demand of a load that starts now on cores of this speed.
func (l *Load) begin(now units.Time, speed units.MHz, s *script) {
	own := s.fragments[l.Task.Fragments.From:l.Task.Fragments.To]
	if !l.varies() {
		l.demand = units.MHz(l.request().Cores.Float()*l.Task.Utilization) * speed
		if len(own) > 0 {
			l.demand = own[0].CPU * units.MHz(l.Replicas)
		}
		return
	}
	l.until, l.untilSaving = now, units.Never
	if s.checkpoints.Interval > 0 {
		l.untilSaving = s.checkpoints.Interval
		for _, f := range own {
			l.peak = max(l.peak, f.CPU)
		}
	}
	l.fragment, l.ofFragment = l.Task.Fragments.From, own[0].Duration-l.Saved
	for l.ofFragment <= 0 {
		l.fragment++
		l.ofFragment += s.fragments[l.fragment].Duration
	}
	l.step(s)
}

// step moves on to the next stretch of steady demand: a checkpoint, or work up to the end of
// a fragment or the next checkpoint. The last one holds until the load is removed.
func (l *Load) step(s *script) {
	if l.untilSaving == 0 {
		l.demand = l.peak * units.MHz(l.Replicas)
		l.until += s.checkpoints.Duration
		l.untilSaving = s.checkpoints.Interval
		return
	}
	if l.ofFragment == 0 {
		l.fragment++
		l.ofFragment = s.fragments[l.fragment].Duration
	}
	work := min(l.ofFragment, l.untilSaving)
	l.demand = s.fragments[l.fragment].CPU * units.MHz(l.Replicas)
	l.until, l.ofFragment, l.untilSaving = l.until+work, l.ofFragment-work, l.untilSaving-work
	if l.ofFragment == 0 && l.fragment+1 == l.Task.Fragments.To {
		l.until = units.Never
	}
}

// varies reports whether the load's demand changes while it runs.
func (l *Load) varies() bool { return l.Task.Fragments.Len() > 1 }
