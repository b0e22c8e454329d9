package spec

import (
	"github.com/simctl/simctl/experiments/internal/settings"
	"github.com/simctl/simctl/internal/units"
	"github.com/simctl/simctl/topology"
)

// Purchase is what it took to have one host or battery.
type Purchase struct {
	settings.Source
	Price      *float64   `yaml:"price" min:"0" max:"1000000000000" help:"what it cost, in the currency of the grid's price"`
	EmbodiedKg *float64   `yaml:"embodied_kg" unit:"kg" min:"0" max:"1000000000000" help:"the carbon that making it emitted"`
	Lifetime   units.Time `yaml:"lifetime" required:"true" min:"1h" help:"how long it serves, such as 5y; a run bears its share of that time"`
}

// Complete wants something to write off.
func (p *Purchase) Complete(*settings.Decoder) error {
	if p.Price == nil && p.EmbodiedKg == nil {
		return p.Place().Errorf("want a price, an embodied_kg or both, to spread over the lifetime")
	}
	return nil
}

// build returns the purchase of so many together.
func (p *Purchase) build(count float64) *topology.Purchase {
	if p == nil {
		return nil
	}
	times := func(each *float64) *float64 {
		if each == nil {
			return nil
		}
		return new(*each * count)
	}
	return &topology.Purchase{Price: times(p.Price), EmbodiedKg: times(p.EmbodiedKg), Lifetime: p.Lifetime}
}
