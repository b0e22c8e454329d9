package signalfile

import (
	"github.com/simctl/simctl/internal/table"
	"github.com/simctl/simctl/internal/units"
)

// A Signal is something of a grid that a file gives over time. Its values stand in the File's Intensity.
type Signal struct {
	Noun, Unit  string // for messages
	Field       table.Field
	Least, Most float64
}

// The signals.
var (
	Carbon   = Signal{"carbon", "g/kWh", table.Field{Name: "carbon_intensity", Units: table.CarbonUnits}, 0, units.MaxIntensity}
	Price    = Signal{"price", "a kWh", table.Field{Name: "price", Foreign: []string{"Day-ahead Price"}, Units: table.PriceUnits}, -units.MaxPrice, units.MaxPrice}
	PowerCap = Signal{"power cap", "W", table.Field{Name: "power_cap", Units: table.Units{"w": 1, "watts": 1, "kw": 1e3, "mw": 1e6}}, 0, float64(units.MaxWatts)}
)

// Fields returns the columns of a file of the signal.
func (s Signal) Fields() []table.Field { return []table.Field{timeField, s.Field} }
