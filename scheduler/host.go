package scheduler

import (
	"math"

	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/topology"
)

// A HostView is a host with its present state, which includes what the current plan has
// placed and evicted. Plug-ins only read it.
type HostView struct {
	room      Resources // the largest request that fits
	allocated Resources
	index     int32
	state     topology.State
	stale     bool // changed since the search last looked at it
	open      bool // it then had room for the smallest request

	*topology.Spec
	limit Resources // capacity times the ratios
	tasks []*Task   // one entry for each replica
	gpus  *devices
	// The task that was removed last has no entry from leftAt on, so a gang leaves in one sweep. Nil after an add.
	leaving *Task
	leftAt  int
	version uint32
	_       [4]byte // to three cache lines, so that a search reads one of each host

	Name    string
	Rack    string
	Cluster string
}

// noRoom covers no request.
var noRoom = Resources{Cores: -1}

// Index returns the host's position in the topology.
func (h *HostView) Index() int { return int(h.index) }

// Up reports whether the host is working.
func (h *HostView) Up() bool { return h.state.TakesWork() }

// Allocated returns the sum of the requests on the host.
func (h *HostView) Allocated() Resources { return h.allocated }

// Free returns capacity less what is allocated. It is negative where overcommitted.
func (h *HostView) Free() Resources { return h.Capacity.Minus(h.allocated) }

// Limit returns what may be allocated on the host: its capacity times the ratios.
func (h *HostView) Limit() Resources { return h.limit }

// Replicas returns the task of each replica on the host, in no fixed order. The slice is
// the host's own: do not change it, and copy it before changing the plan.
func (h *HostView) Replicas() []*Task { return h.tasks }

// Version rises whenever a replica comes or goes, even tentatively. What a plug-in works out from the host holds while it stays the same.
func (h *HostView) Version() uint32 { return h.version }

// Room returns the largest request that Fits.
func (h *HostView) Room() Resources { return h.room }

// Fits reports whether the host is up and has room for one replica with this request.
func (h *HostView) Fits(request Resources) bool { return h.room.Covers(request) }

// Overbooked reports whether the host holds more than it may, which only Plan.Overbook brings about.
func (h *HostView) Overbooked() bool { return !h.limit.Covers(h.allocated) || h.gpus.overbooked() }

// add places a replica, and returns its claim on the devices: the one wanted, unless that is anyDevice.
func (h *HostView) add(t *Task, wanted int) (device int) {
	h.tasks, h.leaving = append(h.tasks, t), nil
	h.allocated = h.allocated.Plus(t.Request)
	if t.Request.GPUs > 0 {
		device = h.gpus.take(t.Request.GPUs, wanted)
	}
	h.measureRoom()
	return device
}

func (h *HostView) remove(t *Task, device int) {
	last := len(h.tasks) - 1
	i := last
	if h.leaving == t {
		i = h.leftAt - 1
	}
	for h.tasks[i] != t {
		i--
	}
	h.leaving, h.leftAt = t, i
	h.tasks[i] = h.tasks[last]
	h.tasks = h.tasks[:last]
	h.allocated = h.allocated.Minus(t.Request)
	if t.Request.GPUs > 0 {
		h.gpus.release(t.Request.GPUs, device)
	}
	h.measureRoom()
}

func (h *HostView) measureRoom() {
	h.version++
	if !h.Up() {
		h.room = noRoom
		return
	}
	h.room = h.limit.Minus(h.allocated).Min(h.Capacity)
	if h.room.GPUs > 0 {
		h.room.GPUs = min(h.room.GPUs, h.gpus.largest())
	}
}

// limit returns what may be allocated on a host, rounded down.
func (r Ratios) limit(capacity Resources) Resources {
	return Resources{
		Cores:  overcommit(capacity.Cores, r.Cores),
		Memory: overcommit(capacity.Memory, r.Memory),
		GPUs:   overcommit(capacity.GPUs, r.GPUs),
	}
}

func overcommit[T ~int64](capacity T, ratio float64) T {
	const most = math.MaxInt64 / (2 * units.MaxHosts) // so that sums over hosts cannot overflow
	switch {
	case capacity == 0:
		return 0
	case float64(capacity)*ratio >= most:
		return most
	}
	return capacity * T(math.Round(ratio*1000)) / 1000
}
