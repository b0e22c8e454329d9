package spec

import (
	"github.com/simctl/simctl/experiments/internal/settings"
	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/topology"
)

// Sleep has the empty hosts of a group go to sleep.
type Sleep struct {
	settings.Source
	After     units.Time   `yaml:"after" required:"true" id:"always" help:"how long a host is empty before it sleeps"`
	Power     units.Watts  `yaml:"power" help:"what a host draws while it sleeps, GPUs included"`
	Wake      units.Time   `yaml:"wake" help:"how long a host takes to wake; a task that needs it waits for that"`
	WakePower *units.Watts `yaml:"wake_power" help:"what a host draws while it wakes, GPUs included; by default its idle power"`
	Spare     int          `yaml:"spare" min:"0" help:"how many empty hosts of the group are kept awake"`
}

// Complete notes whether the power of waking can matter.
func (s *Sleep) Complete(d *settings.Decoder) error {
	if s.Has("wake_power") {
		d.WarnUnless(s.Wake > 0, s.At("wake_power"), "this setting has no effect, since a host takes no time to wake")
	}
	return nil
}

// checkSleep notes whether any host of the group can sleep.
func (g *HostGroup) checkSleep(d *settings.Decoder) {
	if g.Sleep != nil && g.Sleep.Has("spare") {
		d.WarnUnless(g.Sleep.Spare < g.Count, g.Sleep.At("spare"), "no host of the group will sleep, since all are spares")
	}
}

func (s *Sleep) build() *topology.Sleep {
	if s == nil {
		return nil
	}
	return &topology.Sleep{After: s.After, Wake: s.Wake, Power: s.Power, WakePower: s.WakePower, Spare: s.Spare}
}
