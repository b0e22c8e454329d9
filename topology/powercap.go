package topology

import "slices"

// A PowerCap is the most that a cluster may draw from its grid: a constant, or a trace like Carbon's.
type PowerCap struct {
	// Source names the trace in messages.
	Source string
	// UnixMilli rises strictly. It is nil for a constant, which has one value.
	UnixMilli []int64
	Watts     []float64
}

// HasPowerCap reports whether any cluster has a cap.
func (t *Topology) HasPowerCap() bool {
	return slices.ContainsFunc(t.Clusters, func(c Cluster) bool { return c.PowerCap != nil })
}
