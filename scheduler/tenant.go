package scheduler

// A Tenant owns tasks. Plug-ins only read it.
type Tenant struct {
	Name  string
	Index int // from 0, without gaps
	Terms

	allocated Resources
	tasks     int // that have a replica placed
}

// Terms are what a tenant is promised and allowed.
type Terms struct {
	Weight    float64 // positive
	Guarantee Resources
	// IsolatedHosts is how many hosts it may have to itself. Nil: it shares hosts.
	IsolatedHosts *int
	Limit         *Limit // nil: none
}

// A Limit bounds what a tenant may have running at once.
type Limit struct {
	Tasks int
	Resources
}

// Allocated returns the sum of the tenant's requests that are placed, as the plan stands.
func (t *Tenant) Allocated() Resources { return t.allocated }

// Held reports whether starting the task would take its tenant past a limit. Such a task
// cannot be placed, and must block no other.
func (t *Task) Held() bool {
	owner := t.Tenant
	return owner.Limit != nil && !t.Placed() &&
		(owner.tasks >= owner.Limit.Tasks || !owner.Limit.Covers(owner.allocated.Plus(t.Total())))
}

// refusal returns why a task is past the limit on its own, or "".
func (l *Limit) refusal(t *Task) string {
	switch total := t.Total(); {
	case l == nil:
		return ""
	case l.Tasks == 0:
		return "its tenant's limit allows no tasks"
	case total.Cores > l.Cores:
		return "needs more cores than its tenant's limit"
	case total.Memory > l.Memory:
		return "needs more memory than its tenant's limit"
	case total.GPUs > l.GPUs:
		return "needs more GPUs than its tenant's limit"
	}
	return ""
}

// A Standing is what a queue discipline says of a tenant in its samples.
type Standing struct {
	FairShare     Figure // of the capacity that is up
	GuaranteeUsed Figure // its allocation over its guarantee, in the resource where that is highest
	HostsHeld     Figure
}

// A Figure is a number that may not apply.
type Figure struct {
	Value float64
	Valid bool
}
