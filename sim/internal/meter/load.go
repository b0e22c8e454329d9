package meter

import (
	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/trace"
)

// A Load is the replicas that one attempt has on one host. It must not move in memory
// between Meter.Add and Meter.Remove.
type Load struct {
	Task     *trace.Task
	Host     int32
	Replicas int32

	demand units.MHz  // of all its replicas
	until  units.Time // when demand changes next
	next   uint32     // the fragment that begins then
	start  Energy     // the host's running total for a millicore, when the load came
}

func (l *Load) request() units.Resources { return l.Task.Request.Times(int(l.Replicas)) }

// begin sets the demand of a load that starts now on cores of this speed.
func (l *Load) begin(now units.Time, speed units.MHz, fragments []trace.Fragment) {
	l.until, l.next = now, l.Task.Fragments.From
	if l.Task.Fragments.Len() > 0 {
		l.step(fragments)
		return
	}
	l.demand, l.until = units.MHz(l.request().Cores.Float()*l.Task.Utilization)*speed, units.Never
}

// step moves on to the next fragment. The last one holds until the load is removed.
func (l *Load) step(fragments []trace.Fragment) {
	f := &fragments[l.next]
	l.demand = f.CPU * units.MHz(l.Replicas)
	l.until += f.Duration
	if l.next++; l.next == l.Task.Fragments.To {
		l.until = units.Never
	}
}

// varies reports whether the load's demand changes while it runs.
func (l *Load) varies() bool { return l.Task.Fragments.Len() > 1 }
