package meter

import (
	"github.com/simctl/simctl/internal/series"
	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/topology"
)

// A host integrates what one machine uses and draws. It lags behind the run's clock, and
// catches up through its loads' fragments only when it is changed or read.
type host struct {
	since  units.Time // what totals are up to
	until  units.Time // when the rates below change next, if nothing is added or removed
	watts  float64
	usage  float64 // in cores
	stolen float64 // in cores
	totals Totals
	carbon *series.Series // g/kWh, times the PUE
	step   int32          // of carbon, at since

	cluster int32
	sampled Totals // when the clusters were last read, unless it is pooled

	Status
	*topology.Spec
	steady  [processors]runningSum[units.MHz] // the demand of the loads that do not vary
	varying []*Load

	// perMillicore is the running total of energy divided by the cores that were allocated at the
	// time. A load's share is the difference between its two ends.
	perMillicore  Energy
	shared        Energy     // how much of totals has gone into it, or was idle
	changed       units.Time // when that was
	idle, down    Energy
	allocation    float64 // millicores times ms
	gpuAllocation float64 // thousandths of GPUs times ms
}

// A runningSum is exactly zero whenever its terms are, whatever it has held. A square
// root would make much of the least rounding there.
type runningSum[T ~float64] struct {
	sum   T
	terms int // that are not zero
}

// add counts a term in, or with a sign of -1 out again.
func (s *runningSum[T]) add(term T, sign int) {
	if term == 0 {
		return
	}
	s.sum += term * T(sign)
	s.terms += sign
	if s.terms == 0 {
		s.sum = 0
	}
}

// catchUp integrates over the fragments that have ended by now.
func (h *host) catchUp(now units.Time, s *script) {
	for h.until <= now {
		if h.playAlone(now, s); h.until > now {
			return
		}
		end := h.until
		h.integrate(end)
		for _, l := range h.varying {
			if l.until == end {
				l.step(s)
			}
		}
		before := h.watts
		if h.rate(); s.curve != nil {
			s.curve.insert(end, h.cluster, s.curve.rise(before, h.watts))
		}
	}
}

// integrate moves totals on to a time up to which the rates hold.
func (h *host) integrate(to units.Time) {
	h.totals, h.step = h.totalsAt(to)
	h.since = to
}

func (h *host) totalsAt(to units.Time) (Totals, int32) {
	t, span := h.totals, float64(to-h.since)
	intensity, step := h.carbon.Integral(h.step, h.since, to)
	t.add(span, intensity, h.watts, h.usage, h.stolen)
	return t, step
}

// supply splits the cores that are demanded into those in use and those that are stolen.
func supply(demanded, cores float64) (usage, stolen float64) {
	if demanded > cores {
		return cores, demanded - cores
	} else if demanded < 0 { // by rounding
		return 0, 0
	}
	return demanded, 0
}

// rate works out the rates that hold from since.
func (h *host) rate() {
	wantedCPU, wantedGPU, until := h.steady[cpu].sum, h.steady[gpu].sum, units.Never
	for _, l := range h.varying {
		wantedCPU, wantedGPU = wantedCPU+l.demand[cpu], wantedGPU+l.demand[gpu]
		until = min(until, l.until)
	}
	cores := h.Capacity.Cores.Float()
	h.until = until
	h.usage, h.stolen = supply(float64(wantedCPU/h.Speed), cores)
	switch gpus := h.Capacity.GPUs.Float(); {
	case h.State == topology.Down:
		h.watts = float64(h.Power.Down) + gpus*float64(h.GPUPower.Down)
	case h.State == topology.Asleep:
		h.watts = float64(h.Sleep.Power)
	case h.State == topology.Waking && h.Sleep.WakePower != nil:
		h.watts = float64(*h.Sleep.WakePower)
	default:
		h.watts = float64(h.Power.At(h.usage / cores))
		if gpus > 0 && h.GPUSpeed > 0 {
			h.watts += gpus * float64(h.GPUPower.At(min(max(float64(wantedGPU/h.capacity()[gpu]), 0), 1)))
		}
	}
}

// retime is rate for a host on which only the time of a change has moved.
func (h *host) retime() {
	h.until = units.Never
	for _, l := range h.varying {
		h.until = min(h.until, l.until)
	}
}

func (h *host) capacity() demand {
	return demand{h.CPUCapacity(), units.MHz(h.Capacity.GPUs.Float()) * h.GPUSpeed}
}

// settle brings the host up to now, and books the energy since it last changed.
func (h *host) settle(now units.Time, s *script) {
	if now == h.changed {
		return
	}
	h.catchUp(now, s)
	h.integrate(now)
	drawn := h.totals.minus(h.shared)
	switch {
	case h.Loads > 0:
		h.perMillicore = h.perMillicore.Plus(drawn.times(1 / float64(h.Allocated.Cores)))
		h.allocation += float64(h.Allocated.Cores) * float64(now-h.changed)
		h.gpuAllocation += float64(h.Allocated.GPUs) * float64(now-h.changed)
	case h.State == topology.Up:
		h.idle = h.idle.Plus(drawn)
	default:
		h.down = h.down.Plus(drawn)
	}
	h.shared, h.changed = h.totals.Energy, now
}
