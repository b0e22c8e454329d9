package spec

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/simctl/simctl/experiments/internal/settings"
	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/scheduler"
	"github.com/simctl/simctl/topology"
)

// Battery stands between a cluster and its grid.
type Battery struct {
	settings.Source
	Capacity       units.KWh     `yaml:"capacity" required:"true" help:"the energy that it can deliver when full"`
	Initial        units.KWh     `yaml:"initial" help:"its charge at time zero"`
	ChargePower    units.Watts   `yaml:"charge_power" required:"true" help:"the most that it takes from the grid"`
	DischargePower *units.Watts  `yaml:"discharge_power" above:"0" help:"the most that it delivers; by default any load"`
	Efficiency     float64       `yaml:"efficiency" default:"1" above:"0" max:"1" help:"the share of what it takes from the grid that it gives back"`
	Policy         BatteryPolicy `yaml:"policy" required:"true" help:"when it charges and discharges"`

	Purchase       *Purchase `yaml:"purchase" none:"true" help:"the battery's price and embodied carbon"`
	PurchasePerKWh *Purchase `yaml:"purchase_per_kwh" none:"true" help:"in place of purchase, those of each kWh of its capacity, so that they grow with it"`
}

// Complete refuses more charge than there is room for.
func (b *Battery) Complete(*settings.Decoder) error {
	if b.Initial > b.Capacity {
		return b.At("initial").Errorf("found %gkWh, want at most the capacity of %gkWh", b.Initial, b.Capacity)
	}
	if b.Purchase != nil && b.PurchasePerKWh != nil {
		return b.At("purchase_per_kwh").Errorf("found both purchase and purchase_per_kwh; want one")
	}
	return nil
}

func (b *Battery) build() *topology.Battery {
	if b == nil {
		return nil
	}
	return &topology.Battery{
		Capacity: b.Capacity, Initial: b.Initial, ChargePower: b.ChargePower, DischargePower: valueOr(b.DischargePower, 0),
		Efficiency: b.Efficiency, Policy: b.Policy.build(), Purchase: cmp.Or(b.Purchase.build(1), b.PurchasePerKWh.build(float64(b.Capacity))),
	}
}

// checkBattery notes whether the cluster has the signal that its battery follows.
func (c *Cluster) checkBattery(d *settings.Decoder) {
	if c.Battery == nil {
		return
	}
	policy, place := c.Battery.Policy.build(), c.Battery.At("policy")
	signal, given, varies := "carbon", c.Carbon != nil, c.hasCarbonTrace()
	if policy.Rule == topology.FollowPrice {
		signal, given, varies = "price", c.Price != nil, c.Price.varies()
	}
	switch {
	case policy.Rule == topology.ShavePeak:
		d.WarnUnless(true, place, "")
	case !given:
		d.WarnUnless(false, place, "the battery follows %s, which the cluster does not state; it is taken to be 0", signal)
	default:
		d.WarnUnless(varies, place, "the battery follows %s, which never changes on this cluster", signal)
	}
}

// BatteryPolicy says when a battery charges and discharges.
type BatteryPolicy struct {
	settings.Source
	Name settings.Choice `yaml:"name" required:"true" shorthand:"true" help:"what the battery follows"`
}

// Family lists the policies.
func (*BatteryPolicy) Family(*scheduler.Registry) settings.Family {
	return settings.Family{Noun: "battery policy", Lenient: true, Variants: []settings.Choice{
		{Name: "carbon", Options: &following{rule: topology.FollowCarbon}, Help: "charges while carbon is low, and discharges while it is high"},
		{Name: "price", Options: &following{rule: topology.FollowPrice}, Help: "charges while the price is low, and discharges while it is high"},
		{Name: "peak", Options: new(shaving), Help: "supplies what the cluster draws above a limit, and charges below it"},
		{Name: "single", Options: new(singleThreshold), Help: "OpenDC's: one threshold of carbon"},
		{Name: "double", Options: new(doubleThreshold), Help: "OpenDC's: two thresholds of carbon"},
		{Name: "running_mean", Options: &runningMean{rule: topology.RunningMean}, Help: "OpenDC's: the mean of the latest rows of carbon is the threshold"},
		{Name: "running_mean_plus", Options: &runningMean{rule: topology.RunningMeanPlus}, Help: "OpenDC's: as running_mean, but does not charge while carbon falls"},
	}}
}

func (p *BatteryPolicy) build() topology.BatteryPolicy {
	return p.Name.Options.(interface{ build() topology.BatteryPolicy }).build()
}

type following struct {
	Ahead *units.Time `yaml:"ahead" min:"1ms" help:"low and high are below and above the mean over so much time to come; by default 24h"`
	Low   *float64    `yaml:"low" help:"in place of that mean, it charges below this; in g/kWh, or the price of a kWh"`
	High  *float64    `yaml:"high" help:"with low, it discharges above this"`
	rule  topology.BatteryRule
}

// Validate also fills in the default, so that the same run has the same id.
func (f *following) Validate() error {
	switch {
	case f.Low == nil && f.High == nil:
		f.Ahead = cmp.Or(f.Ahead, new(units.Day))
		return nil
	case f.Low == nil || f.High == nil || f.Ahead != nil:
		return errors.New("want either both low and high, or ahead")
	}
	return checkThresholds(*f.Low, *f.High)
}

func (f *following) build() topology.BatteryPolicy {
	return topology.BatteryPolicy{Rule: f.rule, Ahead: valueOr(f.Ahead, 0), Low: valueOr(f.Low, 0), High: valueOr(f.High, 0)}
}

func checkThresholds(low, high float64) error {
	if low > high {
		return fmt.Errorf("low (%g) is above high (%g), so the battery would both charge and discharge between them", low, high)
	}
	return nil
}

type shaving struct {
	Limit units.Watts `yaml:"limit" required:"true" help:"the power that the grid should supply at most"`
}

func (s *shaving) build() topology.BatteryPolicy {
	return topology.BatteryPolicy{Rule: topology.ShavePeak, Limit: s.Limit}
}

type singleThreshold struct {
	Threshold float64 `yaml:"threshold" required:"true" unit:"g/kWh" help:"it charges below this intensity, and otherwise discharges"`
}

func (s *singleThreshold) build() topology.BatteryPolicy {
	return topology.BatteryPolicy{Rule: topology.SingleThreshold, High: s.Threshold}
}

type doubleThreshold struct {
	Low  float64 `yaml:"low" required:"true" unit:"g/kWh" help:"it charges below this intensity"`
	High float64 `yaml:"high" required:"true" unit:"g/kWh" help:"it discharges above this intensity"`
}

func (d *doubleThreshold) Validate() error { return checkThresholds(d.Low, d.High) }

func (d *doubleThreshold) build() topology.BatteryPolicy {
	return topology.BatteryPolicy{Rule: topology.DoubleThreshold, Low: d.Low, High: d.High}
}

type runningMean struct {
	Window int     `yaml:"window" required:"true" min:"1" max:"1000000" help:"how many of the latest rows of the carbon trace the mean is over"`
	Start  float64 `yaml:"start" required:"true" unit:"g/kWh" help:"an intensity that counts as a row before the trace's first"`
	rule   topology.BatteryRule
}

func (r *runningMean) build() topology.BatteryPolicy {
	return topology.BatteryPolicy{Rule: r.rule, Window: r.Window, Start: r.Start}
}
