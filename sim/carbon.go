package sim

import (
	"time"

	"github.com/simctl/simctl/internal/input"
	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/topology"
)

// latestEnd returns a time that the run does not pass unless it is held up by failures:
// that of running its tasks one at a time.
func (cfg *Config) latestEnd() units.Time {
	if cfg.Until > 0 {
		return cfg.Until
	}
	if len(cfg.carbonTraces()) == 0 || cfg.Policy.Period > 0 || cfg.Policy.Rules.Defer != nil || cfg.SlowContention || cfg.Suspend != nil || cfg.Topology.HasSleep() || cfg.paced() {
		return units.MaxTime
	}
	var end units.Time
	for i := range cfg.Trace.Tasks {
		end = min(max(end, cfg.Trace.Tasks[i].Submit)+cfg.Checkpoint.Length(cfg.Trace.Tasks[i].Duration), units.MaxTime)
	}
	return end
}

// carbonTraces returns the clusters' carbon intensities that vary, each source once.
func (cfg *Config) carbonTraces() (traces []*topology.Carbon) {
	seen := map[string]bool{}
	for _, c := range cfg.Topology.Clusters {
		if c.Carbon != nil && c.Carbon.UnixMilli != nil && !seen[c.Carbon.Source] && len(cfg.Trace.Tasks) > 0 {
			seen[c.Carbon.Source] = true
			traces = append(traces, c.Carbon)
		}
	}
	return traces
}

// covered returns the part of the run's time that a carbon trace describes. Its last value
// lasts as long as the one before.
func (cfg *Config) covered(c *topology.Carbon) (from, to units.Time) {
	n, origin := len(c.UnixMilli), cfg.Trace.Origin.UnixMilli()
	last := c.UnixMilli[n-1]
	return units.Time(c.UnixMilli[0] - origin), units.Time(last + (last - c.UnixMilli[max(n-2, 0)]) - origin)
}

// checkCarbon refuses a carbon trace that says nothing of a run which ends at end.
func (cfg *Config) checkCarbon(end units.Time) error {
	for _, c := range cfg.carbonTraces() {
		place := input.Place{File: c.Source}
		if cfg.Trace.Origin.IsZero() {
			return place.Errorf("a carbon trace needs calendar times, and the workload has none; set workload.start, or give carbon as a constant")
		}
		if from, to := cfg.covered(c); from > end || to < 0 || to == 0 && from < 0 {
			return place.Errorf("it covers %s to %s, which is wholly outside the run that begins %s; set workload.start, or use another carbon trace",
				cfg.date(from), cfg.date(to), cfg.date(0))
		}
	}
	return nil
}

// checkCarbonRange holds the carbon traces against the run, once its end is known.
func (r *run) checkCarbonRange() {
	r.fail(r.checkCarbon(r.now))
	for _, c := range r.carbonTraces() {
		if from, to := r.covered(c); from > 0 || to < r.now {
			r.warn("The carbon trace covers %s to %s, and the run %s to %s; its first and last values were held beyond its range.",
				r.date(from), r.date(to), r.date(0), r.date(r.now))
		}
	}
}

func (cfg *Config) date(t units.Time) string {
	return time.UnixMilli(cfg.Trace.Origin.UnixMilli() + int64(t)).UTC().Format("2006-01-02T15:04:05Z")
}
