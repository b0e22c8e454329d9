package topology

import (
	"slices"
	"time"

	"github.com/simctl/simctl/internal/units"
)

// Price is what a kWh from the grid costs: a constant, a trace like Carbon's, or a daily tariff.
type Price struct {
	// Source names the trace in messages.
	Source string
	// UnixMilli rises strictly. It is nil but for a trace.
	UnixMilli []int64
	// Daily has the rising times of day from which a tariff's prices hold; the last holds past midnight.
	// They are told in Zone, or with nil in UTC. A run that has no dates begins at midnight.
	Daily  []units.Time
	Zone   *time.Location
	PerKWh []float64 // in any one currency; they may be negative
}

// A Battery stands between a cluster and its grid, and never feeds the grid.
type Battery struct {
	Capacity, Initial units.KWh // of what it can deliver
	// ChargePower is the most that it takes from the grid. DischargePower is the most that it delivers; zero: any load.
	ChargePower, DischargePower units.Watts
	// Efficiency is the share of what it takes that it can deliver; zero stands for 1.
	Efficiency float64
	Policy     BatteryPolicy
	Purchase   *Purchase // nil if not stated
}

// A BatteryPolicy says when a battery charges and discharges. Each rule reads the fields that name it.
type BatteryPolicy struct {
	Rule BatteryRule
	// Low and High are thresholds of the signal. SingleThreshold has only High.
	Low, High float64
	// Ahead, unless zero, has FollowCarbon and FollowPrice compare with the mean over so long, in place of thresholds.
	Ahead units.Time
	Limit units.Watts // ShavePeak
	// The running means are over Window entries, of which the first is Start.
	Window int
	Start  float64
}

// A BatteryRule is a kind of BatteryPolicy.
type BatteryRule uint8

// The rules. The last four are OpenDC's, and follow carbon.
const (
	FollowCarbon BatteryRule = iota
	FollowPrice
	ShavePeak
	SingleThreshold
	DoubleThreshold
	RunningMean
	RunningMeanPlus
)

// Overhead returns the factor by which the cluster draws more than its hosts.
func (c *Cluster) Overhead() float64 { return max(c.PUE, 1) }

// HasPrice reports whether any cluster states a price.
func (t *Topology) HasPrice() bool {
	return slices.ContainsFunc(t.Clusters, func(c Cluster) bool { return c.Price != nil })
}

// HasBattery reports whether any cluster has a battery.
func (t *Topology) HasBattery() bool {
	return slices.ContainsFunc(t.Clusters, func(c Cluster) bool { return c.Battery != nil })
}

// HasGrid reports whether any cluster says more of its grid than its carbon. Only then does a run follow
// the power from moment to moment, and know its peak.
func (t *Topology) HasGrid() bool {
	return slices.ContainsFunc(t.Clusters, func(c Cluster) bool { return c.PUE != 0 || c.Price != nil || c.Battery != nil || c.PowerCap != nil })
}
