// Package topology describes the hosts that a run schedules onto. A Topology is
// immutable once built, and runs may share it.
package topology

import (
	"slices"

	"github.com/simctl/simctl/internal/label"
	"github.com/simctl/simctl/internal/units"
)

// Labels maps each of a host's labels to the values that the host has for it.
type Labels = label.Set

// A Topology lists clusters and their hosts.
type Topology struct {
	Clusters []Cluster
	// Hosts are in the order that breaks ties, and those of one cluster adjoin.
	Hosts []Host
}

// A Cluster is a set of hosts on one power grid.
type Cluster struct {
	Name   string
	Carbon *Carbon // nil if unknown

	PUE     float64  // what the site draws for each watt of its hosts; zero if not stated, which counts as 1
	Price   *Price   // nil if unknown
	Battery *Battery // nil if there is none

	PowerCap *PowerCap // nil if there is none
}

// A Host is one machine.
type Host struct {
	Name    string // unique in the topology
	Rack    string // hosts with the same text share a rack
	Cluster int    // index into Topology.Clusters
	*Spec
}

// A Spec is what the hosts of one group have in common.
type Spec struct {
	Capacity units.Resources // at least a millicore; whole GPUs
	Speed    units.MHz       // of one core; positive
	Labels   Labels
	Power    Power
	GPUSpeed units.MHz // of one GPU; zero: GPUs are not metered
	GPUPower Power     // of each GPU, at the utilization of all the host's together
	Sleep    *Sleep    // nil if it never sleeps
	Purchase *Purchase // of each host; nil if not stated
	Pace     float64   // how many times as fast as recorded a task works there; zero stands for 1
}

// CPUCapacity returns the most that the host's cores can supply together.
func (s *Spec) CPUCapacity() units.MHz { return units.MHz(s.Capacity.Cores.Float()) * s.Speed }

// Capacity returns the resources of all hosts together.
func (t *Topology) Capacity() units.Resources {
	var total units.Resources
	for i := range t.Hosts {
		total = total.Plus(t.Hosts[i].Capacity)
	}
	return total
}

// HasSleep reports whether any host can sleep.
func (t *Topology) HasSleep() bool {
	return slices.ContainsFunc(t.Hosts, func(h Host) bool { return h.Sleep != nil })
}

// HasCarbon reports whether any cluster states its carbon intensity.
func (t *Topology) HasCarbon() bool {
	for _, c := range t.Clusters {
		if c.Carbon != nil {
			return true
		}
	}
	return false
}
