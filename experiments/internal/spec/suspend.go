package spec

import (
	"github.com/simctl/simctl/experiments/internal/settings"
	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/sim"
)

// Suspend says what it costs a preempted task to keep its work.
type Suspend struct {
	settings.Source
	Enabled *bool      `yaml:"enabled" help:"false switches this off, whatever the queue has"`
	Stop    units.Time `yaml:"stop" help:"how long a task takes to save its work; one that needs its room waits for that"`
	Resume  units.Time `yaml:"resume" help:"how long an attempt takes to load saved work, also from a checkpoint"`
}

// Expand takes true, false and none.
func (*Suspend) Expand(short *settings.Node) *settings.Node { return expandSwitch(short) }

// completeSuspend takes the queue's default, and leaves Suspend nil unless it is on, so that the same run has the same id.
func (r *Run) completeSuspend(d *settings.Decoder, at settings.Source) {
	s := r.Suspend
	switch {
	case s == nil && r.Scheduler.Queue.choice.Plugin.Traits.Suspends:
		r.Suspend = &Suspend{Enabled: new(true)}
	case s == nil:
	case !valueOr(s.Enabled, true):
		for _, key := range []string{"stop", "resume"} {
			if s.Has(key) {
				d.Warn(s.At(key), "this setting has no effect, since enabled is false")
			}
		}
		r.Suspend = nil
	default:
		s.Enabled = new(true)
		pauses := r.Scheduler.deferral != nil && r.Scheduler.deferral.Pause != nil
		reloads := r.Checkpoint != nil && len(r.Failures) > 0
		d.WarnUnless(r.Scheduler.Preemption || pauses && s.Stop+s.Resume > 0 || reloads && s.Resume > 0, at.At("suspend"),
			"this setting has no effect, since scheduler.preemption is false")
	}
}

func (s *Suspend) build() *sim.Suspend {
	if s == nil {
		return nil
	}
	return &sim.Suspend{Stop: s.Stop, Resume: s.Resume}
}
