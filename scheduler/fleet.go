package scheduler

import "github.com/simctl/simctl/topology"

// A fleet is the state of all hosts. Every change to a host goes through it.
type fleet struct {
	hosts  []HostView
	groups map[string]*affinity // the named affinity groups that have a replica placed

	capacity Resources // of the hosts that are up
	headroom Resources // what may still be allocated on them, were it all in one place

	// stale lists the hosts that changed since the last search. Catching up only then makes
	// a change that is undone, or one of many to a host, cost next to nothing.
	stale []*HostView
	freedLog
	capper *capper // nil unless a cluster has a power cap
}

// An affinity counts the placed replicas of one affinity group.
type affinity struct {
	replicas int
	onHost   map[*HostView]int
	inRack   map[string]int
}

func newFleet(topo *topology.Topology, ratios Ratios) *fleet {
	f := &fleet{hosts: make([]HostView, len(topo.Hosts)), groups: map[string]*affinity{}}
	noGPUs := newDevices(0)
	for i, host := range topo.Hosts {
		limit := ratios.limit(host.Capacity)
		f.hosts[i] = HostView{
			Spec: host.Spec, Name: host.Name, Rack: host.Rack, Cluster: topo.Clusters[host.Cluster].Name,
			index: int32(i), limit: limit, gpus: noGPUs,
		}
		if limit.GPUs > 0 {
			f.hosts[i].gpus = newDevices(limit.GPUs)
		}
		f.setState(&f.hosts[i], topology.Up)
	}
	return f
}

// setState takes an empty host down, or brings one back.
func (f *fleet) setState(h *HostView, state topology.State) {
	was, up := h.Up(), state.TakesWork()
	h.state = state
	f.capper.setState(h)
	if was == up {
		return
	}
	sign := -1
	if up {
		sign = 1
	}
	f.capacity = f.capacity.Plus(h.Capacity.Times(sign))
	f.headroom = f.headroom.Plus(h.limit.Times(sign))
	h.measureRoom()
	f.touch(h)
	f.freedLog.add(h)
}

// add places t's next replica where it fits.
func (f *fleet) add(t *Task, at replica) {
	at.device = at.host.add(t, at.device)
	t.placed = append(t.placed, at)
	if len(t.placed) == 1 {
		t.charge(Resources{}, 1)
	}
	f.account(t, at.host, 1)
}

// release takes all of t's replicas off their hosts.
func (f *fleet) release(t *Task) { f.releaseLast(t, len(t.placed)) }

// releaseLast takes the replicas that were placed last off their hosts.
func (f *fleet) releaseLast(t *Task, replicas int) {
	for _, at := range t.placed[len(t.placed)-replicas:] {
		f.freedLog.add(at.host)
	}
	f.takeBack(t, replicas)
}

// takeBack is releaseLast for replicas that nobody has seen placed, so that no room is gained.
func (f *fleet) takeBack(t *Task, replicas int) {
	for range replicas {
		last := len(t.placed) - 1
		at := t.placed[last]
		at.host.remove(t, at.device)
		f.account(t, at.host, -1)
		t.placed = t.placed[:last]
		if last == 0 {
			t.charge(Resources{}, -1)
		}
	}
}

func (f *fleet) account(t *Task, h *HostView, replicas int) {
	request := t.Request.Times(replicas)
	t.charge(request, 0)
	// A host that is overbooked takes nothing from the room on others.
	left := h.limit.Minus(h.allocated)
	f.headroom = f.headroom.Plus(left.Max(Resources{})).Minus(left.Plus(request).Max(Resources{}))
	f.touch(h)
	if f.capper != nil {
		f.capper.account(t, h, replicas)
	}
	if t.AffinityGroup == "" {
		return
	}
	g := f.groups[t.AffinityGroup]
	if g == nil {
		g = &affinity{onHost: map[*HostView]int{}, inRack: map[string]int{}}
		f.groups[t.AffinityGroup] = g
	}
	g.onHost[h] += replicas
	g.inRack[h.Rack] += replicas
	g.replicas += replicas
	if g.replicas == 0 {
		delete(f.groups, t.AffinityGroup)
	}
}

func (f *fleet) touch(h *HostView) {
	if !h.stale {
		h.stale = true
		f.stale = append(f.stale, h)
	}
}
