package meter

import "github.com/simctl/simctl/internal/units"

// playAlone is a shortcut for catchUp's loop, where only one load varies and nothing comes between its fragments.
// It does the same arithmetic in the same order, and stops before the last fragment or a change of carbon intensity.
func (h *host) playAlone(now units.Time, s *script) {
	l := h.varying[0]
	if len(h.varying) > 1 || s.checkpoints.Interval > 0 || h.Capacity.GPUs > 0 || !l.attempt.Plain() {
		return
	}
	var (
		stop, intensity      = min(now, h.carbon.End(h.step)-1), h.carbon.Values()[h.step]
		cores, replicas      = h.Capacity.Cores.Float(), units.MHz(l.Replicas)
		watts, usage, stolen = h.watts, h.usage, h.stolen
		since, until, next   = h.since, h.until, l.fragment + 1
		t                    = &h.totals
	)
	for ; until <= stop && next < l.last; next++ {
		span := float64(until - since)
		t.add(span, intensity*span, watts, usage, stolen)
		f := s.Fragments[next]
		usage, stolen = supply(float64((h.steady[cpu].sum+units.MHz(f.CPU*replicas))/h.Speed), cores)
		before := watts
		if watts = float64(h.Power.At(usage / cores)); s.curve != nil {
			s.curve.insert(until, h.cluster, s.curve.rise(before, watts))
		}
		since, until = until, until+f.Duration
	}
	if played := until - h.until; next > l.fragment+1 {
		l.fragment, l.through, l.edge, l.until = next-1, l.through+played, l.edge+played, until
		l.play(s, l.fragment)
		h.since, h.until, h.watts, h.usage, h.stolen = since, until, watts, usage, stolen
	}
}
