package topology

import "github.com/simctl/simctl/internal/units"

// A Purchase is what it took to have a host or a battery. It is written off evenly over the lifetime, in use or not.
type Purchase struct {
	Price, EmbodiedKg *float64   // nil if not stated
	Lifetime          units.Time // positive
}

// PurchaseCost returns the share of all hosts' and batteries' prices that falls on a span, and whether any states one.
func (t *Topology) PurchaseCost(span units.Time) (cost float64, stated bool) {
	return t.writeOff(span, func(p *Purchase) *float64 { return p.Price })
}

// EmbodiedKg is PurchaseCost for the carbon that making them emitted.
func (t *Topology) EmbodiedKg(span units.Time) (kg float64, stated bool) {
	return t.writeOff(span, func(p *Purchase) *float64 { return p.EmbodiedKg })
}

func (t *Topology) writeOff(span units.Time, amount func(*Purchase) *float64) (sum float64, stated bool) {
	add := func(p *Purchase) {
		if p != nil && amount(p) != nil {
			sum, stated = sum+*amount(p)*float64(span)/float64(p.Lifetime), true
		}
	}
	for i := range t.Hosts {
		add(t.Hosts[i].Purchase)
	}
	for _, c := range t.Clusters {
		if c.Battery != nil {
			add(c.Battery.Purchase)
		}
	}
	return sum, stated
}
