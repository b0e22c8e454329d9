// Package scheduler decides which waiting tasks start, and on which hosts. It holds
// the contracts for plug-ins and the framework that runs them, and names none itself.
//
// A [Queue] says who and when: in each pass it tries tasks against a [Plan]. The plan
// says where: for each replica it takes the hosts that fit and pass every [Filter],
// scales and sums the values of each [Weigher], and picks the highest.
//
// To add a policy, implement one of those three, describe it with [FilterPlugin],
// [WeigherPlugin] or [QueuePlugin], and add it to a [Registry].
package scheduler

// A Filter rules hosts out. It sees only hosts that are up, have room and match the
// task's selector, in no fixed order and not always all of them, so Keep must not
// change any state.
//
// A task that a new instance would refuse on every host of an empty cluster is rejected.
type Filter interface {
	Keep(*HostView, *Request) bool
}

// A Weigher gives the raw value of a host that passed every filter, before the replica
// is placed on it. The value must be finite, and no later one may depend on the call.
type Weigher interface {
	Weigh(*HostView, *Request) float64
}

// BatchWeigher is optional for a Weigher that is better asked about all eligible hosts at once. It plays no part in
// judging whether a task could ever start.
type BatchWeigher interface {
	// WeighAll sets a value for each of the hosts, which are in the topology's order and never none.
	WeighAll(hosts []*HostView, r *Request, values []float64)
}

// Keyed is optional for a Weigher whose order of hosts does not depend on the request or
// the time. If it is the only weigher, hosts are kept sorted and none is scanned.
type Keyed interface {
	// Key must order hosts exactly as Weigh does. It is read again whenever the host
	// changes, after any Observer has been told.
	Key(*HostView) float64
}

// DeviceChooser is optional for a Weigher that chooses the device for a fraction of a GPU. The first
// listed is asked, whatever its multiplier. Without one, a fraction takes the fullest device that has room.
type DeviceChooser interface {
	// ChooseDevice is given the host that the replica goes to. It returns the number of one of its Devices
	// that has room, or -1 to leave the choice, and changes no state. Any idle device stands for the lowest.
	ChooseDevice(*HostView, *Request) int
}

// Overcommitter is optional for a Filter that only sets the ratios up to which hosts
// fit. The framework does the checking, and does not call its Keep.
type Overcommitter interface {
	Overcommit(*Ratios)
}

// Separator is optional for a Filter that keeps just the hosts for which Request.GroupOnHost is false.
// The framework can then count the places for a task, where it would otherwise have to try it.
type Separator interface {
	Separates()
}

// Ratios multiply a host's capacity to give what may be allocated on it. They count to
// the nearest thousandth, and may be infinite.
type Ratios struct{ Cores, Memory, GPUs float64 }

// Observer is optional for a filter, weigher or queue that keeps state. It hears of what
// really happens, never of what a plan tries and undoes; the HostView always shows both.
type Observer interface {
	HostChanged(now Time, h *HostView, change Change)
}

// A Change is something that happened to a host.
type Change struct {
	Kind ChangeKind
	Task *Task // whose replica was placed or released; valid during the call
}

// ChangeKind tells changes apart.
type ChangeKind uint8

// The changes. A failing host's replicas are released first.
const (
	Placed ChangeKind = iota // told once for each replica, as is Released
	Released
	Failed
	Restarted
)

// Fallible is optional for a filter, weigher or queue that can fail, as one that asks another program can.
// Once it has failed it gives any valid answers, such as false, 0 and Never, until the run sees its error
// and ends with that, in the same instant.
//
// One that holds a file or a process is an [io.Closer] too. Each instance is closed once, however its run ends.
type Fallible interface {
	// Err returns what went wrong, also in the constructor, or nil. It is called often.
	Err() error
}

// A Queue holds the waiting tasks and decides which start. It must not keep a *Task
// that neither waits nor runs, since the memory is used again.
type Queue interface {
	// Add is called, outside a pass, when a task becomes ready or has been interrupted.
	Add(*Task)
	// Remove is called when a task leaves, outside a pass, without starting.
	Remove(*Task)
	// Pass starts tasks by placing them in the plan. The queue itself forgets each task
	// that it places or expires, and takes back those that Plan.Commit returns. It returns
	// the time at which it wants a pass even if nothing happens, or Never.
	Pass(*Plan) (wake Time)
}

// Tracker is optional for a Queue that follows the running tasks. It is told once when each
// attempt really starts, and once when it stops for any reason, also during Plan.Commit.
// In Stopped, a task's Start, Expected and Preemptible are still as they were in Started.
type Tracker interface {
	Started(now Time, t *Task)
	Stopped(now Time, t *Task)
}

// Admitter is optional for a Queue that can never start some of the tasks that fit the hosts.
type Admitter interface {
	// Refusal returns why, or "" if the task can start. It is given a plan on empty hosts, of
	// which only those lost for good are down; its steps are undone. It leaves the task's own
	// figures out of the reason, so that rejections can be counted by it.
	Refusal(empty *Plan, t *Task) string
}

// Reporter is optional for a Queue that has figures for tenants' samples.
type Reporter interface {
	// Report fills in standings, which is indexed by Tenant.Index. It changes no state.
	Report(p *Plan, standings []Standing)
}
