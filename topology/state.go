package topology

import "github.com/simctl/simctl/internal/units"

// A State is the condition of a host at some moment of a run.
type State uint8

// The states of a host.
const (
	Down   State = iota // it has failed or is switched off, and draws Power.Down
	Up                  // it draws by its load
	Asleep              // it draws Sleep.Power
	Waking              // it draws Sleep.WakePower
)

// TakesWork reports whether a task can be placed on a host in this state. It starts only once the host is Up.
func (s State) TakesWork() bool { return s != Down }

// Sleep has a host that is empty go to sleep. The hosts that point to one Sleep keep their spares together.
type Sleep struct {
	After, Wake units.Time   // how long it is empty before it sleeps, and takes to wake
	Power       units.Watts  // of the whole host, GPUs included
	WakePower   *units.Watts // likewise; nil: what it draws when idle
	Spare       int          // empty hosts that are kept awake
}
