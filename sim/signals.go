package sim

import (
	"time"

	"github.com/simctl/simctl/internal/input"
	"github.com/simctl/simctl/internal/units"
)

// latestEnd returns a time that the run does not pass unless it is held up by failures:
// that of running its tasks one at a time.
func (cfg *Config) latestEnd() units.Time {
	if cfg.Until > 0 {
		return cfg.Until
	}
	if len(cfg.signalTraces()) == 0 || cfg.Policy.Period > 0 || cfg.Policy.Rules.Defer != nil || cfg.SlowContention || cfg.Suspend != nil || cfg.Topology.HasSleep() || cfg.Topology.HasPowerCap() || cfg.paced() {
		return units.MaxTime
	}
	var end units.Time
	for i := range cfg.Trace.Tasks {
		end = min(max(end, cfg.Trace.Tasks[i].Submit)+cfg.Checkpoint.Length(cfg.Trace.Tasks[i].Duration), units.MaxTime)
	}
	return end
}

// A signalTrace is the times of a file that gives one of a grid's settings.
type signalTrace struct {
	setting, source string
	unixMilli       []int64
}

// signalTraces returns the clusters' traces, each once.
func (cfg *Config) signalTraces() (traces []signalTrace) {
	seen := map[[2]string]bool{}
	add := func(setting, source string, unixMilli []int64) {
		if key := [2]string{setting, source}; unixMilli != nil && !seen[key] && len(cfg.Trace.Tasks) > 0 {
			seen[key], traces = true, append(traces, signalTrace{setting, source, unixMilli})
		}
	}
	for _, c := range cfg.Topology.Clusters {
		if c.Carbon != nil {
			add("carbon", c.Carbon.Source, c.Carbon.UnixMilli)
		}
		if c.Price != nil {
			add("price", c.Price.Source, c.Price.UnixMilli)
		}
		if c.PowerCap != nil {
			add("power_cap", c.PowerCap.Source, c.PowerCap.UnixMilli)
		}
	}
	return traces
}

// covered returns the part of the run's time that a trace describes. Its last value
// lasts as long as the one before.
func (cfg *Config) covered(s signalTrace) (from, to units.Time) {
	n, origin := len(s.unixMilli), cfg.Trace.Origin.UnixMilli()
	last := s.unixMilli[n-1]
	return units.Time(s.unixMilli[0] - origin), units.Time(last + (last - s.unixMilli[max(n-2, 0)]) - origin)
}

// checkSignals refuses a trace that says nothing of a run which ends at end.
func (cfg *Config) checkSignals(end units.Time) error {
	for _, s := range cfg.signalTraces() {
		place := input.Place{File: s.source}
		if cfg.Trace.Origin.IsZero() {
			return place.Errorf("a %s trace needs calendar times, and the workload has none; set workload.start, or give %[1]s as a constant", s.setting)
		}
		if from, to := cfg.covered(s); from > end || to < 0 || to == 0 && from < 0 {
			return place.Errorf("it covers %s to %s, which is wholly outside the run that begins %s; set workload.start, or use another %s trace",
				cfg.date(from), cfg.date(to), cfg.date(0), s.setting)
		}
	}
	return nil
}

// checkSignalRanges holds the traces against the run, once its end is known.
func (r *run) checkSignalRanges() {
	r.fail(r.checkSignals(r.now))
	for _, s := range r.signalTraces() {
		if from, to := r.covered(s); from > 0 || to < r.now {
			r.warn("The %s trace covers %s to %s, and the run %s to %s; its first and last values were held beyond its range.",
				s.setting, r.date(from), r.date(to), r.date(0), r.date(r.now))
		}
	}
}

func (cfg *Config) date(t units.Time) string {
	return time.UnixMilli(cfg.Trace.Origin.UnixMilli() + int64(t)).UTC().Format("2006-01-02T15:04:05Z")
}
